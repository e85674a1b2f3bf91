"""The polar kernels, a whole step of each polar model, and what a PCA adds to one."""

import json
import math
from collections import Counter
from pathlib import Path

from bench import DEVICES, Bench, label
from programs import CONFIGS, Run, Settings, named_grid

ITG = CONFIGS / "itg.toml"
DIFFERENCES: dict[str, object] = {"scheme.advection": "finite-difference", "time.dt": 1}
QUIET: dict[str, object] = {"output.snapshot_every": 0, "output.moments_every": 0}
# A kernel, its grid, its flops a point, and its targets: in passes, and against a static loop.
KERNELS: list[tuple[str, tuple[int, ...], int, dict[str, float]]] = [
    ("interpolation", (128, 72, 52, 201), 87, {"gpu": 2, "cpu": 2.5}),
    ("advection", (512, 512, 32, 16), 0, {"gpu": 4, "cpu": 5, "static": 1.05}),
    ("advection", (64, 128, 32, 16), 0, {"static": 1.15}),
    ("differences", (128, 128, 64, 64), 66, {"gpu": 2, "cpu": 3}),
    ("differences", (128, 16, 32, 32), 66, {}),
]
Model = tuple[str, Path, tuple[int, ...], Settings]
MODELS: list[Model] = [
    ("guiding-centre", CONFIGS / "diocotron.toml", (1024, 1024), {}),
    ("drift-kinetic", ITG, (128, 256, 32, 64), {}),
    ("drift-kinetic, differences", ITG, (128, 256, 32, 64), DIFFERENCES),
    ("gyrokinetic", CONFIGS / "itg_gyrokinetic.toml", (64, 128, 32, 48), {}),
]
MAPPED_DISC: Model = ("mapped disc", CONFIGS / "disc_czarny.toml", (513, 1024), {"time.dt": 0.01})
TORUS: Model = (
    "torus",
    CONFIGS / "torus_turbulence.toml",
    (128, 256, 32, 48, 16),
    {"constants.a": 120, "time.dt": 5},
)


def polar_grid(points: tuple[int, ...]) -> dict[str, object]:
    return named_grid(("r", "theta", "z", "v", "mu")[: len(points)], points)


def polar_kernels(bench: Bench, device: str) -> None:
    for kernel, points, flops, targets in KERNELS:
        settings = polar_grid(points) | DEVICES[device] | {"output.modes": "[[0, 0]]"}
        settings |= DIFFERENCES if kernel == "differences" else {}
        times = bench.measure("polar_kernels", ITG, kernel, settings=settings)
        seconds, count = times["tasks"], math.prod(points)
        passes = 2 * seconds / bench.limit(count)[device]
        note = f"{1e3 * seconds:.3g} ms"
        note += f", {flops * count / seconds / 1e9:.0f} GFlop/s" if flops else ""
        name = f"{device}, {kernel}, {label(points)}"
        bench.row(name, passes, "passes", targets.get(device, 0), note)
        if static := times.get("static"):
            bench.ratio("  against a static loop", seconds, static, targets["static"])
            bench.ratio("  if each is awaited", times["tasks_awaited"], static)


def profiled_step(bench: Bench, device: str, config: Path, own: Settings) -> tuple[Run, str]:
    """With each codelet's share of the workers' busy time, in a second, traced run."""
    settings = {**DEVICES[device], **own, **QUIET}
    run = bench.run(settings | {"time.steps": 20 if device == "gpu" else 4}, config=config)
    bench.run(settings | {"time.steps": 2, "trace.first_step": 2}, "--trace", config=config)
    busy: Counter[str] = Counter()
    for event in json.loads((bench.output / "trace.json").read_text())["traceEvents"]:
        if event["name"] in run.summary["tasks"]:
            busy[event["name"]] += event["dur"]
    return run, ", ".join(f"{it} {time / busy.total():.0%}" for it, time in busy.most_common(6))


def polar_steps(bench: Bench, device: str) -> None:
    for name, config, points, own in MODELS:
        run, shares = profiled_step(bench, device, config, {**polar_grid(points), **own})
        target = {"cpu": 10, "gpu": 0.6}[device] if len(points) == 2 else 0
        bench.row(f"{device}, {name}, {label(points)}", 1e3 * run.seconds, "ms", target, shares)


def torus(bench: Bench, device: str) -> None:
    _, config, points, own = TORUS
    run, shares = profiled_step(bench, device, config, {**polar_grid(points), **own})
    cost, target = 1e12 * run.seconds / math.prod(points), {"cpu": 2500, "gpu": 150}[device]
    bench.row(f"{device}, torus, {label(points)}, a point", cost, "ps", target, shares)


def mapped_disc(bench: Bench, device: str) -> None:
    _, config, points, own = MAPPED_DISC
    run, shares = profiled_step(bench, device, config, {**polar_grid(points), **own})
    target = {"cpu": 80, "gpu": 6}[device]
    bench.row(f"{device}, mapped disc, 512x1024", 1e3 * run.seconds, "ms", target, shares)
    bench.row("  start-up", run.summary["startup_seconds"], "s", 10)


def mapped_solve(bench: Bench) -> None:
    """Czarny's case A, on the grid that solves it to 1e-7."""
    step = "tanh((r - 0.7)/0.05)"
    case = polar_grid((129, 256)) | DEVICES["cpu"] | {"runtime.cpus": 1}
    case |= {"field.alpha": f"exp(-{step})", "field.beta": f"exp({step})"}
    times = bench.measure("polar_kernels", CONFIGS / "disc_czarny.toml", "mapped", settings=case)
    bench.row("one core, a mapped solve, 128x256", 1e3 * times["tasks"], "ms", 15)


def pca(bench: Bench, device: str) -> None:
    """Of every tenth step of the ready case, with the writing of pca.h5."""
    case = DEVICES[device] | QUIET
    config = CONFIGS / "itg_pca.toml"
    sampled, plain = bench.best(
        *(bench.timer(case | {"pca.every": every}, config=config) for every in (10, 0))
    )
    bench.ratio(f"{device}, {config.name}, with its PCA against without", sampled, plain, 1.25)
