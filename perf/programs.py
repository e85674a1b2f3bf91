"""Runs the programs under test, and reads what they measured."""

import json
import os
import re
import subprocess
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parents[1]
CONFIGS = ROOT / "configs"
HEADLINE = ROOT / "perf/landau_128.toml"
# By the number of axes.
LANDAU = {2: CONFIGS / "landau_k05.toml", 4: HEADLINE, 6: CONFIGS / "landau_3d3v.toml"}

Settings = Mapping[str, object]


def set_options(settings: Settings) -> list[str]:
    return [word for key, value in settings.items() for word in ("--set", f"{key}={value}")]


def named_grid(axes: Sequence[str], points: Sequence[int]) -> dict[str, object]:
    return {f"grid.{name}.points": count for name, count in zip(axes, points, strict=True)}


def grid(*points: int) -> dict[str, object]:
    """The space axes first, then as many velocity axes."""
    space = ["x", "y", "z"][: len(points) // 2]
    return named_grid([*space, *(f"v{axis}" for axis in space)], points)


@dataclass
class Run:
    summary: dict[str, Any]
    peak_bytes: int
    wall_seconds: float

    @property
    def seconds(self) -> float:
        return float(self.summary["seconds_per_step"])

    def sweeps(self, device: str) -> int:
        tasks = self.summary["tasks"]
        return sum(counts[device] for name, counts in tasks.items() if name.startswith("sweep"))


@dataclass
class Programs:
    binaries: Path
    output: Path

    def run(
        self,
        settings: Settings,
        *options: str,
        config: Path = HEADLINE,
        ranks: int = 1,
        launcher: Sequence[str] = (),
    ) -> Run:
        if ranks > 1:
            launcher = ["mpirun", "-n", str(ranks)]
        words = ["run", str(config), "--output", str(self.output), *options]
        words += [] if "--resume" in options else ["--overwrite"]
        command = [*launcher, str(self.binaries / "vlasta"), *words, *set_options(settings)]
        start = time.perf_counter()
        with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
            _, status, usage = os.wait4(process.pid, 0)
        if status != 0:
            raise RuntimeError(f"failed: {' '.join(command)}")
        seconds = time.perf_counter() - start
        summary = json.loads((self.output / "summary.json").read_text())
        return Run(summary, 1024 * usage.ru_maxrss, seconds)

    def ask(self, program: str, *words: object) -> str:
        command = [self.binaries / program, *words]
        return subprocess.check_output(list(map(str, command)), text=True)

    def measure(self, program: str, *words: object, settings: Settings) -> dict[str, Any]:
        """What one of the benchmark programs prints."""
        pairs = [f"{key}={value}" for key, value in settings.items()]
        return dict(json.loads(self.ask(program, *words, *pairs)))

    def limit(self, points: int) -> dict[str, float]:
        """The seconds of two passes over as many values, by device; 0 where there is none."""
        return self.measure("limit", points, settings={})

    def static_loop(self, settings: Settings) -> dict[str, Any]:
        return self.measure("static_loop", HEADLINE, settings=settings)

    def command_seconds(self, *words: object) -> float:
        start = time.perf_counter()
        self.ask("vlasta", *words)
        return time.perf_counter() - start

    def has_gpu(self) -> bool:
        return "GPU 0" in self.ask("vlasta", "info")

    def policies(self) -> list[str]:
        return self.ask("vlasta", "info").split("Policies:")[1].replace(",", " ").split()

    def hidden_share(self) -> str:
        """Of the messages of the last run, which was traced."""
        report = self.ask("vlasta", "trace", self.output)
        return str(re.findall(r"^\s+ranks .* (\S+%)$", report, re.MULTILINE)[0])

    def traced_seconds(self, codelet: str) -> float:
        """The median time of a task in the last run, which was traced."""
        events = json.loads((self.output / "trace.json").read_text())["traceEvents"]
        times = sorted(event["dur"] for event in events if event["name"] == codelet)
        return float(times[len(times) // 2]) / 1e6
