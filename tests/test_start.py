"""start.py's decisions, with the installers replaced by a record of what would have run."""

import importlib.util
import re
import sys
from pathlib import Path

import pytest


@pytest.fixture
def start(tmp_path, monkeypatch):
    spec = importlib.util.spec_from_file_location("start", Path(__file__).resolve().parents[1] / "start.py")
    module = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    module.ROOT = module.VENV = tmp_path
    module.PYTHON = Path(sys.executable)
    (tmp_path / "pyproject.toml").write_text("one")
    module.ran = []
    module.succeeds = lambda *command: not module.ran.append(" ".join(map(str, command)))
    return module


def test_it_installs_only_when_something_is_missing(start):
    def installs(with_tests):
        start.ran.clear()
        start.ensure_installed(with_tests)
        return any("pip install" in command for command in start.ran)

    assert [installs(False), installs(False), installs(True), installs(False)] == [True, False, True, False]
    (start.ROOT / "pyproject.toml").write_text("two")
    assert installs(False)


def test_a_failed_install_is_tried_again(start):
    start.succeeds = lambda *command: "install" not in command
    for _ in range(2):
        with pytest.raises(SystemExit, match="installation failed"):
            start.ensure_installed(False)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux needs system libraries")
def test_without_the_right_to_install_it_names_the_line_to_run(start, monkeypatch):
    monkeypatch.setattr(start.shutil, "which", lambda name: name)
    start.succeeds = lambda *command: False
    with pytest.raises(SystemExit, match=r"sudo apt-get install absent\b"):
        start.ensure_qt_libraries({"libc.so.6": "libc6", "libno-such-thing.so": "absent"})


def test_no_pattern_repeats_a_group_possessively():
    """Python 3.11.2, which Debian 12 has, matches “(?:…)*+” wrongly. An atomic group, “(?>(?:…)*)”, means the same."""
    sources = [path for folder in ("core", "app") for path in (Path(__file__).parents[1] / folder).rglob("*.py")]
    assert sources
    assert [path.name for path in sources if re.search(r"\)([*+?]|\{[0-9,]+\})\+", path.read_text("utf-8"))] == []
