import subprocess
import sys

import psutil


def test_reading_processes_end_when_their_parent_is_killed():
    script = """
import time
from wordtide.tasks import map_in_processes
for _ in map_in_processes(time.sleep, [(0,), (0,), (600,), (600,)], 2):
    print(flush=True)
"""
    with psutil.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as parent:
        parent.stdout.readline()
        children = parent.children(recursive=True)
        parent.kill()
    assert len(children) >= 2

    def running():
        return [child for child in children if child.is_running() and child.status() != psutil.STATUS_ZOMBIE]

    for _ in range(150):
        if not psutil.wait_procs(running(), timeout=0.2)[1]:
            break
    assert running() == []
