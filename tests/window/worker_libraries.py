"""What the server of `forked_workers` loads, once for all workers."""

import gc

import scipy.stats  # noqa: F401
import sklearn.manifold  # noqa: F401
from numba.core.registry import cpu_target

import wordtide_app.worker  # noqa: F401

cpu_target.target_context.refresh()  # which the first kernel of a process would otherwise wait for
gc.freeze()
