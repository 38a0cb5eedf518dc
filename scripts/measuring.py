"""What the benchmarks share."""

import os
import subprocess
import sys

NNCORR = [sys.executable, "-m", "nncorr", "-q"]


def run_process(arguments: list, **environment: str) -> tuple[float, float]:
    """Seconds and peak megabytes of a process. A small parent starts it, since a child inherits the peak."""
    watch = (
        "import resource, subprocess, sys, time; start = time.perf_counter();"
        "subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL);"
        "print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 1000)"
    )
    # An installed package has its bytecode, so a checkout may write its own.
    inherited = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}
    printed = subprocess.check_output([sys.executable, "-c", watch, *arguments], env=inherited | environment)
    seconds, megabytes = map(float, printed.split())
    return seconds, megabytes


def print_table(header: list[str], rows: list[list[str]]) -> None:
    """As Markdown."""
    for row in (header, ["---"] * len(header), *rows):
        print("|", " | ".join(row), "|")
    print(flush=True)
