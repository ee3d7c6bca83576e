"""Finds a compiler and the peer, and builds the workloads and the floor."""
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

from measure import BenchError

BENCH = Path(__file__).resolve().parent
NATIVE_FLAGS = ["-g", "-O2", "-fopenmp"]
CHECKED_FLAGS = [*NATIVE_FLAGS, "-fsanitize=thread"]


def find_clang() -> str:
    probe = subprocess.run([BENCH.parent / "scripts/find-clang"], capture_output=True, text=True)
    if probe.returncode != 0:
        raise BenchError(f"{probe.stderr.strip()} Or give --cc.")
    return probe.stdout.strip()


@dataclass(frozen=True)
class Toolchain:
    compiler: str
    folder: Path

    def _ask(self, *arguments: str | Path, wrapper: Path | None = None) -> str:
        result = subprocess.run([wrapper or self.compiler, *arguments], capture_output=True,
                                text=True, env={**os.environ, "ARCHER_CC": self.compiler})
        if result.returncode != 0:
            raise BenchError(f"{self.compiler} failed:\n{result.stderr.rstrip()}")
        return result.stdout.strip()

    def _build(self, source: Path, flags: list[str], name: str,
               wrapper: Path | None = None) -> Path:
        self._ask(*flags, source, "-lm", "-o", self.folder / name, wrapper=wrapper)
        return self.folder / name

    def checked(self, source: Path) -> Path:
        return self._build(source, CHECKED_FLAGS, source.stem)

    def wrapped(self, source: Path, wrapper: Path) -> Path:
        return self._build(source, NATIVE_FLAGS, f"{source.stem}-wrapped", wrapper)

    def native(self, source: Path) -> Path:
        return self._build(source, NATIVE_FLAGS, f"{source.stem}-native")

    def floor(self) -> Path:
        return self._build(BENCH / "floor.c", ["-O2", "-shared", "-fPIC"], "floor.so")

    def peer(self) -> Path:
        # The resource folder is lib/clang/VERSION, and LLVM's libraries are in that lib.
        peer = Path(self._ask("-print-resource-dir")).parent.parent / "libarcher.so"
        if not peer.is_file():
            raise BenchError(f"LLVM's Archer is not at {peer}: give --peer")
        return peer
