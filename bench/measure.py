"""Runs programs under each contender, in interleaved rounds, for their time and peak memory."""
import os
import shlex
import signal
import subprocess
import sys
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

LINES_QUOTED = 12


class BenchError(Exception):
    """Something that would make a figure meaningless."""


@dataclass(frozen=True)
class Contender:
    name: str
    tool: Path | None = None
    tsan_options: str = ""
    archer_options: str = ""
    native: bool = False
    ours: bool = False


@dataclass(frozen=True)
class Workload:
    name: str
    checked: Path
    native: Path | None
    arguments: list[str]
    plain: Path | None = None  # for the peer, if `checked` was not built with TSan's flag alone
    status: int = 0

    def binary_for(self, contender: Contender) -> Path | None:
        if contender.native:
            return self.native
        return self.checked if contender.ours else self.plain or self.checked


@dataclass(frozen=True)
class Conditions:
    threads: int
    rounds: int
    timeout: float
    tsan_options: str


@dataclass(frozen=True)
class Sample:
    seconds: float
    megabytes: float


# A contender's name to its sample of each round.
Samples = dict[str, list[Sample]]


def environment(contender: Contender, conditions: Conditions, tool_log: Path) -> dict[str, str]:
    settings = {
        "OMP_NUM_THREADS": str(conditions.threads),
        "OMP_TOOL": "enabled" if contender.tool else "disabled",
        "OMP_TOOL_LIBRARIES": str(contender.tool or ""),
        "OMP_TOOL_VERBOSE_INIT": str(tool_log),
        "TSAN_OPTIONS": f"atexit_sleep_ms=0 {contender.tsan_options} {conditions.tsan_options}",
        "ARCHER_OPTIONS": contender.archer_options,
    }
    return {**os.environ, **settings}


def started(tool: Path, tool_log: Path) -> bool:
    """When a tool fails to load, libomp goes on to LLVM's Archer without a word."""
    return tool_log.exists() and (f"ompt_start_tool in {tool}... Success."
                                  in tool_log.read_text(errors="replace"))


def run_once(command: list[str], expected_status: int, contender: Contender,
             conditions: Conditions) -> tuple[Sample, list[str]]:
    """Returns the sample, and the start of what the program wrote to its standard error."""
    with tempfile.TemporaryDirectory() as folder:
        tool_log, errors = Path(folder, "tool"), Path(folder, "errors")
        with errors.open("wb") as stream:
            start = time.perf_counter()
            process = subprocess.Popen(command, env=environment(contender, conditions, tool_log),
                                       stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL,
                                       stderr=stream)
        watchdog = threading.Timer(conditions.timeout, os.kill, (process.pid, signal.SIGKILL))
        watchdog.start()
        try:
            _, status, usage = os.wait4(process.pid, 0)
        finally:
            watchdog.cancel()
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        said = errors.read_text(errors="replace").splitlines()[:LINES_QUOTED]
        problems = []
        if seconds >= conditions.timeout:
            problems.append(f"did not end within {conditions.timeout:g} s")
        elif process.returncode < 0:
            problems.append(f"was ended by signal {-process.returncode}")
        elif process.returncode != expected_status:
            problems.append(f"exited with status {process.returncode}")
        if contender.tool and not started(contender.tool, tool_log):
            problems.append(f"did not start the tool {contender.tool}")
    if problems:
        headline = f"{contender.name}: {shlex.join(command)} {' and '.join(problems)}"
        raise BenchError("\n".join([headline, *said]))
    return Sample(seconds, usage.ru_maxrss / 1024), said


def measure(workload: Workload, contenders: list[Contender], conditions: Conditions) -> Samples:
    print(f"running {workload.name}", file=sys.stderr)
    entrants = [(contender, binary) for contender in contenders
                if (binary := workload.binary_for(contender))]
    samples: Samples = {contender.name: [] for contender, _ in entrants}
    for number in range(conditions.rounds):
        # Each round starts with another contender, so that none always follows the same one.
        first = number % len(entrants)
        for contender, binary in entrants[first:] + entrants[:first]:
            sample, said = run_once([str(binary), *workload.arguments], workload.status,
                                    contender, conditions)
            samples[contender.name].append(sample)
            if number == 0:  # This is where the library names a misspelt option.
                sys.stderr.writelines(f"  {contender.name}: {line}\n" for line in said)
    return samples
