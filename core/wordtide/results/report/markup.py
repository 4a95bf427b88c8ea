"""Pieces of HTML. Whatever is not `Html` already is text, and is escaped."""

import base64
import html
from collections.abc import Iterable, Sequence

from wordtide.corpus.search.quotation import Quotation

_STYLE = """
body { font: 17px/1.5 Georgia, "Palatino Linotype", serif; max-width: 52em; margin: 2em auto; padding: 0 1em;
  color: #1c2430; background: white; overflow-wrap: anywhere }
h2 { margin-top: 2em; border-bottom: 1px solid #ccd } h3 { margin-bottom: .3em; font-size: 1.05em }
table { border-collapse: collapse; font-size: .9em; margin: .5em 0 } th { border-bottom: 1px solid #889 }
th, td { text-align: left; padding: .15em 1.2em .15em 0; vertical-align: top }
blockquote { margin: .8em 0; padding-left: 1em; border-left: 3px solid #ccd; font-size: .95em }
cite, figcaption, .quiet { display: block; color: #566; font-size: .85em; font-style: normal }
figure { margin: 1em 0 } img { width: 100%; max-width: 760px } mark { background: #fde9a8; font-weight: bold }
.note { white-space: pre-wrap } .caution { background: #fdf3dc; padding: .4em .8em }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 2em }
figure, blockquote, tr { break-inside: avoid } h2, h3 { break-after: avoid }
"""


class Html(str):
    pass


def tag(name: str, *parts: object, css: str = "") -> Html:
    inside = "".join(part if isinstance(part, Html) else html.escape(str(part)) for part in parts)
    attribute = f' class="{css}"' if css else ""
    return Html(f"<{name}{attribute}>{inside}</{name}>" + "\n" * (name != "mark"))


def table(headings: Sequence[str], rows: Iterable[Iterable[object]]) -> Html:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", *(tag("th", each) for each in headings)), *body)


def passage(quoted: Quotation) -> Html:
    return tag("blockquote", quoted.before, tag("mark", quoted.word), quoted.after, tag("cite", quoted.source))


def figure(png: bytes, caption: str) -> Html:
    source = f"data:image/png;base64,{base64.b64encode(png).decode()}"
    return tag("figure", Html(f'<img alt="{html.escape(caption)}" src="{source}">'), tag("figcaption", caption))


def document(title: str, parts: Iterable[Html]) -> str:
    meta = Html('<meta charset="utf-8"><meta name="viewport" content="width=device-width">')
    head = tag("head", meta, tag("title", title), tag("style", Html(_STYLE)))
    return "<!doctype html>\n" + tag("html", head, tag("body", tag("h1", title), *parts))
