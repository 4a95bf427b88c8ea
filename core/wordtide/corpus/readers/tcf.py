"""WebLicht's Text Corpus Format, in which the Deutsches Textarchiv hands out its lemmas."""

from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import Element

from wordtide.corpus.dates.parsing import year_in_imprint
from wordtide.corpus.file_io.decoding import decode_file
from wordtide.corpus.readers.base import DateProvenance, FileSample, Header, Reader, RunningText, Texts, default_header
from wordtide.corpus.readers.common.annotated import AUTOMATIC, AnnotatedText, Node
from wordtide.corpus.readers.common.features import tag_features
from wordtide.corpus.readers.common.parts_of_speech import from_any_tag
from wordtide.corpus.readers.common.xml_tree import line_of, parse_xml, text_at
from wordtide.corpus.readers.settings import ENCODING
from wordtide.corpus.readers.tei.header import person_name
from wordtide.settings import Values


def _read_headers(sample: FileSample, settings: Values) -> list[Header]:
    """Return the header from the TEI header that the Textarchiv puts among the metadata."""
    root = parse_xml(sample.path.name, decode_file(sample.path, ENCODING.of(settings)), stop_at={"TextCorpus"}).root
    header = default_header(sample.path)
    fields = {
        "author": person_name(root.find(".//titleStmt/author")),
        "title": text_at(root, ".//titleStmt/title"),
        "language": next((each.get("lang", "") for each in root.iter("TextCorpus")), ""),
    }
    dates = sorted(root.iterfind(".//sourceDesc//date"), key=lambda date: date.get("type") != "firstPublication")
    if dates and (years := year_in_imprint(text_at(dates[0], "."))):
        provenance = DateProvenance("sourceDesc//date", is_printing=True)
        return [replace(header, fields=fields | {"date": str(years)}, provenance=provenance)]
    return [replace(header, fields=fields)]


def _layer(root: Element, path: str) -> dict[str, str]:
    return {token: each.text or "" for each in root.iterfind(path) for token in each.get("tokenIDs", "").split()}


def _read(path: Path, settings: Values) -> Texts:
    parsed = parse_xml(path.name, decode_file(path, ENCODING.of(settings)))
    root = next(parsed.root.iter("TextCorpus"), parsed.root)
    tokens = root.findall("tokens/token")
    if not tokens:
        yield "", RunningText(root.findtext("text") or "", remarks=parsed.remarks)
        return
    lemmas = _layer(root, "lemmas/lemma")
    tags = _layer(root, "POStags/tag")
    first_ids = {each.get("tokenIDs", "").strip().partition(" ")[0] for each in root.iterfind("sentences/sentence")}
    sentences: list[list[Node]] = []
    for token in tokens:
        token_id = token.get("ID", "")
        if not sentences or token_id in first_ids or (not first_ids and sentences[-1][-1].form in (".", "!", "?")):
            sentences.append([])
        form = (token.text or "").strip()
        part_of_speech = from_any_tag(tags[token_id], form) if token_id in tags else ""
        lemma = lemmas.get(token_id, "").strip()
        citation = f"sentence {len(sentences)}"
        features = tag_features(tags.get(token_id, ""), part_of_speech)
        sentences[-1].append(Node(form, lemma, part_of_speech, line_of(token), citation, features=features))
    document = AnnotatedText(settings, has_trees=False)
    for nodes in sentences:
        document.add_sentence(nodes, root.get("lang", ""), AUTOMATIC)
    yield "", document.finish(parsed.tally)


TCF = Reader(
    "tcf", "TCF file", lambda sample: sample.root == "D-Spin", read_headers=_read_headers, read=_read, lemmatised=True
)
