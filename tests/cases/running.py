"""What `score` and `expect` share: running a program to its end, and many of them at once."""
import os
import signal
import subprocess
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

RACE_EXIT = 66
UNCHECKED_EXIT = 125

Case = TypeVar("Case")
Result = TypeVar("Result")


def run(command: list[str], env: dict[str, str], limit: float) -> tuple[int | None, str]:
    """Run in the folder of the last word. Return the status (None after a hang) and stderr."""
    child = subprocess.Popen(command, env=env, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                             stderr=subprocess.PIPE, text=True, errors="replace",
                             cwd=os.path.dirname(command[-1]), start_new_session=True)
    try:
        report = child.communicate(timeout=limit)[1]
        return child.returncode, report
    except subprocess.TimeoutExpired:
        os.killpg(child.pid, signal.SIGKILL)
        return None, ""


def for_each(cases: Iterable[Case], work: Callable[[Case], Result], jobs: int) -> Iterator[Result]:
    with ThreadPoolExecutor(jobs) as pool:
        yield from pool.map(work, cases)
