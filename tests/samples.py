"""Small invented files in each format."""

import io
import zipfile

WRATH = [
    ("μῆνιν", "μῆνις1", "n-s---fa-", 2, "OBJ"),
    ("ἄειδε", "ἀείδω1", "v2spma---", 0, "PRED"),
    (",", "punc1", "u--------", 2, "AuxX"),
    ("θεὰ", "θεά1", "n-s---fv-", 2, "ExD"),
    (".", "punc1", "u--------", 0, "AuxK"),
]


def agdt_sentence(words=WRATH, attributes='document_id="urn:cts:greekLit:tlg0012.tlg001.perseus-grc1" subdoc="1.1"'):
    rows = (
        f'<word id="{n}" form="{form}" lemma="{lemma}" postag="{tag}" head="{head}" relation="{relation}"/>\n'
        for n, (form, lemma, tag, head, relation) in enumerate(words, 1)
    )
    return f"<sentence {attributes}>\n{''.join(rows)}</sentence>\n"


def agdt(*sentences, header="<date>2017-03-04 10:00:00 +0000</date>"):
    body = "".join(sentences or [agdt_sentence()])
    return f'<?xml version="1.0"?>\n<treebank xml:lang="grc">{header}\n{body}</treebank>'


def conllu(*rows):
    """Each row is an id, a form, a lemma, a tag and a head; or a comment or an empty line."""
    lines = (row if isinstance(row, str) else "{}\t{}\t{}\t{}\t_\t_\t{}\tdep\t_\t_".format(*row) for row in rows)
    return "\n".join(lines) + "\n"


def tei(body, profile="", root="TEI", prologue=""):
    return (
        f"{prologue}<{root}><teiHeader><fileDesc><titleStmt><title>Apology</title><author>Plato</author></titleStmt>"
        f"<publicationStmt><date>1906</date></publicationStmt></fileDesc><profileDesc>{profile}</profileDesc></teiHeader>"
        f"<text><body>{body}</body></text></{root}>"
    )


def zipped(members):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return stream.getvalue()


def docx(body, main="word/document.xml"):
    styles = '<w:styles xmlns:w="w"><w:style w:styleId="berschrift1"><w:name w:val="heading 1"/></w:style></w:styles>'
    document = f'<w:document xmlns:w="w"><w:body>{body}</w:body></w:document>'
    relations = f'<Relationships><Relationship Type="x/officeDocument" Target="/{main}"/></Relationships>'
    return zipped({"[Content_Types].xml": "", "_rels/.rels": relations, main: document, "word/styles.xml": styles})


def pdf(*pages):
    """Each page is its lines of text, or None for a scanned one."""
    picture = "100 0 0 100 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI"
    objects = ["<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    for lines in pages:
        content = (
            picture if lines is None else "BT /F 12 Tf 14 TL 20 280 Td " + " ".join(f"({x})'" for x in lines) + " ET"
        )
        resources = f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 400 300]{resources}>>")
        objects.append(f"<</Length {len(content)}>>stream\n{content}\nendstream")
    kids = " ".join(f"{number} 0 R" for number in range(4, len(objects) + 1, 2))
    objects[1] = f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"
    body = "".join(f"{number} 0 obj\n{each}\nendobj\n" for number, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode()


def words(corpus):
    return dict(corpus.words().rows)


def years(corpus):
    return {row["document"]: row["year"] for row in corpus.documents()}


def reported(corpus):
    return {(row["kind"], row["file"]): row["detail"] for row in corpus.health()}


def cited(corpus, query):
    return corpus.search(query).column("citation")
