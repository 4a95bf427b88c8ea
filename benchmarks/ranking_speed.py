"""The default ranking with its test, from the command line, beside the default of an earlier commit.

    python benchmarks/ranking_speed.py PROJECT [--commit 38ede91] [--runs 3]

PROJECT must open in that commit, and is left as it is. The two take turns, after a run of each that compiles kernels.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
from pathlib import Path
from statistics import median

from whole_path import measure

ROOT = Path(__file__).resolve().parents[1]


def rank(source, project, scratch):
    copy = shutil.copytree(project, scratch / "project")
    os.environ["PYTHONPATH"] = os.pathsep.join(str(source / part) for part in ("core", "resources"))
    os.environ["NUMBA_CACHE_DIR"] = str(scratch / "kernels")
    os.environ["XDG_CACHE_HOME"] = str(copy / "cache")
    try:
        return measure("-m", "wordtide", "rank", copy)
    finally:
        shutil.rmtree(copy)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("project", type=Path)
    parser.add_argument("--commit", default="38ede91")
    parser.add_argument("--runs", type=int, default=3)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        scratch = Path(folder)
        subprocess.run(["git", "archive", "-o", scratch / "earlier.zip", arguments.commit], cwd=ROOT, check=True)
        shutil.unpack_archive(scratch / "earlier.zip", scratch / "earlier")
        sources = {"Now": ROOT, arguments.commit: scratch / "earlier"}
        first, *runs = (
            [rank(source, arguments.project, scratch) for source in sources.values()] for _ in range(arguments.runs + 1)
        )
    times = [median(use.seconds for use in own) for own in zip(*runs, strict=True)]
    for name, seconds, compiling, last in zip(sources, times, first, runs[-1], strict=True):
        print(f"{name}: {seconds:.1f} s and {last.megabytes:,.0f} MB; {compiling.seconds:.1f} s the first time")
    print(f"Ratio: {times[0] / times[1]:.2f}")


if __name__ == "__main__":
    main()
