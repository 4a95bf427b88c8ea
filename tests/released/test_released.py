"""What a release documented must keep working. Add to these for a new one, and remove only what CHANGELOG.md lists."""

import runpy
from pathlib import Path

import click
import pytest

from wordtide.cli.base import wordtide

HERE = Path(__file__).parent
COMMANDS = sorted({line for path in HERE.glob("commands-*.txt") for line in path.read_text().splitlines()})


@pytest.mark.parametrize("line", COMMANDS)
def test_a_command_keeps_its_arguments_and_flags(line):
    name, *parts = line.split()
    parameters = wordtide.commands[name].params
    assert [each.name.upper() for each in parameters if isinstance(each, click.Argument)] == [
        part for part in parts if not part.startswith("-")
    ]
    assert {part for part in parts if part.startswith("-")} <= {flag for each in parameters for flag in each.opts}


def test_a_script_that_uses_the_whole_api(planted_texts, web_archive, tmp_path):
    runpy.run_path(str(HERE / "script_0_3_0.py"))["study"](planted_texts, web_archive, tmp_path)


def test_a_script_that_uses_what_was_added_up_to_0_6(tmp_path):
    runpy.run_path(str(HERE / "script_0_6_0.py"))["study"](tmp_path)
