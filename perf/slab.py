"""The gyrokinetic slab: its bracket against bare FFTs, whole steps, and the pipeline."""

import subprocess

from bench import CORES, DEVICES, Bench, label
from programs import ROOT, named_grid

CASE = ROOT / "perf/slab_256.toml"
LARGE = (256, 128, 32, 32, 8)
MIDDLE = (128, 64, 16, 32, 8)
UNEVEN = (100, 60, 12, 24, 6)
SMALL = (32, 32, 16, 16, 8)
RANKS = 4


def slab_grid(points: tuple[int, ...]) -> dict[str, object]:
    return named_grid(("x", "y", "z", "v", "mu"), points)


def bracket(bench: Bench, device: str) -> None:
    for points in (SMALL, UNEVEN, LARGE):
        print(f"{device}, {label(points)}:", flush=True)
        subprocess.run([bench.binaries / "bracket", device, *map(str, points)], check=True)


def slab_steps(bench: Bench, device: str) -> None:
    for points in (SMALL, LARGE):
        steps = (10 if device == "gpu" else 2) * (1 if points == LARGE else 20)
        run = bench.run(slab_grid(points) | DEVICES[device] | {"time.steps": steps}, config=CASE)
        bench.row(f"{device}, slab, {label(points)}", 1e3 * run.seconds, "ms")


def pipeline(bench: Bench) -> None:
    """Each rank leaves one core to MPI. The aim is to hide 80% of the time in flight."""
    workers = max(CORES // RANKS - 1, 1)
    case = slab_grid(MIDDLE) | DEVICES["cpu"] | {"runtime.cpus": workers, "time.steps": 4}
    ways: dict[str, dict[str, object]] = {
        "barriers": {"runtime.exchange": "transpose", "granularity.pipeline": "false"},
        "pipeline": {"runtime.exchange": "transpose"},
        "halo": {"runtime.exchange": "halo"},
    }
    seconds = {}
    for name, settings in ways.items():
        seconds[name] = bench.run(case | settings, "--trace", config=CASE, ranks=RANKS).seconds
        gain = seconds["barriers"] / seconds[name]
        note = f"{gain:.2f} times as fast as with barriers, {bench.hidden_share()} hidden"
        title = f"{RANKS} ranks of {workers} workers, {label(MIDDLE)}, {name}"
        bench.row(title, 1e3 * seconds[name], "ms", note=note)
