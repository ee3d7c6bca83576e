"""Turns samples into statistics and Markdown tables."""
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import geometric_mean, median

from catalog import CONSTRUCTS, SOLVERS
from measure import Sample, Samples

NATIVE = "native"
PEER = "peer"
NO_TOOL = "no tool"
MEAN_ROW = "geometric mean of the constructs"
MEANS = {MEAN_ROW: CONSTRUCTS, "geometric mean of the solvers": list(SOLVERS)}
MEMORY_FACTOR = 1.1
MEMORY_ALLOWANCE_MB = 16


@dataclass(frozen=True)
class Ratio:
    median: float
    least: float
    most: float

    @staticmethod
    def of(rounds: list[float]) -> "Ratio":
        return Ratio(median(rounds), min(rounds), max(rounds))

    def __str__(self) -> str:
        return f"{self.median:.2f} ({self.least:.2f}-{self.most:.2f})"


# A row's name to each contender's time over the base's, which is the peer unless another is named.
Ratios = dict[str, dict[str, Ratio]]


def seconds(samples: list[Sample]) -> float:
    return median(sample.seconds for sample in samples)


def megabytes(samples: list[Sample]) -> float:
    return median(sample.megabytes for sample in samples)


def round_ratios(samples: Samples, contender: str, base: str) -> list[float]:
    """Within a round, so that a machine that slows down for a while affects both sides."""
    return [own.seconds / other.seconds for own, other in zip(samples[contender], samples[base])]


def ratios_to_base(results: dict[str, Samples], base: str = PEER) -> Ratios:
    ratios = {row: {name: Ratio.of(round_ratios(samples, name, base))
                    for name in samples if name != base}
              for row, samples in results.items()}

    def mean(rows: list[str], name: str) -> Ratio:
        rounds = zip(*(round_ratios(results[row], name, base) for row in rows))
        means = [geometric_mean(each) for each in rounds]
        return Ratio(geometric_mean(ratios[row][name].median for row in rows),
                     min(means), max(means))

    for title, rows in MEANS.items():
        if results.keys() >= set(rows):
            ratios[title] = {name: mean(rows, name) for name in ratios[rows[0]]}
    return ratios


def markdown(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def line(cells: Sequence[str]) -> str:
        texts = (" ".join(cell.replace("|", "\\|").split()) for cell in cells)
        return f"| {' | '.join(texts)} |"

    return "\n".join(map(line, [header, ["---", *["---:"] * (len(header) - 1)], *rows]))


def time_table(results: dict[str, Samples], contenders: list[str], base: str = PEER) -> str:
    others = [name for name in contenders if name != base]
    return markdown(["workload", f"{base}, s", *others], [
        [row, f"{seconds(results[row][base]):.2f}" if row in results else "",
         *(str(ratios.get(name, "")) for name in others)]
        for row, ratios in ratios_to_base(results, base).items()])


def memory_table(results: dict[str, Samples], contenders: list[str]) -> str:
    return markdown(["workload", *contenders], [
        [row, *(f"{megabytes(samples[name]):.0f}" if name in samples else ""
                for name in contenders)]
        for row, samples in results.items()])


def growth_table(programs: list[dict[str, Samples]], contender: str) -> str:
    """Each of the programs comes with its samples at each size, the smallest first."""
    rows = []
    for sizes in programs:
        smallest = next(iter(sizes.values()))
        for row, samples in sizes.items():
            limit = megabytes(samples[NO_TOOL]) * MEMORY_FACTOR + MEMORY_ALLOWANCE_MB
            both = (NO_TOOL, contender)
            rows.append([
                row, *(f"{megabytes(samples[name]):.0f}" for name in both),
                "yes" if megabytes(samples[contender]) <= limit else "NO",
                *(f"{seconds(samples[name]):.2f}" for name in both),
                *("" if samples is smallest
                  else f"{seconds(samples[name]) / seconds(smallest[name]):.1f}" for name in both)])
    return markdown(["program and size", f"{NO_TOOL}, MB", f"{contender}, MB",
                     f"within {MEMORY_FACTOR - 1:.0%} plus {MEMORY_ALLOWANCE_MB} MB",
                     f"{NO_TOOL}, s", f"{contender}, s",
                     f"{NO_TOOL}, time growth", f"{contender}, time growth"], rows)
