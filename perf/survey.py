"""Times every model, feature and command through the `vlasta` program, to find the slowest.

A row of steps gives the cost a point, and its ratio to the memory limit: two passes over 128^4
values, for each of them.
"""

import math
import os
import random
import time
from collections.abc import Iterator
from pathlib import Path

from bench import DEVICES, SCHEMES, Bench, label
from electromagnetic import FIELD, IONS, MAXWELL
from flux_tube import AS_GX, AXES, TURBULENCE, substeps
from parts import COLLISIONS, FLOAT32, GENERAL_AXES, SOURCE_AND_SINK
from polar import MAPPED_DISC, MODELS, QUIET, TORUS, polar_grid
from programs import HEADLINE, LANDAU, Run, Settings, grid, named_grid, set_options
from random_grids import Points, large_grids, shaped, tiny_grids
from slab import CASE, MIDDLE, slab_grid

USUAL = (128, 128, 128, 128)
MEDIUM = (72, 72, 72, 72)
SHEARED = "exp(-((vx - 0.1*sin(x/2))^2 + vy^2)/2)/(2*pi)*(1 + 0.05*cos(y/2))"
GENERAL_START = {"species.electrons.distribution": SHEARED}
ION = '{charge = 0.5, mass = 4, density = "1", velocity = "exp(-2*(vx^2 + vy^2))*2/pi"}'
OTHER_SCHEMES = ("spline5", "lagrange3", "lagrange7", "lagrange9", "hermite5")
FEATURES: dict[str, Settings] = {
    **SCHEMES,
    **{name: {"scheme.interpolation": name} for name in OTHER_SCHEMES},
    **{name: {"scheme.splitting": name} for name in ("strang-xvx", "order4", "order6")},
    **{f"{name}, unfused": it | {"granularity.fuse": "false"} for name, it in SCHEMES.items()},
    "three species": {"species.first": ION, "species.second": ION},
    "float32": FLOAT32,
    **GENERAL_AXES,
    **COLLISIONS,
    "an external B": FIELD,
    "Maxwell": MAXWELL,
    "Boltzmann electrons": IONS,
    "a drive": {"drive.ex": "0.01*sin(x/2 - t)"},
    "a source and a sink": SOURCE_AND_SINK,
    "pca": {"pca.every": 10, "pca.components": 16},
}


class Survey:
    def __init__(self, bench: Bench, device: str) -> None:
        self.bench = bench
        self.device = device
        self.limit = bench.limit(math.prod(USUAL))[device] / math.prod(USUAL)

    def run(self, config: Path, points: Points, settings: Settings, *options: str) -> Run:
        """For 20 steps, or more where they are short."""
        work = 4e9 if self.device == "gpu" else 5e8
        steps = min(max(round(work / math.prod(points)), 20), 1000)
        case = {**DEVICES[self.device], "time.steps": steps, **settings}
        return self.bench.run(case, *options, config=config)

    def landau(self, points: Points, settings: Settings, *options: str) -> Run:
        """As strongly perturbed as the headline case, so that its kicks cross cells."""
        wave = {} if len(points) == 4 else {"constants.amplitude": 0.05}
        # A random axis may be too short to resolve a Maxwellian.
        coarse = {"checks.allow": '["velocity_resolution"]'}
        case = {**grid(*points), **wave, **coarse, **settings}
        return self.run(LANDAU[len(points)], points, case, *options)

    def report(self, name: str, run: Run, base: float = 0, target: float = 0) -> float:
        """Returns the cost a point. The target is for its ratio to `base`."""
        cost = run.seconds / int(run.summary["points"])
        note = f"{cost / self.limit:.2f} x the limit"
        note += f", {cost / base:.2f} x 128^4" if base else ""
        self.bench.row(f"{self.device}, {name}", 1e12 * cost, "ps", 1e12 * base * target, note)
        return cost


def shapes(bench: Bench, device: str) -> None:
    case = Survey(bench, device)
    for name, scheme in SCHEMES.items():
        base = case.report(f"{label(USUAL)}, {name}", case.landau(USUAL, scheme))
        for points in large_grids(bench.seed):
            target = 2.25 if len(points) == 6 else 1.5
            case.report(f"{label(points)}, {name}", case.landau(points, scheme), base, target)
        for points in tiny_grids(bench.seed):
            case.report(f"{label(points)}, {name}", case.landau(points, scheme), base)


def features(bench: Bench, device: str) -> None:
    case = Survey(bench, device)
    points = shaped(random.Random(bench.seed), 5e7, [1] * 4)
    for name, settings in FEATURES.items():
        case.report(f"{label(points)}, {name}", case.landau(points, settings))


def models(bench: Bench, device: str) -> None:
    """Each near its usual grid, and on one of a tenth of the points. The flux tube's time is that
    of a substep."""
    case = Survey(bench, device)
    draw = random.Random(bench.seed)
    short = {"time.steps": 20 if device == "gpu" else 4}

    def near(usual: Points, scaled_axes: int = 2) -> Iterator[Points]:
        for share in (0.1, 1):
            scales = [share ** (1 / scaled_axes)] * scaled_axes + [1] * (len(usual) - scaled_axes)
            sizes = zip(usual, scales, strict=True)
            yield tuple(round(count * scale * draw.uniform(0.75, 1)) for count, scale in sizes)

    for name, config, usual, own in [*MODELS, MAPPED_DISC, TORUS]:
        for r, theta, *others in near(usual):
            # On a disc, each ray needs its opposite.
            points = (r, theta + theta % 2 * (name == MAPPED_DISC[0]), *others)
            settings = {**polar_grid(points), **own, **QUIET, **short}
            case.report(f"{label(points)}, {name}", case.run(config, points, settings))
    for points in near(MIDDLE):
        case.report(f"{label(points)}, slab", case.run(CASE, points, slab_grid(points) | short))
    for kx, *others in near((255, 43, 32, 16, 8)):
        points = (kx | 1, *others)
        settings = named_grid(AXES, points) | AS_GX | {"time.dt": 0.1, "time.steps": 2}
        run = case.run(TURBULENCE, points, settings)
        run.summary["seconds_per_step"] *= run.summary["steps"] / substeps(bench)
        case.report(f"{label(points)}, flux tube", run)


def growth(bench: Bench, device: str) -> None:
    """To the usual size, and from there to ten times that where the memory allows."""
    case = Survey(bench, device)
    memory = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
    sizes = [MEDIUM, USUAL, (228, 228, 228, 228)][: 3 if memory > 40 * 2**30 else 2]
    runs = [case.landau(points, {"time.steps": 12}) for points in sizes]
    for points, small, large in zip(sizes[1:], runs, runs[1:], strict=False):
        tenfold = 10 * small.summary["points"] / large.summary["points"]
        name = f"{device}, ten times the points, to {label(points)}"
        bench.row(f"{name}: time", tenfold * large.seconds / small.seconds, "x", 11)
        # Of the host on CPUs. A GPU's is as the plan counts it.
        less, more = (
            it.summary["predicted"]["gpu_bytes"] or it.peak_bytes for it in (small, large)
        )
        bench.row(f"{name}: memory", tenfold * more / less, "x", 11)


def plain_write(files: list[Path], size: int, is_synced: bool) -> float:
    """The mean seconds of a file."""
    piece = os.urandom(1 << 20)
    start = time.perf_counter()
    for file in files:
        with file.open("wb", buffering=0) as out:
            for _ in range(size // len(piece)):
                out.write(piece)
            if is_synced:
                os.fsync(out.fileno())
    seconds = time.perf_counter() - start
    for file in files:
        file.unlink()
    return seconds / len(files)


def writing(case: Survey, kind: str, pattern: str) -> None:
    """A checkpoint is synced to the disk, and so is its rival. Neither reuses the other's pages."""
    bench = case.bench
    settings = {f"output.{kind}_every": 2, "time.steps": 2}

    def ours() -> float:
        seconds = float(case.landau(USUAL, settings).summary["writing_seconds"])
        return seconds / len(list(bench.output.glob(pattern)))

    def plain() -> float:
        files = list(bench.output.glob(pattern))
        size = files[0].stat().st_size
        rivals = [bench.output / f"plain{index}" for index in range(len(files))]
        return plain_write(rivals, size, is_synced=kind == "checkpoint")

    seconds, least = bench.best(ours, plain)
    bench.ratio(f"{case.device}, {kind} against a plain write", seconds, least, 1 / 0.7)


def commands(bench: Bench, device: str) -> None:
    case = Survey(bench, device)

    def row(name: str, seconds: float, target: float = 0) -> None:
        bench.row(f"{device}, {name}", seconds, "s", target)

    small = case.landau((64, 128), {"time.steps": 1000})
    row("64x128, 1000 steps, whole process", small.wall_seconds, 1 if device == "cpu" else 0)
    for name, start in (("a product", {}), ("a general distribution", GENERAL_START)):
        run = case.landau(USUAL, {**start, "time.steps": 1})
        row(f"128^4, start-up with {name}", run.summary["startup_seconds"])
    writing(case, "snapshot", "snapshots/*.h5")
    writing(case, "checkpoint", "checkpoint.h5")
    resumed = case.landau(USUAL, {"time.steps": 3}, "--resume")
    row("128^4, start-up of a resume", resumed.summary["startup_seconds"])

    outputs = {"time.steps": 200, "output.moments_every": 20, "output.slices_every": 20}
    traced = case.landau((32, 32, 32, 32), outputs, "--trace")
    row("32^4, 200 steps, traced, whole process", traced.wall_seconds)
    for command in ("trace", "plot"):
        row(f"  vlasta {command}", bench.command_seconds(command, bench.output))
    words = ["--write", bench.output / "tuned.toml", "--budget", 5]
    words += set_options(grid(*MEDIUM) | DEVICES[device])
    row("vlasta tune, with a budget of 5 s", bench.command_seconds("tune", HEADLINE, *words), 5.5)


def survey(bench: Bench) -> None:
    for device in DEVICES if bench.has_gpu() else ["cpu"]:
        for part in (shapes, features, models, growth, commands):
            part(bench, device)
