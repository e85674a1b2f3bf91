"""Times walls and uneven nodes against the periodic, uniform step, and the spline benchmark.

Use an idle machine. The exit status is 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from programs import HEADLINE, ROOT, Programs, Settings, grid
from steps import Report

DEVICES: dict[str, Settings] = {
    "cpu": {"runtime.gpus": 0, "time.steps": 12},
    "gpu": {"runtime.gpus": 1, "runtime.cpus": 0, "time.steps": 100},
}
# The background keeps the field, and so the kicks, near those of the periodic box.
WALLS = {"grid.x.boundary": "wall", "walls.background_charge": 1}
STRETCHED_X = {"grid.x.mapping": "s + 0.08*sin(2*pi*s)"}
VARIANTS: dict[str, Settings] = {
    "absorbing walls": WALLS,
    "reflecting walls": WALLS | {f"walls.{it}.particles": "reflecting" for it in ("left", "right")},
    "uneven vx": {"grid.vx.mapping": "sinh(4*s - 2)"},
    "uneven x": STRETCHED_X,
    "walls on uneven x": WALLS | STRETCHED_X,
}
LINE = ROOT / "configs/landau_k05.toml"


def compare(report: Report, device: str, points: tuple[int, ...], scheme: str) -> None:
    config = LINE if len(points) == 2 else HEADLINE
    plain = {**DEVICES[device], **grid(*points), "scheme.interpolation": scheme}
    variants = dict(list(VARIANTS.items())[: None if scheme.startswith("spline") else 2])
    timers = [report.timer({**plain, **it}, config=config) for it in [{}, *variants.values()]]
    base, *times = report.best(*timers)
    for name, seconds in zip(variants, times, strict=True):
        report.ratio(f"{device} {'x'.join(map(str, points))} {scheme}, {name}", seconds, base, 1.5)


def advection(report: Report, device: str) -> None:
    """Whole steps: each also kicks every line of 10,000 points, and solves the field."""
    plain = {**DEVICES[device], **grid(1000, 10_000), "time.steps": 100}
    for name, nodes in {"uniform": {}, "uneven": STRETCHED_X}.items():
        (seconds,) = report.best(report.timer({**plain, **nodes}, config=LINE))
        target = 0.1 if device == "gpu" else 0
        report.row(f"{device} 1000 x 10,000, 100 steps, {name}", 100 * seconds, "s", target)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=DEVICES)
    parser.add_argument("grids", nargs="*", default=["advection", "4096x4096", "128x128x128x128"])
    parser.add_argument("--scheme", default="spline3")
    parser.add_argument("--repeats", type=int, default=2)
    parser.add_argument("--binaries", type=Path, default=ROOT / "build/bin")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        report = Report(Programs(options.binaries, Path(folder) / "run"), options.repeats)
        for name in options.grids:
            if name == "advection":
                advection(report, options.device)
            else:
                compare(report, options.device, tuple(map(int, name.split("x"))), options.scheme)
    return 0 if report.all_met else 1


if __name__ == "__main__":
    sys.exit(main())
