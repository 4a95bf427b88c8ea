"""Saving a manuscript in the format that a file's name asks for."""

from pathlib import Path

from wordtide.errors import WordtideError
from wordtide.filesystem import atomic_write
from wordtide.results.manuscript.html_writer import as_html
from wordtide.results.manuscript.model import Manuscript
from wordtide.results.manuscript.paper import PAPER_SIZES_MM, regional_paper
from wordtide.settings import unknown_name_error

MANUSCRIPT_ENDINGS = (".docx", ".html", ".htm")


def save_manuscript(manuscript: Manuscript, path: Path, paper: str | None = None) -> None:
    """Write a Word document or a web page. `paper` is “a4” or “letter”, and by default that of the user's region."""
    ending = path.suffix.lower()
    if ending not in MANUSCRIPT_ENDINGS:
        raise WordtideError(f"A document cannot be saved as “{path.name}”. End the name in .docx or .html.")
    paper = (paper or regional_paper()).lower()
    if paper not in PAPER_SIZES_MM:
        raise unknown_name_error("paper size", paper, PAPER_SIZES_MM)
    with atomic_write(path) as draft:
        if ending == ".docx":
            from wordtide.results.manuscript.docx_writer import write_docx  # the window opens sooner without it

            write_docx(manuscript, draft, PAPER_SIZES_MM[paper])
        else:
            draft.write_text(as_html(manuscript, paper), encoding="utf-8", newline="")
