"""Elapsed seconds."""

import subprocess
import sys
import time


def timed(function, *arguments, **keywords):
    start = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - start


def timed_command(*arguments):
    """Of `aias` in a new process, with its start-up."""
    command = [sys.executable, "-m", "aias_app", *arguments]
    return timed(subprocess.run, command, check=True, capture_output=True)
