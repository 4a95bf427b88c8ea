"""Does a recipe give the same bytes on one core and on all? Each run is a process of its own. Linux only.

python benchmarks/same_bytes.py
"""

import os
import subprocess
import sys
import tempfile
import time

import wordtide
from wordtide.example import speeches_folder
from wordtide.models.kinds import KINDS


def run_on(cores, *arguments):
    command = [sys.executable, "-m", "wordtide", *arguments]
    subprocess.run(command, check=True, capture_output=True, preexec_fn=lambda: os.sched_setaffinity(0, cores))


def main():
    everything, all_same = os.sched_getaffinity(0), True
    with tempfile.TemporaryDirectory() as folder:
        project = wordtide.Project.create(folder)
        project.import_texts(speeches_folder())
        for kind in (key for key, each in KINDS.items() if not each.needs_trees):
            hashes, seconds = set(), []
            for cores in ({min(everything)}, everything):
                start = time.perf_counter()
                run_on(cores, "train", folder, kind, "--periods", "auto")
                seconds.append(time.perf_counter() - start)
                for method in ("auto", "procr"):
                    run_on(cores, "rank", folder, "--method", method)
                hashes.add(tuple(result.content_hash for result in project.results()[-3:]))
            all_same &= len(hashes) == 1
            verdict = "the same bytes" if len(hashes) == 1 else "DIFFERENT bytes"
            print(f"{kind}: {verdict} on 1 core ({seconds[0]:.1f} s) and on {len(everything)} ({seconds[1]:.1f} s)")
    sys.exit(not all_same)


if __name__ == "__main__":
    main()
