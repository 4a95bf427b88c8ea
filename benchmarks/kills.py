"""Kill the worker or the whole app at random moments, and check the project after each kill.

    python benchmarks/kills.py [--kills 100] [--seed 1] [--texts FOLDER] [--kind sgns]

The real window runs offscreen in a process of its own, and says what it has finished. All kills hit one project, so
whatever one leaves behind, the next must live with. The default texts are every fourth State of the Union address.
"""

import argparse
import json
import os
import queue
import random
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from wordtide import Project
from wordtide.example import speeches_folder
from wordtide.project.manifest import joint_hash, list_files

JOBS = ("import", "train", "rank")
CASES = [*((job, victim) for job in JOBS for victim in ("worker", "app")), ("annotate", "app")]
PATIENCE = 120
"""Seconds after which a process counts as hung. Nothing is measured against it."""


def say(*words):
    print(json.dumps(words), flush=True)


def be_the_app(path, texts, kind):
    """Open the project, then do what each line of standard input says."""
    from PySide6.QtCore import QTimer

    from wordtide_app import preferences
    from wordtide_app.application import Application
    from wordtide_app.jobs import project_job
    from wordtide_app.main import prepare
    from wordtide_app.pages.base import Place
    from wordtide_app.shell.window import MainWindow

    preferences.keep_in(path.parent)
    application, orders = Application(), queue.SimpleQueue()
    prepare(application)
    window = MainWindow()
    sys.excepthook = lambda _, error, __: say("fault", repr(error))
    window.show()
    window.open_project(path)
    if window.notice.text():
        say("fault", window.notice.text())
    window.jobs.succeeded.connect(lambda _, result_id: say("ended", result_id))
    window.jobs.failed.connect(lambda text: say("ended", None) if "unexpectedly" in text else say("fault", text))
    calls = {
        "import": (Project.import_texts, {"paths": texts}),
        "train": (Project.train, {"kind": kind, "periods": "auto:3", "settings": {"dimensions": 30}}),
        "rank": (Project.rank, {}),
    }

    def annotate():
        view = window.browser.page.annotating
        if view.item is None:  # the list is done, and another annotator begins
            view.name.setText(f"script {random.getrandbits(32)}")
            view.name.returnPressed.emit()
        item, rating = view.item, random.randrange(101)
        view.question.box.setText(str(rating))
        view.question.box.returnPressed.emit()
        say(*(("judged", view.annotator, item, rating) if view.item != item else ("fault", view.notice.text())))
        QTimer.singleShot(0, annotate)

    def obey():
        if orders.empty():
            return
        if (order := orders.get().strip()) == "annotate":
            window.browser.go_to(Place(window.browser.project.campaign().id))
            annotate()
        else:
            window.run(project_job(order, path, 1, calls[order][0], **calls[order][1]))
            say("started", window.jobs.process.pid)

    # A second handle, because a spawned worker closes sys.stdin, which must not be locked by a reader.
    lines = os.fdopen(os.dup(0))
    threading.Thread(target=lambda: [orders.put(line) for line in lines], daemon=True).start()
    timer = QTimer(interval=10)
    timer.timeout.connect(obey)
    timer.start()
    application.exec()


class Trials:
    def __init__(self, path, texts, kind, seed):
        self.path, self.chance = path, random.Random(seed)
        self.command = [sys.executable, __file__, "--app", path, "--texts", texts, "--kind", kind]
        self.app, self.results, self.judgments, self.moments = None, {}, {}, Counter()
        self.seconds = {"annotate": 0.5}
        self._prepare(Project.create(path), texts, kind)

    def _prepare(self, project, texts, kind):
        """One of each result, which also shows how long each draft lives."""
        for job, work in (
            ("import", lambda: project.import_texts(texts)),
            ("train", lambda: project.train(kind, periods="auto:3", settings={"dimensions": 30})),
            ("rank", project.rank),
        ):
            began = time.monotonic()
            work()
            self.seconds[job] = time.monotonic() - began
        project.start_campaign("rate", words=project.ranking().table().column("word")[:5], models=[project.model()])
        self.results = {each.id: each.content_hash for each in project.results()}

    def _launch(self):
        environment = os.environ | {"QT_QPA_PLATFORM": "offscreen", "TMPDIR": str(self.path.parent)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
        self.app = subprocess.Popen(self.command, env=environment, text=True, start_new_session=True, **pipes)
        self.lines = queue.SimpleQueue()
        self.reader = threading.Thread(target=lambda: [self.lines.put(line) for line in self.app.stdout], daemon=True)
        self.reader.start()

    def _hear(self):
        word, *details = json.loads(self.lines.get(timeout=PATIENCE))
        assert word != "fault", details
        if word == "judged":
            self.judgments[tuple(details[:2])] = details[2]
        elif word == "ended" and details[0]:
            self.results.setdefault(details[0], None)
        return word, details

    def _drafts(self):
        return set(self.path.glob(".unfinished/*"))

    def kill_during(self, job, victim):
        if self.app is None:
            self._launch()
        earlier_drafts, earlier_results = self._drafts(), len(self.results)
        print(job, file=self.app.stdin, flush=True)
        _, details = self._hear()
        if job != "annotate":  # loading Python takes longer than the work, and would get most of the kills
            wait_until(lambda: self._drafts() - earlier_drafts or not self.lines.empty(), "The job did not begin.")
        pause = self.chance.uniform(0, 2 * self.seconds[job])
        with suppress(psutil.NoSuchProcess):
            time.sleep(pause)
            if victim == "worker":
                worker = psutil.Process(details[0])
                helpers = worker.children(recursive=True)
                worker.kill()
                wait_until(lambda: not any(map(is_alive, helpers)), "The worker's own processes outlived it.")
        if victim == "worker":
            assert self._hear()[0] == "ended"
            assert self.app.poll() is None and not self._drafts()
        else:
            self.kill_app()
        self.check()
        finished = len(self.results) > earlier_results
        self.moments[job, victim, "after the result" if finished else "at work"] += 1
        if job != "annotate":  # so that the kills straddle the moment of saving, however busy the computer is
            self.seconds[job] *= 0.6 if finished else 1.25

    def kill_app(self):
        if self.app is None:
            return
        self.app.kill()
        self.app.wait()
        wait_until(lambda: not processes_of_session(self.app.pid), "A worker outlived the app.")
        self.reader.join()
        self.app.stdin.close()
        self.app.stdout.close()
        self.app = None
        while not self.lines.empty():
            self._hear()

    def check(self):
        """All that the window ever showed as finished is there, byte for byte, and so is nothing half made."""
        project = Project(self.path)
        found = {each.id: each for each in project.results()}
        assert not project.unreadable and set(self.results) <= set(found)
        for result in found.values():
            assert self.results.get(result.id) in (None, result.content_hash)
            self.results[result.id] = result.content_hash
            if result.kind != "campaign":
                files = {name: facts for name, facts in list_files(result.location).items() if name != "result.json"}
                assert joint_hash(files) == result.content_hash
        assert project.corpus().words() and project.model().periods() and project.ranking().table()
        stored = {each[:2]: each.answer for each in project.campaign().ledger.judgments()}
        assert self.judgments.items() <= stored.items()


def is_alive(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() != psutil.STATUS_ZOMBIE
    return False


def processes_of_session(leader):
    found = []
    for process in psutil.process_iter():
        with suppress(OSError):
            found += [process] * (os.getsid(process.pid) == leader and is_alive(process))
    return found


def wait_until(condition, complaint):
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, complaint
        time.sleep(0.002)


def run(folder, texts, kind, cases, seed):
    trials = Trials(folder / "project", texts, kind, seed)
    try:
        for job, victim in cases:
            trials.kill_during(job, victim)
    finally:
        trials.kill_app()
    Project(trials.path).rank()
    assert not (trials.path / ".unfinished").exists(), "The next write did not clear away the drafts."
    return trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=100)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--texts", type=Path)
    parser.add_argument("--kind", default="sgns")
    parser.add_argument("--app", type=Path, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.app:
        be_the_app(options.app, options.texts, options.kind)
        return
    with tempfile.TemporaryDirectory() as scratch:
        texts = options.texts or Path(scratch, "speeches")
        if not options.texts:
            texts.mkdir()
            for file in sorted(speeches_folder().iterdir())[::4]:
                shutil.copy(file, texts)
        cases = [CASES[number % len(CASES)] for number in range(options.kills)]
        random.Random(options.seed).shuffle(cases)
        trials = run(Path(scratch), texts, options.kind, cases, options.seed)
    for (job, victim, moment), count in sorted(trials.moments.items()):
        print(f"{job:9} {victim:7} {moment:17} {count:3}")
    print(f"{len(trials.results)} results and {len(trials.judgments):,} judgments, none lost; no process left.")


if __name__ == "__main__":
    main()
