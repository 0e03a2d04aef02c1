"""Interleaved timing, and the wording of figures."""

import statistics
import time
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

Figures = list[tuple[str, str]]


def timed(work: Callable[[], object]) -> float:
    """Milliseconds."""
    began = time.perf_counter()
    work()
    return (time.perf_counter() - began) * 1000


def interleaved(contenders: Mapping[str, Callable[[], object]], rounds: int) -> dict[str, list[float]]:
    """Each runs once a round, so that a change in the machine's load falls on all alike. A first round warms up."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(rounds + 1):
        for name, work in contenders.items():
            times[name].append(timed(work))
    return {name: each[1:] for name, each in times.items()}


def spread(times: Sequence[float]) -> str:
    p99 = statistics.quantiles(times, n=100, method="inclusive")[98]
    return f"median {statistics.median(times):.2f} ms, p99 {p99:.2f} ms (n={len(times)})"


def ratio(times: Sequence[float], base: Sequence[float]) -> float:
    return statistics.median(times) / statistics.median(base)


def paired_ratio(times: Sequence[float], base: Sequence[float]) -> float:
    """For rounds so long that the machine's speed changes between them: each is set against its own round's base."""
    return statistics.median(each / other for each, other in zip(times, base, strict=True))


def against(value: float, most: float | None = None, least: float | None = None, unit: str = "x") -> str:
    """A figure beside its target."""
    holds = (most is None or value <= most) and (least is None or value >= least)
    target = f"{most:g} or less" if most is not None else f"{least:g} or more"
    return f"{value:.2f}{unit} (target {target}: {'holds' if holds else 'MISSED'})"


def megabytes(folder: Path, pattern: str = "**/*") -> float:
    return sum(path.stat().st_size for path in folder.glob(pattern) if path.is_file()) / 1e6
