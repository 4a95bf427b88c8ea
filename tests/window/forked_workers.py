"""Worker processes that are forked from a server which has the libraries loaded. A spawned one takes seconds to start.

As with spawning, a worker inherits nothing from the tests' process but its environment, and its work is pickled.
"""

import multiprocessing
import os
from multiprocessing import forkserver
from multiprocessing.context import ForkServerContext, ForkServerProcess
from pathlib import Path
from unittest import mock


class Process(ForkServerProcess):
    """A process that has the environment of the moment at which it starts, and not the server's."""

    def start(self):
        self.environment = dict(os.environ)
        multiprocessing.set_forkserver_preload(["window.worker_libraries"])
        folders = filter(None, (str(Path(__file__).parents[1]), os.environ.get("PYTHONPATH")))
        with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(folders)):  # Python 3.11's server ignores sys.path
            forkserver.ensure_running()
        super().start()

    def run(self):
        os.environ.clear()
        os.environ.update(self.environment)
        super().run()


class Context(ForkServerContext):
    Process = Process
