"""The command line. Tables go to standard output as CSV; progress, notes and faults go to standard error."""

import io
import sys

import click

# Each of these adds its commands.
from wordtide.cli import concepts, corpora, dictionaries, encoders, evaluation, models, projects, rankings, senses  # noqa: F401
from wordtide.cli.base import wordtide
from wordtide.errors import EXPECTED_ERRORS, error_message


def main() -> None:
    """Run the command in `sys.argv`, and turn any expected error into a message and exit status 1."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # Greek must survive a Windows code page
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        wordtide(prog_name="wordtide", standalone_mode=False)
    except click.ClickException as error:
        sys.exit(f"Error: {error.format_message()} See “wordtide --help”.")
    except click.Abort:
        sys.exit("Cancelled.")
    except EXPECTED_ERRORS as error:
        sys.exit(f"Error: {error_message(error)}")
