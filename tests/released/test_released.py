"""What version 0.3.0 documented must keep working. Add to these for a new release, and never change them."""

import runpy
from pathlib import Path

import click
import pytest

from wordtide.cli.base import wordtide

HERE = Path(__file__).parent


@pytest.mark.parametrize("line", (HERE / "commands-0.3.0.txt").read_text().splitlines())
def test_a_command_keeps_its_arguments_and_flags(line):
    name, *parts = line.split()
    parameters = wordtide.commands[name].params
    assert [each.name.upper() for each in parameters if isinstance(each, click.Argument)] == [
        part for part in parts if not part.startswith("-")
    ]
    assert {part for part in parts if part.startswith("-")} <= {flag for each in parameters for flag in each.opts}


def test_a_script_that_uses_the_whole_api(planted_texts, web_archive, tmp_path):
    runpy.run_path(str(HERE / "script_0_3_0.py"))["study"](planted_texts, web_archive, tmp_path)
