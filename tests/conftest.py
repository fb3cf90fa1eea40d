"""Gives the tests, and each process that they start, a cache and a data folder of their own."""

import os
import shutil
import tempfile
from functools import partial

from fuzzing import inputs  # noqa: F401


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the same folders
        for name in ("RULESRUN_CACHE", "RULESRUN_DATA"):
            folder = os.environ[name] = tempfile.mkdtemp(prefix=f"{name.lower()}-")
            config.add_cleanup(partial(shutil.rmtree, folder, ignore_errors=True))
