"""Times the polar kernels against their targets, and a whole step of each polar model."""

import argparse
import json
import math
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from programs import ROOT, Programs, Settings

ITG = ROOT / "configs/itg.toml"
DIFFERENCES = {"scheme.advection": "finite-difference", "time.dt": 1}
DEVICES: dict[str, Settings] = {
    "gpu": {"runtime.gpus": 1, "runtime.cpus": 0},
    "cpu": {"runtime.gpus": 0},
}
# A kernel, its grid, its flops a point, and its target in passes by device.
KERNELS = [
    ("interpolation", (128, 72, 52, 201), 87, {"gpu": 2, "cpu": 2.5}),
    ("advection", (512, 512, 32, 16), 0, {"gpu": 4, "cpu": 5}),
    ("advection", (64, 128, 32, 16), 0, {}),
    ("differences", (128, 128, 64, 64), 66, {"gpu": 2, "cpu": 3}),
    ("differences", (128, 16, 32, 32), 66, {}),
]
STEPS: list[tuple[str, Path, tuple[int, ...], Settings]] = [
    ("guiding-centre", ROOT / "configs/diocotron.toml", (1024, 1024), {}),
    ("drift-kinetic", ITG, (128, 256, 32, 64), {}),
    ("drift-kinetic, differences", ITG, (128, 256, 32, 64), DIFFERENCES),
    ("gyrokinetic", ROOT / "configs/itg_gyrokinetic.toml", (64, 128, 32, 48), {}),
]


def polar_grid(points: tuple[int, ...]) -> dict[str, object]:
    axes = ("r", "theta", "z", "v")
    return {f"grid.{axis}.points": count for axis, count in zip(axes, points, strict=False)}


def time_kernels(programs: Programs, device: str) -> None:
    for kernel, points, flops, targets in KERNELS:
        settings = {**polar_grid(points), **DEVICES[device]}
        settings |= DIFFERENCES if kernel == "differences" else {}
        words = [f"{key}={value}" for key, value in settings.items()]
        command = [str(programs.binaries / "polar_kernels"), str(ITG), kernel, *words]
        times = json.loads(subprocess.check_output(command))
        seconds, count = times["tasks"], math.prod(points)
        passes = 2 * seconds / programs.limit(count)[device]
        line = f"{device} {kernel} {points}: {1e3 * seconds:.3g} ms, {passes:.2f} passes"
        line += f" (target {targets[device]})" if targets else ""
        line += f", {flops * count / seconds / 1e9:.0f} GFlop/s" if flops else ""
        if static := times.get("static"):
            line += f", {seconds / static:.2f} x the static loop"
            line += f" ({times['tasks_awaited'] / static:.2f} if each is awaited)"
        print(line, flush=True)


def time_steps(programs: Programs, device: str) -> None:
    """The profile is each codelet's share of the workers' busy time, in a second, traced run."""
    quiet = {"output.snapshot_every": 0, "output.moments_every": 0}
    for name, config, points, own in STEPS:
        settings = {**polar_grid(points), **DEVICES[device], **own, **quiet}
        run = programs.run(settings | {"time.steps": 40 if device == "gpu" else 6}, config=config)
        programs.run(settings | {"time.steps": 3, "trace.first_step": 2}, "--trace", config=config)
        busy: Counter[str] = Counter()
        for event in json.loads((programs.output / "trace.json").read_text())["traceEvents"]:
            if event["name"] in run.summary["tasks"]:
                busy[event["name"]] += event["dur"]
        shares = ", ".join(f"{it} {time / busy.total():.0%}" for it, time in busy.most_common(8))
        cost = 1e9 * run.seconds / run.summary["points"]
        print(f"{device} {name} {points}: {1e3 * run.seconds:.3g} ms, {cost:.3g} ns a point")
        print(f"    {shares}", flush=True)


def main() -> None:
    groups = {"kernels": time_kernels, "steps": time_steps}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("group", choices=groups)
    parser.add_argument("device", choices=DEVICES)
    parser.add_argument("--binaries", type=Path, default=ROOT / "build/bin")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        groups[arguments.group](Programs(arguments.binaries, Path(folder)), arguments.device)


if __name__ == "__main__":
    main()
