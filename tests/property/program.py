"""The shape of a generated OpenMP program, and the seeded generator.

Every statement runs exactly once. Points, which make the memory accesses, stand at both ends of
each block and between its statements, and are numbered in source order.
"""
from __future__ import annotations

import random
from dataclasses import dataclass, field, replace

ALL_MEMORY = "omp_all_memory"
ADDRESSES = ("x", "y", "z")
PLAIN_KINDS = ("in", "in", "out", "inout")
SET_KINDS = ("inoutset", "mutexinoutset")
POINT_BUDGET = 60
MAX_DEPTH = 3


@dataclass(frozen=True)
class Dependence:
    kind: str
    address: str


@dataclass
class Block:
    """statements[i] lies between points[i] and points[i + 1]."""
    points: list[int]
    statements: list[Statement] = field(default_factory=list)


@dataclass
class Task:
    body: Block
    dependences: list[Dependence]
    clause: str  # "", "if(0)", "final(1)" or "untied"


@dataclass
class Taskwait:
    dependences: list[Dependence]


@dataclass
class Taskgroup:
    body: Block


@dataclass
class Taskloop:
    chunks: list[int]  # one point for each task
    nogroup: bool


@dataclass
class Phase:
    """What a team does between two barriers: a block per busy thread, or one single block."""
    blocks: list[Block]
    single: bool


@dataclass
class Parallel:
    """Threads from first_busy on take the blocks. The others only run tasks."""
    number: int
    first_busy: int
    phases: list[Phase] = field(default_factory=list)

    @property
    def least_threads(self) -> int:
        return self.first_busy + max(len(phase.blocks) for phase in self.phases)


Statement = Task | Taskwait | Taskgroup | Taskloop | Parallel


@dataclass
class Program:
    seed: int
    main: Block
    point_count: int
    regions: list[Parallel]
    solo: bool  # one busy thread and no nested region, so one thread can run every task
    untied: bool


@dataclass(frozen=True)
class Place:
    """How deep a statement is nested, and whether in a final or an untied task."""
    depth: int = 0
    final: bool = False
    untied: bool = False


class Generator:
    def __init__(self, seed: int, openmp_51: bool):
        self.random = random.Random(seed)
        self.openmp_51 = openmp_51  # which has omp_all_memory and inoutset
        self.set_kinds = SET_KINDS if openmp_51 else ("mutexinoutset",)
        self.solo = seed % 2 == 1
        self.untied = seed % 8 >= 6
        self.point_count = 0
        self.point_limit = 0
        self.regions: list[Parallel] = []
        # Dependence rules only meet in long rows of siblings that share few addresses and seldom
        # wait, so some programs are little else.
        self.flat = seed % 4 == 1
        self.max_depth = 0 if self.flat else MAX_DEPTH
        self.addresses = ADDRESSES[:self.random.randint(1, 2 if self.flat else len(ADDRESSES))]
        self.dependent_share = 1.0 if self.flat else self.random.choice([0.4, 0.9])
        self.task_weight = 40 if self.flat else self.random.choice([6, 16])

    def point(self) -> int:
        self.point_count += 1
        return self.point_count - 1

    def dependences(self, deferred: bool) -> list[Dependence]:
        if self.random.random() < 0.1 and self.openmp_51:
            return [Dependence(self.random.choice(["out", "inout"]), ALL_MEMORY)]
        # libomp 19 aborts on a set kind in a dependence that the encountering thread waits for.
        kinds = PLAIN_KINDS + self.set_kinds * 2 if deferred else PLAIN_KINDS
        return [Dependence(self.random.choice(kinds), self.random.choice(self.addresses))
                for _ in range(self.random.choice([1, 1, 1, 2]))]

    def block(self, length: int, place: Place) -> Block:
        block = Block([self.point()])
        while len(block.statements) < length and self.point_count < self.point_limit:
            block.statements.append(self.statement(place))
            block.points.append(self.point())
        return block

    def statement(self, place: Place) -> Statement:
        may_nest = place.depth < self.max_depth and not place.final
        # clang 19 emits invalid code for a taskgroup, a taskloop's too, inside an untied task.
        weights = {"task": self.task_weight, "taskwait": 1.5, "taskwait depend": 1.5,
                   "taskgroup": 1.5 * (may_nest and not place.untied),
                   "taskloop": 0.7 * (not place.final and not place.untied),
                   "parallel": 1.0 * (may_nest and not self.solo)}
        inner = replace(place, depth=place.depth + 1)
        match self.random.choices(list(weights), list(weights.values()))[0]:
            case "task":
                return self.task(inner)
            case "taskwait":
                return Taskwait([])
            case "taskwait depend":
                return Taskwait(self.dependences(deferred=False))
            case "taskgroup":
                return Taskgroup(self.block(self.random.randint(1, 3), inner))
            case "taskloop":
                chunks = [self.point() for _ in range(self.random.randint(2, 3))]
                return Taskloop(chunks, nogroup=self.random.random() < 0.5)
            case _:
                return self.parallel(inner)

    def task(self, place: Place) -> Task:
        clauses = [""] * 6 + ["if(0)", "if(0)", "final(1)"] + ["untied"] * (4 * self.untied)
        clause = "" if place.final else self.random.choice(clauses)
        dependent = self.random.random() < self.dependent_share
        dependences = self.dependences(not place.final and clause != "if(0)") if dependent else []
        lengths = [1, 2] if clause else [0, 0, 0, 0, 1, 2, 4]
        length = self.random.choice(lengths) if place.depth <= self.max_depth else 0
        inside = Place(place.depth, place.final or clause == "final(1)", clause == "untied")
        body = self.block(length, inside)
        # libomp frees the locks behind mutexinoutset when the parent ends, and may then hang.
        if any(each.kind == "mutexinoutset" for child in body.statements if isinstance(child, Task)
               for each in child.dependences):
            body.statements.append(Taskwait([]))
            body.points.append(self.point())
        return Task(body, dependences, clause)

    def parallel(self, place: Place) -> Parallel:
        region = Parallel(len(self.regions), self.random.choice([0, 0, 1]))
        self.regions.append(region)
        for _ in range(self.random.choice([1, 1, 2, 3])):
            single = not self.solo and self.random.random() < 0.3
            busy = 1 if self.solo or single else self.random.choice([1, 2, 2, 3])
            outer_length = POINT_BUDGET if self.flat else self.random.randint(8, 14) // busy
            length = self.random.randint(0, 2) if place.depth else outer_length
            region.phases.append(Phase([self.block(length, place) for _ in range(busy)], single))
        return region

    def main(self) -> Block:
        block = Block([self.point()])
        region_count = self.random.choice([1, 1, 2])
        for _ in range(region_count):
            self.point_limit = self.point_count + POINT_BUDGET // region_count
            block.statements.append(self.parallel(Place()))
            block.points.append(self.point())
        return block


def generate(seed: int, openmp_51: bool) -> Program:
    generator = Generator(seed, openmp_51)
    main = generator.main()
    return Program(seed, main, generator.point_count, generator.regions, generator.solo,
                   generator.untied)
