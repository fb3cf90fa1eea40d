"""Gives the tests, and each process that they start, a cache of their own."""

import os
import shutil
import tempfile


def pytest_configure(config):
    if not hasattr(config, "workerinput"):  # xdist's workers inherit the one folder
        folder = os.environ["RULESRUN_CACHE"] = tempfile.mkdtemp(prefix="rulesrun-cache-")
        config.add_cleanup(lambda: shutil.rmtree(folder, ignore_errors=True))
