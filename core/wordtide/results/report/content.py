"""`Content`: what one item or pin adds to the report."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from wordtide.project.result import Result
from wordtide.results.manuscript.model import Block, Footnote, Paragraph


class Content(NamedTuple):
    """Some blocks of the report, with what its section on methods must say of them."""

    blocks: Sequence[Block]
    results: Sequence[Result] = ()
    """The results that it rests on. The methods describe these, and all that they were made from."""
    methods: Sequence[str] = ()
    """Keys of paragraphs in the macro `concept_methods` of methods.jinja."""
    method_paragraphs: Sequence[str] = ()
    """Further paragraphs on its methods."""
    steps: Sequence[str] = ()
    """The steps in works.toml whose works its own text cites."""


def cautions(texts: Iterable[str]) -> list[Paragraph]:
    """Return a note in small type for each text."""
    return [Paragraph(text, "note") for text in texts]


def footnoted(text: str, footnote: str) -> Paragraph:
    """Return a paragraph that ends in a footnote."""
    return Paragraph([text, Footnote(footnote)])
