#!/usr/bin/env python3
"""Change each `firstprivate` of a correct code to `private`, and drop each `copyin` and
`lastprivate`, one at a time. Of those that change the result, count those that archer reports.

  bench/weakened_clauses.py --archer build/archer --build 'make -s' --run ./app \\
      --result 'Energy.*' kernels/*.f90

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
from pathlib import Path

CLAUSE = re.compile(r"\b(firstprivate|lastprivate|copyin)\s*(\([^()]*\))", re.IGNORECASE)


def check(args: argparse.Namespace) -> tuple[list[str], set[str]]:
    """The program's result, and the kind and fingerprint of each finding and warning."""
    subprocess.run(args.build, shell=True, check=True, capture_output=True)
    with tempfile.NamedTemporaryFile("r") as file:
        run = subprocess.run([args.archer, "run", "--threads=2", "--timeout=60",
                              f"--json={file.name}", "--", *shlex.split(args.run)],
                             capture_output=True, text=True, errors="replace")
        saved = json.loads(Path(file.name).read_text())
    return re.findall(args.result, run.stdout), {
        f"{each['kind']} {each['fingerprint']}"
        for each in saved["races"] + saved.get("warnings", [])}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sources", nargs="+", type=Path)
    parser.add_argument("--archer", required=True, type=lambda path: os.path.abspath(path))
    parser.add_argument("--build", required=True, help="a shell command")
    parser.add_argument("--run", required=True, help="the program and its arguments")
    parser.add_argument("--result", required=True, help="a regex for the output that matters")
    args = parser.parse_args()
    right, known = check(args)
    if not right:
        parser.error("--result matches none of the program's output")
    totals: Counter[str] = Counter()
    for source in args.sources:
        original = source.read_text("latin-1")
        for clause in CLAUSE.finditer(original):
            weaker = f"private{clause[2]}" if clause[1].lower() == "firstprivate" else ""
            try:
                source.write_text(original[:clause.start()] + weaker + original[clause.end():],
                                  "latin-1")
                result, found = check(args)
            finally:
                source.write_text(original, "latin-1")
            kinds = sorted({each.split()[0] for each in found - known})
            verdict = (f"{'same' if result == right else 'changed'} result, "
                       f"{'reported' if kinds else 'not reported'}")
            totals[verdict] += 1
            line = original.count("\n", 0, clause.start()) + 1
            print(f"{source}:{line}: {verdict}", *kinds, flush=True)
    print("; ".join(f"{verdict}: {count}" for verdict, count in totals.most_common()))


if __name__ == "__main__":
    main()
