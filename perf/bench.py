"""Prints measured figures beside their targets."""

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from programs import HEADLINE, Programs, Settings

Timer = Callable[[], float]

CORES = len(os.sched_getaffinity(0))
DEVICES: dict[str, dict[str, object]] = {
    "cpu": {"runtime.gpus": 0},
    "gpu": {"runtime.gpus": 1, "runtime.cpus": 0},
}
SCHEMES: dict[str, dict[str, object]] = {
    name: {"scheme.interpolation": name} for name in ("lagrange5", "spline3")
}


def label(points: tuple[int, ...]) -> str:
    return "x".join(map(str, points))


@dataclass
class Bench(Programs):
    repeats: int = 1
    seed: int = 0
    all_met: bool = True

    def best(self, *rivals: Timer) -> list[float]:
        """The least time of each, taken in turns."""
        rounds = [[rival() for rival in rivals] for _ in range(self.repeats)]
        return [min(times) for times in zip(*rounds, strict=True)]

    def timer(
        self, settings: Settings, *options: str, config: Path = HEADLINE, ranks: int = 1
    ) -> Timer:
        return lambda: self.run(settings, *options, config=config, ranks=ranks).seconds

    def row(self, name: str, value: float, unit: str, target: float = 0, note: str = "") -> None:
        verdict = f"{'meets' if value <= target else 'MISSES'} {target:.3g}" if target else ""
        self.all_met &= not target or value <= target
        print(f"{name:<56} {value:9.4g} {unit:<7} {verdict:<12} {note}".rstrip(), flush=True)

    def ratio(self, name: str, seconds: float, base: float, target: float = 0) -> None:
        note = f"{1e3 * seconds:.4g} ms against {1e3 * base:.4g}"
        self.row(name, seconds / base, "x", target, note)
