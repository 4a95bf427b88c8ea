"""Cancelling, dying and failing."""

import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import psutil
import pytest

from window.user import cells
from wordtide import Project, WordtideError
from wordtide_app.background import in_a_process
from wordtide_app.jobs import seconds_left


def start_long_training(user, project):
    user.press("Train a model")
    user.press("Next")
    user.press("Predictive models")
    fields = user.window.wizard.model.form.fields
    for key, value in {"epochs": 1000, "dimensions": 2000, "negative": 100}.items():
        fields[key].setValue(value)
    user.wait()
    user.press("Train", wait=False)
    user.qtbot.waitUntil(lambda: "of 2)" in user.reads(), timeout=60_000)
    assert list(project.path.glob(".unfinished/*"))


@pytest.mark.spawns
def test_cancel_ends_the_worker_and_leaves_nothing(reader, study):
    before = sorted(study.path.rglob("*"))
    start_long_training(reader, study)
    assert " left" in reader.reads()
    assert not reader.find("Train a model").isEnabled()
    worker = reader.window.jobs.process.pid
    reader.press("Cancel", wait=False)
    assert not psutil.pid_exists(worker)
    assert "Cancelled. The unfinished step left nothing behind." in reader.reads()
    assert sorted(study.path.rglob("*")) == before


def test_the_window_outlives_its_worker(reader, study):
    before = sorted(study.path.rglob("*"))
    start_long_training(reader, study)
    reader.window.jobs.process.kill()
    reader.wait()
    assert "stopped unexpectedly" in reader.reads()
    assert sorted(study.path.rglob("*")) == before
    reader.press("Find changes")
    reader.press("Compare periods")
    reader.front.method.methods.buttons["procr"].click()
    reader.wait()
    reader.make("Find changes")
    assert set(cells(reader.page.table, 1)[:2]) == {"anchor", "radio"}


def test_a_failed_job_leads_back_to_its_wizard(reader):
    reader.press("Train a model")
    reader.press("Next")
    reader.window.wizard.model.form.fields["min_count"].setValue(99_999)
    reader.wait()
    reader.press("Train")
    assert "too little text" in reader.reads()
    reader.press("Back to the wizard")
    reader.window.wizard.model.form.fields["min_count"].setValue(7)
    reader.wait()
    reader.press("Train")
    assert Project(reader.window.browser.project.path).model().recipe["settings"]["min_count"] == 7


def test_a_cancelled_first_import_leaves_no_project(user, tmp_path):
    user.press("Open the example", wait=False)
    user.qtbot.waitUntil(lambda: "Read" in user.window.job_bar.step.text(), timeout=60_000)
    user.press("Cancel")
    assert not (tmp_path / "Documents").exists()


def test_the_worker_does_not_outlive_the_window(study):
    script = """
import sys, time
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from wordtide import Project
from wordtide_app.jobs import JobRunner, project_job
jobs = JobRunner(QCoreApplication([]))
settings = {"epochs": 1000, "dimensions": 2000, "negative": 100}
jobs.start(project_job("", Path(sys.argv[1]), 1, Project.train, kind="sgns", settings=settings))
print(jobs.process.pid, flush=True)
time.sleep(600)
"""
    with subprocess.Popen([sys.executable, "-c", script, study.path], stdout=subprocess.PIPE) as window:
        worker = psutil.Process(int(window.stdout.readline()))
        while worker.is_running() and not list(study.path.glob(".unfinished/*")):
            time.sleep(0.05)
        window.kill()
    with pytest.raises(psutil.NoSuchProcess):
        for _ in range(600):
            if worker.status() == psutil.STATUS_ZOMBIE:
                raise psutil.NoSuchProcess(worker.pid)
            time.sleep(0.05)
    assert len(Project(study.path).results()) == 3


def test_time_left_moves_from_the_estimate_to_the_pace():
    assert seconds_left(estimate=30, elapsed=5, fraction=0) == 30
    assert seconds_left(estimate=30, elapsed=100, fraction=0.5) == 100


@pytest.mark.spawns
def test_the_warm_worker_serves_many_calls_survives_a_crash_and_ends_with_the_window(user, tmp_path):
    first = in_a_process(os.getpid)
    with pytest.raises(ValueError, match="invalid literal"):
        in_a_process(partial(int, "x"))
    assert in_a_process(os.getpid) == first != os.getpid()
    with pytest.raises(WordtideError, match="stopped unexpectedly"):
        in_a_process(partial(os._exit, 1))
    second = in_a_process(os.getpid)
    assert second != first

    started = tmp_path / "started"
    with ThreadPoolExecutor() as threads:
        endless = threads.submit(
            in_a_process, partial(exec, f"open({str(started)!r}, 'w'); __import__('time').sleep(600)")
        )
        user.qtbot.waitUntil(started.exists, timeout=30_000)
        user.window.close()
        assert isinstance(endless.exception(timeout=30), WordtideError) and not psutil.pid_exists(second)
