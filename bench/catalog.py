"""The built-in workloads and their sizes."""
import math
from pathlib import Path

from measure import Workload
from toolchain import BENCH, Toolchain

# A count for two threads, and the power of the team size by which a step slows down when the
# threads outnumber the cores. With both, the peer takes 0.5 to 1 s on two cores.
SIZES = {"regions": (200_000, 1.3), "barriers": (250_000, 1.3), "criticals": (300_000, 0.9),
         "locks": (200_000, 0.0), "tree": (350_000, 0.5), "producer": (350_000, 0.4),
         "depends": (150_000, 0.5), "stencil": (600, 0.6)}
CONSTRUCTS = [name for name in SIZES if name != "stencil"]

# Steps, for which the peer takes about two seconds.
SOLVERS = {"jacobi": 600, "gradient": 400, "particles": 300, "meshing": 200}

GROWTH_SOURCES = {source.stem: source for source in sorted(BENCH.glob("workloads/growth/*.c"))}
GROWTH_FACTOR = 10


def timing_workloads(names: list[str], toolchain: Toolchain, threads: int,
                     scale: float) -> list[Workload]:
    if not names:
        return []
    source = BENCH / "workloads" / "constructs.c"
    checked, native = toolchain.checked(source), toolchain.native(source)

    def count(name: str) -> int:
        steps, power = SIZES[name]
        return max(1, round(steps * scale / math.pow(max(1, threads / 2), power)))

    return [Workload(name, checked, native, [name, str(count(name))]) for name in names]


def solver_workloads(names: list[str], toolchain: Toolchain, wrapper: Path,
                     scale: float) -> list[Workload]:
    source = BENCH / "workloads" / "solvers.c"
    ours, native = toolchain.wrapped(source, wrapper), toolchain.native(source)
    plain = toolchain.checked(source)
    return [Workload(name, ours, native, [name, str(max(1, round(SOLVERS[name] * scale)))], plain)
            for name in names]


def growth_workloads(name: str, toolchain: Toolchain, scale: float) -> list[Workload]:
    """The program at its smaller and its larger size."""
    checked = toolchain.checked(GROWTH_SOURCES[name])
    smaller = max(1, round((1_000 if name == "pthreads" else 100_000) * scale))
    return [Workload(f"{name} {size:,}", checked, None, [str(size)])
            for size in (smaller, smaller * GROWTH_FACTOR)]
