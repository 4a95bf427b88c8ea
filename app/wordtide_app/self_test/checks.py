"""The self-test's jobs. Each runs in a worker, and raises if its answer is wrong."""

import bz2
import gzip
import lzma
import os
import sys
import time
from collections.abc import Callable
from functools import partial

from wordtide import Progress, Project, WordtideError
from wordtide.corpus.readers.common.beta_code import to_greek
from wordtide.models.kinds import KINDS
from wordtide.project.result import Result
from wordtide.tasks import map_in_processes
from wordtide.uses.contextual import installed
from wordtide_app.self_test.sample_corpus import CHANGED_WORD, TOPICS, YEARS, write_categories, write_treebank
from wordtide_app.self_test.tiny_encoder import write_tiny_encoder

Check = Callable[..., Result]
"""Takes a project, and `progress` by keyword."""

_TINY_MODEL = {"dimensions": 16, "epochs": 10}
_TINY_SEARCH: dict[str, object] = {"folds": 2, "epochs": 30, "search": "yes", "trials": 2}
_MODEL_TO_RANK = "svd"


def require(condition: object, message: str) -> None:
    """Raise WordtideError with this message unless the condition holds."""
    if not condition:
        raise WordtideError(message)


def _import_treebank(project: Project, *, progress: Progress) -> Result:
    corpus = project.import_texts(write_treebank(project.path.with_name("treebank")), progress=progress)
    require(len(corpus.documents()) == len(YEARS), "Not every file was imported.")
    return corpus


def _process_id() -> int:
    """Return this process's id, after a pause that lets the other process start. Killed sooner, it prints a trace."""
    time.sleep(0.5)
    return os.getpid()


def _read_in_processes(project: Project, *, progress: Progress) -> Result:
    sys.warnoptions.append("ignore")  # joblib's resource tracker inherits this, or it warns when we are killed
    require(os.getpid() not in list(map_in_processes(_process_id, [(), ()], 2)), "No further process was started.")
    return project.corpus()


def _load_file_libraries(project: Project, *, progress: Progress) -> Result:
    """Try the libraries that only some file formats need, so that a broken one is noticed now."""
    import pypdfium2
    import simplemma
    from clevercsv import Sniffer

    require(simplemma.lemmatize("amicorum", lang="la") == "amicus", "The Latin dictionary gave a wrong lemma.")
    for codec in (bz2, gzip, lzma):
        require(codec.decompress(codec.compress(b"text")) == b"text", f"{codec.__name__} does not unpack.")
    require(to_greek("logos") == "λογος", "Beta Code was misread.")
    dialect = Sniffer().sniff("file;year\na;1900\n")
    require(dialect and dialect.delimiter == ";", "A table's delimiter was misread.")
    with pypdfium2.PdfDocument.new() as document:
        require(document.new_page(10, 20).get_size() == (10, 20), "A PDF page was misread.")
    return project.corpus()


def _train(kind: str, project: Project, *, progress: Progress) -> Result:
    model = project.train(kind, name=kind, periods="every:10", settings=_TINY_MODEL, progress=progress)
    for words in TOPICS.values():
        nearest = model.neighbours(words[0], k=1).column("word")[0]
        require(nearest in (*words, CHANGED_WORD), f"“{nearest}” came out nearest to “{words[0]}”, of another topic.")
    return model


def _export_graph(project: Project, *, progress: Progress) -> Result:
    model = project.model("supergraph")
    first = model.export(project.path.with_name("graph.graphml"))[0]
    require(CHANGED_WORD in first.read_text("utf-8"), f"The graph lacks “{CHANGED_WORD}”.")
    return model


def _cluster_words(project: Project, *, progress: Progress) -> Result:
    """Run k-means, which uses scikit-learn's own OpenMP library. No other job starts that."""
    categories = write_categories(project.path.with_name("categories.csv"))
    comparison = project.compare_models(categories, models=_MODEL_TO_RANK, progress=progress)
    purity = min(value for metric, _, value, *_ in comparison.table().rows if metric == "purity")
    require(purity > 0.99, "Words of different topics were put together.")
    return comparison


def _exchange_a_workbook(project: Project, *, progress: Progress) -> Result:
    from openpyxl import load_workbook

    seed, related, *_ = TOPICS["ναυ"]
    path = project.path.with_name("sheet.xlsx")
    campaign = project.start_campaign("propose", words=[seed], progress=progress)
    campaign.send("self-test", path)
    book = load_workbook(path)
    book.active["B3"] = related  # the first answer
    book.save(path)
    require(campaign.merge(path, made_by="script") == 1, "The answer in a workbook was not read.")
    return campaign


def _rank(method: str, settings: dict[str, object], project: Project, *, progress: Progress) -> Result:
    if method == "auto":
        ranking = project.rank(corpus=project.corpus(), progress=progress)
    else:
        ranking = project.rank(method, model=_MODEL_TO_RANK, settings=settings, progress=progress)
    first = ranking.table().column("word")[0]
    require(first == CHANGED_WORD, f"“{first}” leads the ranking, though only “{CHANGED_WORD}” changed.")
    return ranking


def _rescore(project: Project, *, progress: Progress) -> Result:
    import huggingface_hub.file_download  # it brings in all that a download needs

    huggingface_hub.get_session()  # loads the certificates, and connects to nothing
    os.environ[installed.FOLDER_VARIABLE] = str(project.path.with_name("encoders"))  # for this worker alone
    words = [CHANGED_WORD, *(word for topic_words in TOPICS.values() for word in topic_words)]
    encoder = write_tiny_encoder(project.path.with_name("tiny encoder"), words)
    # The words and the date are fixed, because the unchanged words are ranked and dated by chance.
    words_to_score = [CHANGED_WORD, *(topic_words[0] for topic_words in TOPICS.values())]
    settings = {"controls": 0, "uses": 200}
    rescoring = project.rescore(encoder, words=words_to_score, period=YEARS[2], settings=settings, progress=progress)
    first = rescoring.table().column("word")[0]
    require(first == CHANGED_WORD, f"By an encoder “{first}” changed most, though only “{CHANGED_WORD}” changed.")
    return rescoring


def _write_an_entry(project: Project, *, progress: Progress) -> Result:
    word, *others = TOPICS["αγρ"]
    table = project.path.with_name("dictionary.csv")
    rows = f"{word},I,field,{others[0]} {word} {others[1]}\n{word},II,harvest,{others[2]} {word} {others[3]}\n"
    table.write_text(f"word,sense,gloss,quotation\n{rows}", encoding="utf-8")
    dictionary = project.import_dictionary(table, progress=progress)
    project.corpus().senses(word).take_from(dictionary)
    path = project.path.with_name("entry.html")
    project.export_entry(word, path)
    require("harvest" in path.read_text("utf-8"), "The entry lacks a sense of the dictionary.")
    return dictionary


def checks() -> dict[str, Check]:
    """Return the jobs by name, in order: the later ones work on what the earlier ones made."""
    return {
        "import in a worker": _import_treebank,
        "reading in several processes": _read_in_processes,
        "libraries for files and lemmas": _load_file_libraries,
        **{f"model {kind}": partial(_train, kind) for kind in KINDS},
        "export of a graph (networkx)": _export_graph,
        "comparison on categories (OpenMP)": _cluster_words,
        "campaign by workbook (SQLite, openpyxl, calamine)": _exchange_a_workbook,
        "ranking forest (scikit-learn)": partial(_rank, "forest", {"folds": 2}),
        "ranking seq2seq-rf (torch, Optuna)": partial(_rank, "seq2seq-rf", _TINY_SEARCH),
        "ranking seq2seq-v": partial(_rank, "seq2seq-v", {"folds": 2, "epochs": 5}),
        "ranking auto": partial(_rank, "auto", {}),
        "entry from a dictionary": _write_an_entry,
        "scoring with an encoder (transformers)": _rescore,
    }
