"""Judges one run of a generated program against the oracle."""
import random
import re
from dataclasses import dataclass
from itertools import combinations

from lockstep import plan_lockstep
from observed import Trace, observed_before
from oracle import Order, Pair
from program import generate
from render import render, source_name

MAX_PLANTED = 120
ACCESS = re.compile(r"^  (?:Previous w|W)rite of size.*\n((?:    .*\n)+)", re.MULTILINE)


@dataclass
class Verdict:
    faults: list[str]
    safe_across_threads: int = 0
    races_demanded: int = 0


class Case:
    """A program with its oracle, its planted races and its source text."""

    def __init__(self, seed: int, openmp_51: bool):
        self.program = generate(seed, openmp_51)
        self.order = Order(self.program)
        self.safe = self.order.safe_pairs()
        self.planted = self._plant()
        plan = plan_lockstep(self.program, self.order)
        self.source = render(self.program, plan, self.safe, self.planted)
        self.point_at_line = {
            line: int(call[1]) for line, text in enumerate(self.source.splitlines(), 1)
            if (call := re.search(r"\bpoint\((\d+)\)", text))}

    def _plant(self) -> set[Pair]:
        """Reports are slow, so prefer the pairs that the fewest extra edges would order."""
        def distance(pair: Pair) -> int:
            one, other = (self.order.before(point) for point in pair)
            return min(len(one - other), len(other - one))

        unordered = [pair for pair in combinations(range(self.program.point_count), 2)
                     if pair not in self.safe]
        random.Random(self.program.seed).shuffle(unordered)
        half = MAX_PLANTED // 2
        return set(unordered[:half] + sorted(unordered[half:], key=distance)[:half])

    def _reported_pair(self, report: str) -> tuple[int, ...]:
        """The points on whose lines the two accesses were reported."""
        own_frame = re.compile(re.escape(source_name(self.program.seed)) + r":(\d+)")
        frames = (own_frame.search(stack) for stack in ACCESS.findall(report))
        return tuple(sorted(self.point_at_line.get(int(frame[1]), -1) for frame in frames if frame))

    def _demanded(self, schedule: str, trace: Trace) -> set[Pair]:
        # An untied task may pass through a thread without running a point there, so the trace does
        # not show all the order that it carries.
        if schedule == "free" or self.program.untied:
            return set()
        before = observed_before(self.order, trace, thread_order=schedule == "lockstep")
        return {(a, b) for a, b in self.planted if a not in before[b] and b not in before[a]}

    def _schedule_fault(self, schedule: str, trace: Trace) -> str | None:
        if len(trace.threads) != self.program.point_count:
            return f"only {len(trace.threads)} of {self.program.point_count} points ran"
        pending = set(trace.threads)
        for point in trace.threads:
            pending.remove(point)
            if late := self.order.before(point) & pending:
                return f"the runtime ran point {point} before {min(late)}, against the oracle"
        if schedule == "solo":
            serial = self.program.main.points
            for first, last in zip(serial, serial[1:]):
                if len({trace.threads[point] for point in range(first + 1, last)}) > 1:
                    return "a thread that should have stood by ran a task"
        return None

    def judge(self, schedule: str, trace: Trace, log: str) -> Verdict:
        if fault := self._schedule_fault(schedule, trace):
            return Verdict([fault])
        faults = []
        reported = set()
        for report in log.split("WARNING: ThreadSanitizer: ")[1:]:
            pair = self._reported_pair(report)
            reported.add(pair)
            if schedule == "free" or pair not in self.planted:
                faults.append(f"false alarm at points {pair}: {report.splitlines()[0]}")
        demanded = self._demanded(schedule, trace)
        faults += [f"missed the race between points {pair}" for pair in sorted(demanded - reported)]
        across = sum(trace.threads[a] != trace.threads[b] for a, b in self.safe)
        return Verdict(faults, across, len(demanded))
