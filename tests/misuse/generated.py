"""Seeded property test: a random correct program gives no finding, and with one planted fault it
gives that fault's kind. One binary holds all the programs, and its arguments choose one."""
import argparse
import os
import random
import shlex
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

DEPTH = 2
PRELUDE = """#include "schedule.h"
#include <stdlib.h>
#define P(...) _Pragma(#__VA_ARGS__)
#define APART __attribute__((noinline)) static void
#define ME omp_get_thread_num()
static int fault, threads, turn, sum, items[3];
static omp_lock_t locks[4], gate, gated[2], spare[2];
static omp_nest_lock_t nested;
APART work(void) { __asm__ volatile(""); }
APART meet(void) { P(omp barrier) work(); }
APART share(int n) {
  P(omp for schedule(monotonic: dynamic) nowait) for (int i = 0; i < n; i++) work();
}
APART enter(void) { P(omp critical(leaf)) work(); }
APART take(omp_lock_t *first, omp_lock_t *second) {
  omp_set_lock(first); omp_set_lock(second); omp_unset_lock(first); omp_unset_lock(second);
}
APART take_gated(int first) {
  omp_set_lock(&gate); take(&gated[first], &gated[1 - first]); omp_unset_lock(&gate);
}
APART try_both(omp_lock_t *first, omp_lock_t *second) {
  omp_set_lock(first);
  if (omp_test_lock(second)) omp_unset_lock(second);
  omp_unset_lock(first);
}
APART nest(int depth) {
  omp_set_nest_lock(&nested); depth ? nest(depth - 1) : work(); omp_unset_nest_lock(&nested);
}
APART own_lock(void) {
  omp_lock_t own; omp_init_lock(&own); take(&own, &gate); omp_destroy_lock(&own);
}
"""

# What the whole team runs, the kind that must be found, and the kinds that may follow from it.
FAULTS = [
    ("if (ME == 0) meet();", "deadlock", {"team-mismatch"}),
    ("if (ME == 1) { P(omp critical(leaf)) enter(); }", "deadlock", set()),
    ("share(4 + (ME == 1));", "team-mismatch", {"deadlock"}),
    ("P(omp critical(outer)) share(2);", "illegal-nesting", {"deadlock"}),
    ("P(omp for schedule(dynamic)) for (int i = 0; i < 1; i++) meet();", "illegal-nesting",
     {"deadlock"}),
    ("if (ME == 1) omp_unset_lock(&spare[0]);", "lock-misuse", set()),
    ("if (ME < 2) { await(&turn, ME); take(&spare[ME], &spare[1 - ME]); post(&turn); }",
     "lock-order", set()),
]


class Program:
    def __init__(self, seed):
        self.seed, self.random = seed, random.Random(seed)
        self.order = [0, 1, 2, 3]  # of the locks, until the outermost team's next barrier
        self.fault, self.kind, self.sequels = FAULTS[seed % len(FAULTS)]
        self.functions = []

    def pick(self, *choices):
        choice = self.random.choice(choices)
        return choice() if callable(choice) else choice

    def apart(self, body):
        name = f"part_{self.seed}_{len(self.functions)}"
        self.functions.append(f"APART {name}(void) {{\n{body}\n}}\n")
        return f"{name}();"

    def locking(self):
        first, second = (self.order[i] for i in sorted(self.random.sample(range(4), 2)))
        return self.pick(f"take(&locks[{first}], &locks[{second}]);",
                         f"try_both(&locks[{second}], &locks[{first}]);",
                         "take_gated(ME % 2);", "nest(2);", "own_lock();", "enter();", "work();")

    def tasks(self, depth):
        def task():
            clause = self.pick("", "", "untied", "if(0)", "final(1)", "depend(inout: items[0])",
                               "depend(in: items[0]) depend(out: items[1])")
            return f"P(omp task {clause})\n{{ {self.alone(depth - 1)} }}\n"
        return self.pick(lambda: task() + task(), lambda: f"{task()} P(omp taskwait)\n",
                         lambda: f"P(omp taskgroup)\n{{ {task()} }}",
                         lambda: "P(omp taskloop num_tasks(3))\nfor (int k = 0; k < 6; k++) "
                         + self.locking())

    def alone(self, depth):
        """What any task may run."""
        if depth <= 0:
            return self.locking()
        return self.pick(self.locking, self.locking, lambda: self.tasks(depth),
                         lambda: self.apart(self.tasks(depth)),
                         lambda: self.apart("P(omp parallel num_threads(2))\n"
                                            f"{{ {self.together(depth - 1)} }}"))

    def together(self, depth):
        """What every thread of a team must run."""
        def body():
            return f"{{ {self.alone(depth)} }}\n"
        nowait = self.pick("", "nowait")
        schedule = "schedule(" + self.pick("static", "static, 1", "dynamic", "guided") + ")"
        loop = f"\nfor (int i = 0; i < threads * {self.pick(0, 1, 3)} + {self.pick(0, 1)}; i++)"
        return "{ " + self.pick(
            body, "meet();", "share(5);", "if (ME % 2) meet(); else { work(); meet(); }",
            lambda: f"P(omp for {schedule} {nowait}){loop} {body()}",
            lambda: f"P(omp for {schedule} reduction(+: sum)){loop} sum += i;"
            if depth == DEPTH else "",  # inner teams would race for the variable
            lambda: f"P(omp for ordered {schedule} {nowait}){loop}"
                    f"{{ P(omp ordered)\n{self.locking()} }}",
            # libomp crashes on gcc's code if this loop is empty, or its team is of one.
            "P(omp for ordered(1) schedule(static, 1))\nfor (int i = 0; i < 5; i++)"
                    "{ P(omp ordered depend(sink: i - 1))\nwork(); P(omp ordered depend(source))\n}"
            if depth == DEPTH else "",
            lambda: f"P(omp sections {nowait})\n{{ P(omp section)\n{body()}"
                    f" P(omp section)\n{body()} }}",
            lambda: f"P(omp single {nowait})\n{body()}",
            "int copy; P(omp single copyprivate(copy))\ncopy = 1;",
            lambda: f"P(omp master)\n{body()}") + " }\n"

    def source(self):
        stretches = []
        for _ in range(4):
            self.random.shuffle(self.order)
            stretches.append("".join(self.together(DEPTH) for _ in range(3)) + "meet();\n")
        stretches.insert(self.random.randrange(5), f"if (fault) {{ {self.fault} }} meet();\n")
        main = f"APART program_{self.seed}(void) {{\nP(omp parallel num_threads(threads))\n"
        return "".join(self.functions) + main + "{\n" + "".join(stretches) + "}\n}\n"


def whole_source(programs):
    calls = "".join(f"  if (seed < 0 || seed == {p.seed}) program_{p.seed}();\n" for p in programs)
    return PRELUDE + "".join(program.source() for program in programs) + """
int main(int argc, char **argv) {
  int seed = atoi(argv[1]);
  threads = atoi(argv[2]), fault = seed >= 0;
  omp_lock_t *all[] = {locks, locks + 1, locks + 2, locks + 3, &gate, gated, gated + 1,
                       spare, spare + 1};
  for (int i = 0; i < 9; i++) omp_init_lock(all[i]);
  omp_init_nest_lock(&nested);
""" + calls + "}\n"


def run(binary, library, seed, threads, options="", levels=1):
    """Returns the exit status, the kinds found, and whether a team was checked."""
    with tempfile.TemporaryDirectory() as folder:
        environment = {**os.environ, "OMP_TOOL_LIBRARIES": library, "ARCHER_RECORD_DIR": folder,
                       "ARCHER_OPTIONS": options, "OMP_MAX_ACTIVE_LEVELS": str(levels),
                       "TSAN_OPTIONS": "atexit_sleep_ms=0 report_bugs=0"}
        status = subprocess.run([binary, str(seed), str(threads)], env=environment,
                                timeout=100).returncode
        lines = [line.split() for path in Path(folder).glob("*.record")
                 for line in path.read_text().splitlines()]
    return (status, {words[1] for words in lines if words[0] == "finding"},
            any(words[0] == "region" and int(words[4]) > 1 for words in lines))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--compile", required=True, help="the compiler and its flags")
    parser.add_argument("--library", required=True)
    parser.add_argument("--seeds", nargs=2, type=int, required=True, metavar=("FIRST", "COUNT"))
    parser.add_argument("--keep", type=Path, help="write the source here too")
    args = parser.parse_args()
    programs = [Program(seed) for seed in range(args.seeds[0], sum(args.seeds))]
    faults = []
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(8) as pool:
        source, binary = args.keep or Path(folder, "generated.c"), f"{folder}/generated"
        source.write_text(whole_source(programs))
        inputs = Path(__file__).resolve().parent.parent / "Inputs"
        subprocess.run([*shlex.split(args.compile), "-O0", f"-I{inputs}", source, "-o", binary],
                       check=True)
        ways = [(2, "", 1), (3, "", 2), (6, "", 1), (3, "tasking=1 steer=1", 1)]
        results = pool.map(lambda way: run(binary, args.library, -1, *way), ways)
        for way, result in zip(ways, results):
            if result != (0, set(), True):
                faults.append(f"correct programs, run as {way}: {result}")
        results = pool.map(lambda p: run(binary, args.library, p.seed, 2 + p.seed % 3), programs)
        for program, (_, kinds, _) in zip(programs, results):
            if program.kind not in kinds or kinds - {program.kind} - program.sequels:
                faults.append(f"seed {program.seed}: planted {program.kind}, found {kinds}")
    print("\n".join(faults) or f"{len(programs)} programs are right")
    return bool(faults)


if __name__ == "__main__":
    sys.exit(main())
