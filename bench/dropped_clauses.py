#!/usr/bin/env python3
"""Drop the `private` and `reduction` clauses of a correct code one at a time, and see whether
archer names a variable of the clause and its cure puts the clause back.

  bench/dropped_clauses.py --archer build/archer --build 'make -s' --run ./app kernels/*.f90

Run it in a scratch copy of the code: it edits the files, and restores them. The build must use
archer's compilers.
"""
import argparse
import json
import os
import re
import shlex
import subprocess
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

CLAUSE = re.compile(r",?[ \t]*\b(private|reduction)\s*\(([^()\n]*)\)", re.IGNORECASE)
DIRECTIVE = re.compile(r"\s*(#\s*pragma\s+omp|[!c*]\$omp)", re.IGNORECASE)


def clauses_in(text: str) -> Iterator[re.Match[str]]:
    """Those that lie on one line of a directive."""
    for clause in CLAUSE.finditer(text):
        if DIRECTIVE.match(text, text.rfind("\n", 0, clause.start()) + 1):
            yield clause


def items_of(clause: re.Match[str]) -> set[tuple[str, str]]:
    """Each variable with its clause, as ("reduction+", "sum")."""
    sign, _, names = re.sub(r"\s", "", clause[2].lower()).rpartition(":")
    return {(clause[1].lower() + sign, name) for name in names.split(",")}


def explanations(args: argparse.Namespace) -> list[dict[str, Any]]:
    subprocess.run(args.build, shell=True, check=True, stdout=subprocess.DEVNULL)
    with tempfile.NamedTemporaryFile("r") as file:
        subprocess.run([args.archer, "run", "--threads=2", f"--json={file.name}", "--",
                        *shlex.split(args.run)], capture_output=True)
        findings = json.loads(Path(file.name).read_text())["races"]
    return [{**finding.get("explanation", {}), "fingerprint": finding["fingerprint"]}
            for finding in findings]


def judge(dropped: set[tuple[str, str]], found: list[dict[str, Any]]) -> str:
    if not found:
        return "no race"
    names = {name for _, name in dropped}
    named = {re.sub(r".*::|[(\[].*", "", each.get("name", "")).lower() for each in found} & names
    if not named:
        return "WRONG: no variable of the clause is named"
    cures = [each["cure"] for each in found if "cure" in each]
    for means, member in ("an edit", "edits"), ("advice", "text"):
        restored = {item for cure in cures if member in cure
                    for clause in CLAUSE.finditer(cure["text"]) for item in items_of(clause)}
        if named <= {name for _, name in restored & dropped}:
            return f"named, and put back by {means}"
    return "WRONG: no cure puts the clause back"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--archer", required=True, type=lambda path: os.path.abspath(path))
    parser.add_argument("--build", required=True, help="a shell command")
    parser.add_argument("--run", required=True, help="the program and its arguments")
    parser.add_argument("--most", type=int, default=10, help="clauses to drop in each file")
    args = parser.parse_args()
    known = {each["fingerprint"] for each in explanations(args)}
    totals: Counter[str] = Counter()
    for source in args.sources:
        original = source.read_bytes()
        text = original.decode("latin-1")
        for clause in list(clauses_in(text))[:args.most]:
            try:
                source.write_bytes(original[:clause.start()] + original[clause.end():])
                found = [each for each in explanations(args) if each["fingerprint"] not in known]
            finally:
                source.write_bytes(original)
            verdict = judge(items_of(clause), found)
            totals[verdict] += 1
            line = text.count("\n", 0, clause.start()) + 1
            print(f"{source}:{line}: {clause[0].strip(', ')}: {verdict}", flush=True)
    print("; ".join(f"{verdict}: {count}" for verdict, count in totals.most_common()))


if __name__ == "__main__":
    main()
