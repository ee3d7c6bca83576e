#!/usr/bin/env python3
"""Measure how well archer names and cures the races in a folder of one-file programs.

  bench/cures.py --archer build/archer --match '*-yes.*' dataracebench/micro-benchmarks

A program's comments may label its race as DataRaceBench does, `a[i+1]@64:10:R`, with the variable
and its line. Each patch from --fixes is applied to a copy. It is good if the copy builds, the
finding is gone, and the output is what the original prints with one thread.
"""
import argparse
import json
import math
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path
from typing import Any

Finding = dict[str, Any]
COMPILERS = {".c": "cc", ".cc": "c++", ".cpp": "c++", ".f": "fortran", ".f90": "fortran",
             ".f95": "fortran"}
NUMBER = r"([-+]?\d+\.?\d*(?:[eE][-+]?\d+)?)"


def variable_of(expression: str) -> str:
    """The last name outside brackets: `count` for `grid->halo[i].count`."""
    expression = re.sub(r"\(\*(\w+)\)", r"\1", expression)
    while (shorter := re.sub(r"\[[^][]*\]|\([^()]*\)", "", expression)) != expression:
        expression = shorter
    return str(["", *re.findall(r"[a-z_]\w*", expression.lower())][-1])


def labels_of(source: Path) -> tuple[set[str], set[int]]:
    text = source.read_text(errors="replace")
    pairs = re.findall(r"((?:[\w*.%>-]|\[[^]@]*\]|\([^)@]*\))+)@(\d+)", text)
    return {variable_of(name) for name, _ in pairs}, {int(line) for _, line in pairs}


def lines_of(finding: Finding) -> set[int]:
    """The lines that the report shows for the accesses."""
    lines: set[int] = set()
    for access in finding["accesses"]:
        shown = access.get("statement", {"line": access.get("line", 0), "text": ""})
        lines.update(range(shown["line"], shown["line"] + shown["text"].count("\n") + 1))
    return lines


def same_output(one: str, other: str) -> bool:
    """A reduction may round differently."""
    words = [re.sub(NUMBER, r" \1 ", text).split() for text in (one, other)]
    return len(words[0]) == len(words[1]) and all(
        a == b or bool(re.fullmatch(NUMBER, a) and re.fullmatch(NUMBER, b)
                       and math.isclose(float(a), float(b), rel_tol=1e-4))
        for a, b in zip(*words))


class Trial:
    """One program, copied to a folder of its own."""

    def __init__(self, args: argparse.Namespace, source: Path, folder: Path) -> None:
        self.args, self.source, self.folder = args, source, folder
        shutil.copy(source, folder)

    def call(self, *command: str) -> subprocess.CompletedProcess[str]:
        return subprocess.run(command, cwd=self.folder, text=True, errors="replace",
                              stdin=subprocess.DEVNULL, capture_output=True)

    def build(self) -> bool:
        return not self.call(self.args.archer, COMPILERS[self.source.suffix.lower()],
                             *shlex.split(self.args.flags), f"-I{self.source.parent}",
                             self.source.name, "-o", "program", "-lm").returncode

    def run(self, threads: int) -> tuple[list[Finding], str]:
        """Returns the races and the program's output."""
        done = self.call(self.args.archer, "run", f"--threads={threads}", "--source-root=.",
                         f"--timeout={self.args.timeout}", "--json=result.json",
                         "--fixes=fixes.patch", "--", "./program")
        findings = json.loads((self.folder / "result.json").read_text())["races"]
        return [finding for finding in findings if finding["kind"] == "data-race"], done.stdout

    def try_patch(self, cured: list[Finding]) -> str:
        """Returns "good", or what is wrong with the patch of the last run."""
        if self.call("git", "apply", "fixes.patch").returncode:
            return "does not apply"
        expected = self.run(1)[1]
        if not self.build():
            return "does not build"
        left, output = self.run(self.args.threads)
        names = {variable_of(finding["explanation"]["name"]) for finding in cured}
        if any(variable_of(finding.get("explanation", {}).get("name", "")) in names | {""}
               for finding in left):
            return "leaves the race"
        return "good" if same_output(output, expected) else "changes the result"


def measure(trial: Trial, totals: Counter[str]) -> str:
    if not trial.build():
        return "does not build"
    findings = trial.run(trial.args.threads)[0]
    if not findings:
        return "no race found"
    explanations = [finding.get("explanation", {}) for finding in findings]
    names = [explanation.get("name", "?") for explanation in explanations]
    kinds = sorted({each["cure"]["kind"] for each in explanations if "cure" in each})
    variables, lines = labels_of(trial.source)
    facts = {"found": True, "labelled": bool(lines), "cured": bool(kinds),
             "variable": any(variable_of(name) in variables for name in names),
             "line": any(lines_of(finding) & lines for finding in findings)}
    remarks = [f"WRONG {fact}" for fact in ("variable", "line") if lines and not facts[fact]]
    cured = [finding for finding, explanation in zip(findings, explanations)
             if explanation.get("cure", {}).get("edits")]
    if cured:
        verdict = trial.try_patch(cured)
        facts.update(patched=True, good=verdict == "good")
        remarks.append("patch is good" if verdict == "good" else f"WRONG: patch {verdict}")
    totals.update(fact for fact, holds in facts.items() if holds)
    return "; ".join([", ".join(names), ", ".join(kinds) or "no cure", *remarks])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("paths", nargs="+", type=Path, help="programs, or folders of them")
    parser.add_argument("--archer", required=True, type=lambda path: os.path.abspath(path))
    parser.add_argument("--match", default="*", help="a pattern for the files of a folder")
    parser.add_argument("--flags", default="-O1", help="for the compiler, as --flags=-O2")
    parser.add_argument("--threads", type=int, default=3)
    parser.add_argument("--timeout", default="10", help="seconds for one run")
    args = parser.parse_args()
    if missing := [str(path) for path in args.paths if not path.exists()]:
        parser.error(f"no such file or folder: {' '.join(missing)}")
    totals: Counter[str] = Counter()
    for path in args.paths:
        for source in sorted(path.glob(args.match)) if path.is_dir() else [path]:
            if source.suffix.lower() in COMPILERS:
                with tempfile.TemporaryDirectory() as folder:
                    trial = Trial(args, source.resolve(), Path(folder))
                    print(f"{source.name}: {measure(trial, totals)}", flush=True)
    for title, part, whole in [("variable right", "variable", "labelled"),
                               ("a line right", "line", "labelled"),
                               ("a cure or a dependence", "cured", "found"),
                               ("patches good", "good", "patched")]:
        share = f" ({100 * totals[part] / totals[whole]:.0f}%)" if totals[whole] else ""
        print(f"{title}: {totals[part]} of {totals[whole]}{share}")


if __name__ == "__main__":
    main()
