"""From a folder of raw texts to a ranking, on the command line: time, and the memory of all processes together.

    python benchmarks/whole_path.py TEXTS [--runs 3] [--peer-runs 3] [--language CODE] [--metadata TABLE]
        [--word WORD] [--keep PROJECT]

The peer is plain_script.py, which needs the UN General Debate Corpus's TXT folder. It trains gensim, ranks by
Procrustes, and tests nothing for chance. larger_corpora.py makes texts to measure scale on. --word also searches for a
word and sorts its senses, outside the total.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path
from statistics import median
from typing import NamedTuple

import psutil

import wordtide

IN_ALL = "In all"
SCRIPT = "The script"


class Use(NamedTuple):
    seconds: float
    processor_seconds: float
    megabytes: float
    own_megabytes: float
    """Without the pages of mapped files, which the system takes back when it needs them."""


def measure(*arguments):
    """Memory is the peak of what is resident. Mapped files count, and shared libraries once a process."""
    began, peak, own, busy = time.perf_counter(), 0, 0, {}
    with tempfile.TemporaryFile() as messages:
        process = psutil.Popen([sys.executable, *arguments], stdout=subprocess.DEVNULL, stderr=messages)
        while process.poll() is None:
            with suppress(psutil.Error):
                family = [process, *process.children(recursive=True)]
                sizes = [each.memory_info() for each in family]
                peak = max(peak, sum(each.rss for each in sizes))
                own = max(own, sum(each.rss - getattr(each, "shared", 0) for each in sizes))
                busy |= {each.pid: sum(each.cpu_times()[:2]) for each in family}
            time.sleep(0.1)
        if process.returncode:
            messages.seek(0)
            sys.exit(messages.read().decode())
    return Use(time.perf_counter() - began, sum(busy.values()), peak / 1e6, own / 1e6)


def together(*uses):
    seconds, processor_seconds, megabytes, own = zip(*uses, strict=True)
    return Use(sum(seconds), sum(processor_seconds), max(megabytes), max(own))


def options(flag, values):
    return [part for value in values if value for part in (flag, value)]


def run_wordtide(arguments, project):
    def run(command, *rest):
        print(command, use := measure("-m", "wordtide", command, project, *rest), file=sys.stderr, flush=True)
        return use

    reading = options("--language", [arguments.language]) + options("--metadata", [arguments.metadata])
    steps = {"Import": run("import", arguments.texts, *reading), "Rank": run("rank")}
    steps[IN_ALL] = together(*steps.values())
    print(f"{steps[IN_ALL].seconds:.1f} s: {describe(project)}", flush=True)
    if arguments.word:
        steps |= {"Search": run("search", arguments.word), "Senses": run("senses", arguments.word, "--shares")}
    return steps


def describe(folder):
    project = wordtide.Project(folder)
    corpus, size = project.corpus().data, sum(file.stat().st_size for file in Path(folder).rglob("*"))
    return (
        f"{len(corpus.documents):,} documents, {sum(each.tokens for each in corpus.documents):,} words, "
        f"{len(corpus.lexicon.words):,} different; {len(project.ranking().periods)} periods; "
        f"{len(project.ranking().table()):,} ranked; {size / 1e6:,.0f} MB on disk"
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--peer-runs", type=int, default=3)
    parser.add_argument("--language")
    parser.add_argument("--metadata")
    parser.add_argument("--word")
    parser.add_argument("--keep", type=Path, help="A new folder for the project of a single run.")
    arguments = parser.parse_args()
    runs = []
    for _ in range(arguments.runs):
        with tempfile.TemporaryDirectory() as project, tempfile.TemporaryDirectory() as cache:
            os.environ["XDG_CACHE_HOME"] = cache  # or later runs would find the corpus's space already learnt
            runs.append(run_wordtide(arguments, arguments.keep or project))
    figures = {name: [run[name] for run in runs] for name in runs[0]}
    if arguments.peer_runs:
        script = Path(__file__).with_name("plain_script.py")
        figures[SCRIPT] = [measure(script, arguments.texts) for _ in range(arguments.peer_runs)]
    print("| Step | Median time | Median processor time | Peak memory | Without mapped files |")
    times = {}
    for name, uses in figures.items():
        seconds, processor_seconds, megabytes, own = zip(*uses, strict=True)
        times[name] = median(seconds)
        memory = f"{max(megabytes):,.0f} MB | {max(own):,.0f} MB"
        print(f"| {name} | {times[name]:.1f} s | {median(processor_seconds):.1f} s | {memory} |")
    if arguments.peer_runs:
        print(f"{times[SCRIPT] / times[IN_ALL]:.1f} times as fast as the script.")


if __name__ == "__main__":
    main()
