"""Times the gyrokinetic slab: its bracket against bare FFTs, whole steps, and the pipeline.

python3 perf/slab.py [bracket] [steps] [pipeline] [--small]
"""

import argparse
import os
import subprocess
import tempfile
from pathlib import Path

from programs import ROOT, Programs

CASE = ROOT / "perf/slab_256.toml"
AXES = ("x", "y", "z", "v", "mu")
LARGE = (256, 128, 32, 32, 8)
MIDDLE = (128, 64, 16, 32, 8)
UNEVEN = (100, 60, 12, 24, 6)
SMALL = (32, 32, 16, 16, 8)
RANKS = 4

Size = tuple[int, ...]


def grid(size: Size) -> dict[str, object]:
    return {f"grid.{axis}.points": count for axis, count in zip(AXES, size, strict=True)}


def label(size: Size) -> str:
    return " x ".join(map(str, size))


def bracket(programs: Programs, devices: list[str], sizes: list[Size]) -> None:
    """The target is a ratio of at most 1.5."""
    for device in devices:
        for size in sizes:
            print(f"{device}, {label(size)}:", flush=True)
            subprocess.run([programs.binaries / "bracket", device, *map(str, size)], check=True)


def steps(programs: Programs, devices: list[str], sizes: list[Size]) -> None:
    for device in devices:
        for size in sizes:
            count = (10 if device == "gpu" else 2) * (1 if size == LARGE else 20)
            settings = grid(size) | {"runtime.gpus": int(device == "gpu"), "time.steps": count}
            run = programs.run(settings, config=CASE)
            print(f"{device}, {label(size)}: {1e3 * run.seconds:.4g} ms a step", flush=True)


def pipeline(programs: Programs, size: Size) -> None:
    """Each rank leaves one core to MPI. The aim is to hide 80% of the time in flight."""
    workers = max(len(os.sched_getaffinity(0)) // RANKS - 1, 1)
    case = grid(size) | {"runtime.gpus": 0, "runtime.cpus": workers, "time.steps": 10}
    ways = {
        "barriers": {"runtime.exchange": "transpose", "granularity.pipeline": "false"},
        "pipeline": {"runtime.exchange": "transpose"},
        "halo": {"runtime.exchange": "halo"},
    }
    seconds = {}
    for name, settings in ways.items():
        seconds[name] = programs.run(case | settings, "--trace", config=CASE, ranks=RANKS).seconds
        print(
            f"{RANKS} ranks of {workers} workers, {label(size)}, {name}: "
            f"{1e3 * seconds[name]:.4g} ms a step, {seconds['barriers'] / seconds[name]:.2f} times "
            f"as fast as with barriers, {programs.hidden_share()} of the transfers hidden",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=["bracket", "steps", "pipeline"])
    parser.add_argument("--devices", nargs="+", default=["gpu", "cpu"], choices=["gpu", "cpu"])
    parser.add_argument("--small", action="store_true", help="leave out the largest grid")
    parser.add_argument("--binaries", type=Path, default=ROOT / "build/bin")
    options = parser.parse_args()
    sizes: list[Size] = [SMALL, UNEVEN] if options.small else [SMALL, UNEVEN, LARGE]
    with tempfile.TemporaryDirectory() as folder:
        programs = Programs(options.binaries, Path(folder) / "out")
        if "bracket" in options.parts:
            bracket(programs, options.devices, sizes)
        if "steps" in options.parts:
            steps(programs, options.devices, sizes)
        if "pipeline" in options.parts:
            pipeline(programs, MIDDLE)


if __name__ == "__main__":
    main()
