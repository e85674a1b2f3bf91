"""Compares `vlasta tune`, started from a bad tiling, and "auto" with an exhaustive search.

Every time is `seconds_per_step` of a whole `vlasta run`. Use an idle machine. The exit status is 1
if a target is missed.
"""

import argparse
import itertools
import json
import statistics
import subprocess
import sys
import tempfile
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from programs import ROOT, Settings, set_options

GRIDS: dict[str, tuple[str, dict[str, int]]] = {
    "1D1V": ("landau_k05.toml", {"x": 2048, "vx": 2048}),
    "2D2V": ("landau_2d2v.toml", {"x": 32, "y": 32, "vx": 64, "vy": 64}),
    "3D3V": ("landau_3d3v.toml", {"x": 8, "y": 8, "z": 8, "vx": 20, "vy": 20, "vz": 20}),
}
BAD_TILING = {"granularity.space_blocks": 128, "granularity.velocity_blocks": 128}
TARGETS = {"tuner": 1.10, "auto": 1.15}
LEADERS = 5


def describe(settings: Settings) -> str:
    return " ".join(f"{key}={value}" for key, value in settings.items()) or "the defaults"


@dataclass
class Case:
    program: Path
    config: Path
    grid: Settings
    folder: Path

    def call(self, command: str, settings: Settings, *options: object) -> None:
        words = [self.program, command, self.config, *options]
        sets = set_options({**self.grid, **settings})
        subprocess.run([*map(str, words), *sets], check=True, stdout=subprocess.DEVNULL)

    def time(self, settings: Settings, steps: int) -> float:
        output = self.folder / "run"
        self.call("run", {**settings, "time.steps": steps}, "--output", output, "--overwrite")
        return float(json.loads((output / "summary.json").read_text())["seconds_per_step"])

    def time_in_turns(self, rivals: Sequence[Settings], steps: int, rounds: int) -> list[float]:
        times = [[self.time(settings, steps) for settings in rivals] for _ in range(rounds)]
        return [statistics.median(column) for column in zip(*times, strict=True)]

    def tune(self, budget: float) -> Settings:
        file = self.folder / "tuned.toml"
        self.call("tune", BAD_TILING, "--write", file, "--budget", budget)
        tuned = tomllib.loads(file.read_text())
        return {
            f"{table}.{key}": json.dumps(value).strip('"')
            for table in ("granularity", "runtime", "kernels")
            for key, value in tuned[table].items()
            if value != "auto" and value is not True
        }

    def exhaust(self, candidates: Sequence[Settings], steps: int, rounds: int) -> Settings:
        """The leaders are timed again, or the luckiest would win."""
        leaders = sorted(candidates, key=lambda settings: self.time(settings, steps))[:LEADERS]
        times = self.time_in_turns(leaders, steps, rounds)
        return leaders[times.index(min(times))]


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    add = parser.add_argument
    add("--vlasta", type=Path, default=ROOT / "build/bin/vlasta", help="the program")
    add("--grids", nargs="+", choices=GRIDS, default=list(GRIDS), help="the grids")
    add("--budget", type=float, default=60, help="the tuner's seconds on each grid")
    add("--seconds", type=float, default=0.25, help="stepping in each run of the search")
    add("--rounds", type=int, default=7, help="runs of each winner, 4 times as long")
    add("--blocks", nargs="+", default=[1, 2, 4, 8, 16, 32], help="counts of either kind")
    add("--schedulers", nargs="+", default=["auto", "eager"], help="policies")
    add("--shapes", nargs="+", default=[16, 64], help="values of --shape-key")
    add("--shape-key", default="cpu_panel", help="a key of [kernels]")
    return parser.parse_args()


def main() -> bool:
    arguments = parse_arguments()
    axes = {
        "granularity.space_blocks": arguments.blocks,
        "granularity.velocity_blocks": arguments.blocks,
        "runtime.scheduler": arguments.schedulers,
        f"kernels.{arguments.shape_key}": arguments.shapes,
    }
    candidates = [dict(zip(axes, each, strict=True)) for each in itertools.product(*axes.values())]
    print(f"Exhaustive search: {len(candidates)} candidates, {describe(axes)}")
    print(f"The tuner starts from {describe(BAD_TILING)}, with {arguments.budget:g} s")

    all_met = True
    for name in arguments.grids:
        config, points = GRIDS[name]
        print(f"\n{name}, {' x '.join(map(str, points.values()))}", flush=True)
        with tempfile.TemporaryDirectory() as folder:
            grid = {f"grid.{axis}.points": count for axis, count in points.items()}
            case = Case(arguments.vlasta, ROOT / "configs" / config, grid, Path(folder))
            steps = max(4, round(arguments.seconds / case.time({}, 20)))
            winners: dict[str, Settings] = {
                "exhaustive": case.exhaust(candidates, steps, arguments.rounds),
                "tuner": case.tune(arguments.budget),
                "auto": {},
            }
            times = case.time_in_turns(list(winners.values()), 4 * steps, arguments.rounds)
        for (who, settings), seconds in zip(winners.items(), times, strict=True):
            ratio = seconds / times[0]
            verdict = ""
            if target := TARGETS.get(who):
                verdict = f"{'meets' if ratio <= target else 'MISSES'} {target:.2f}"
                all_met &= ratio <= target
            print(
                f"  {who:<10} {1e3 * seconds:8.3f} ms  {ratio:5.3f}  {verdict:<11}  "
                + describe(settings)
            )
    return all_met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
