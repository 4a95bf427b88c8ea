import gc
import io
import os
import shutil
import subprocess
import sys
import tarfile
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import pytest

import annals
import authors
import every_kind
import planted
import spaces
from wordtide import Project
from wordtide.cli import main
from wordtide.uses.contextual.installed import FOLDER_VARIABLE

os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")

SHARED_DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def pytest_collection_finish():
    gc.freeze()  # or every full collection would go through all the modules and tests


@pytest.fixture(scope="session", autouse=True)
def _own_shelf(tmp_path_factory):
    """The encoders on this computer are neither seen nor added to."""
    os.environ[FOLDER_VARIABLE] = str(tmp_path_factory.mktemp("encoders"))


@pytest.fixture
def project(tmp_path):
    return Project.create(tmp_path / "my project Ζωή")


@pytest.fixture
def write(tmp_path):
    """Write files, given as text or bytes by name, into a folder of texts."""

    def write_files(files, folder="texts"):
        for name, content in files.items():
            path = tmp_path / folder / name
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / folder

    return write_files


@pytest.fixture(scope="session")
def planted_texts(tmp_path_factory):
    return planted.write_corpus(tmp_path_factory.mktemp("planted") / "letters")


@pytest.fixture(scope="session")
def _finished_study(tmp_path_factory, planted_texts):
    folder = tmp_path_factory.mktemp("study")
    table = folder / "authors.csv"
    table.write_text("file,author\n" + "".join(f"{p.name},{p.name[:3].title()}\n" for p in planted_texts.iterdir()))
    project = Project.create(folder / "study")
    project.import_texts(planted_texts, metadata=table)
    project.train("svd", name="decades", periods="every:10", settings={"dimensions": 16})
    project.rank(name="changes")
    return project.path


@pytest.fixture
def study(_finished_study, tmp_path):
    """A copy of a project with the planted corpus, the model “decades” and the ranking “changes”."""
    return Project(shutil.copytree(_finished_study, tmp_path / "study"))


@pytest.fixture(scope="session")
def _with_an_episode(tmp_path_factory):
    folder = tmp_path_factory.mktemp("episode")
    project = Project.create(folder / "project")
    project.import_texts(planted.write_corpus(folder / "letters", episode=True))
    project.train("ppmi", periods="every:10")
    project.rank("seq2seq-v", name="bands", settings={"folds": 2, "epochs": 3})
    project.rank("seq2seq", name="courses", settings={"folds": 2, "epochs": 3})
    return project.path


@pytest.fixture
def episodes(_with_an_episode, tmp_path):
    """The planted corpus with a passing episode, ranked by seq2seq-v as “bands” and by seq2seq as “courses”."""
    return Project(shutil.copytree(_with_an_episode, tmp_path / "episodes"))


@pytest.fixture(scope="session")
def authors_folder(tmp_path_factory):
    """Holds the texts of `authors`, their table, and a project with a ranking and a check of its stability."""
    folder = tmp_path_factory.mktemp("authors")
    project = Project.create(folder / "project")
    project.import_texts(folder / "works", metadata=authors.write_corpus(folder / "works"))
    project.train("svd", periods="every:50", settings={"dimensions": 12})
    project.rank(name="changes")
    project.check_stability(settings={"runs": 3})
    return folder


@pytest.fixture
def witnessed(authors_folder, tmp_path):
    return Project(shutil.copytree(authors_folder / "project", tmp_path / "witnessed"))


@pytest.fixture(scope="session")
def _ranked_annals(tmp_path_factory):
    folder = tmp_path_factory.mktemp("annals")
    project = Project.create(folder / "project")
    project.import_texts(folder / "annals", metadata=annals.write_corpus(folder / "annals"))
    project.rank(name="changes")
    return project.path


@pytest.fixture
def yearly(_ranked_annals, tmp_path):
    """A copy of a project with the texts of `annals`, the ranking “changes”, and no model."""
    return Project(shutil.copytree(_ranked_annals, tmp_path / "yearly"))


@pytest.fixture(scope="session")
def _every_kind(_finished_study, tmp_path_factory):
    return every_kind.build(_finished_study, tmp_path_factory.mktemp("every"))


@pytest.fixture
def full(_every_kind, tmp_path):
    """A copy of the study with a result of every kind, named as in `every_kind.NAMES`."""
    return Project(shutil.copytree(_every_kind, tmp_path / "full"))


@pytest.fixture(scope="session")
def _planted_treebank(tmp_path_factory, planted_texts):
    folder = tmp_path_factory.mktemp("trees")
    for file in planted_texts.iterdir():
        (folder / f"{file.stem}.conllu").write_text(planted.as_trees(file.read_text()))
    project = Project.create(tmp_path_factory.mktemp("treebank") / "treebank")
    project.import_texts(folder, name="trees")
    return project.path


@pytest.fixture
def treebank(_planted_treebank, tmp_path):
    """A project with the planted corpus as trees, and no model."""
    return Project(shutil.copytree(_planted_treebank, tmp_path / "treebank"))


@pytest.fixture
def web_archive(tmp_path):
    return spaces.write_web_archive(tmp_path / "web archive")


@pytest.fixture
def imported(project, web_archive):
    """A project whose only model is six years of vectors, with labels."""
    project.import_vectors(web_archive, name="web")
    return project


@pytest.fixture
def cli(monkeypatch):
    """A command gets a process of its own if it is given an environment. That takes seconds to start."""

    def in_this_process(arguments):
        out, errors, status = io.StringIO(newline=None), io.StringIO(newline=None), 0
        monkeypatch.setattr(sys, "argv", ["wordtide", *arguments])
        with redirect_stdout(out), redirect_stderr(errors):
            try:
                main()
            except SystemExit as ended:
                status = 1 if isinstance(ended.code, str) else ended.code or 0
                errors.write(f"{ended.code}\n" if isinstance(ended.code, str) else "")
        return subprocess.CompletedProcess(arguments, status, out.getvalue(), errors.getvalue())

    def run(*arguments, status=0, **environment):
        arguments = list(map(str, arguments))
        if environment:
            command = [sys.executable, "-m", "wordtide", *arguments]
            done = subprocess.run(command, capture_output=True, encoding="utf-8", env=os.environ | environment)
        else:
            done = in_this_process(arguments)
        assert done.returncode == status, done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture
def shared_data(tmp_path):
    def unpack(name, wanted=lambda member: True):
        archive = SHARED_DATA / f"{name}.tar.xz"
        if not archive.exists():
            pytest.skip("the shared corpora are absent")
        with tarfile.open(archive) as tar:
            tar.extractall(tmp_path, (member for member in tar if wanted(member.name)), filter="data")
        return tmp_path / name

    return unpack
