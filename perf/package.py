"""The Python package beside the program, and the commands that it carries out."""

import importlib
import shutil
import sys
import time
from pathlib import Path
from typing import Any

from bench import Bench
from programs import CONFIGS, HEADLINE, LANDAU, grid

CASES: list[tuple[str, Path, dict[str, object], int, float]] = [
    ("64^4", HEADLINE, grid(64, 64, 64, 64), 60, 1.02),
    ("1D1V", LANDAU[2], {}, 20_000, 0),
    ("Vlasov-Maxwell", CONFIGS / "weibel.toml", {"output": {}}, 1000, 0),
    ("guiding centres", CONFIGS / "diocotron.toml", {"output": {}}, 500, 0),
    ("torus", CONFIGS / "torus_zonal_flow.toml", {"output": {}}, 100, 0),
    ("flux tube", CONFIGS / "cyclone_turbulence.toml", {"grid.kx.points": 31}, 4, 0),
]


def timed(work: Any, *arguments: object) -> float:
    start = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - start


def compare(
    bench: Bench, package: Any, case: tuple[str, Path, dict[str, object], int, float]
) -> None:
    name, config, own, steps, target = case
    settings = own | {"time.steps": steps}

    def whole() -> float:
        run = package.run(config, settings, bench.output, overwrite=True, progress=False)
        return float(run.summary["seconds_per_step"])

    def stepped(at_once: int) -> float:
        with package.Simulation(config, settings) as sim:
            calls = range(steps // at_once)
            return timed(lambda: [sim.step(at_once, progress=False) for _ in calls]) / steps

    program, *others = bench.best(
        bench.timer(settings, config=config), whole, lambda: stepped(steps), lambda: stepped(1)
    )
    for how, seconds in zip(("vlasta.run", "step(n)", "step(1)"), others, strict=True):
        bench.ratio(f"{name}, {how}, against the program", seconds, program, target)
    with package.Simulation(config, settings) as sim:
        sim.step()
        bench.row(f"{name}, f", 1e3 * timed(sim.f), "ms")
        bench.row(f"{name}, diagnostics", 1e3 * timed(lambda: sim.diagnostics), "ms")
        bench.row(f"{name}, set_f", 1e3 * timed(sim.set_f, None, sim.f()), "ms")


def python(bench: Bench) -> None:
    sys.path.insert(0, str(bench.binaries.parent / "lib/vlasta/python"))
    for case in CASES:
        compare(bench, importlib.import_module("vlasta"), case)


def scan_and_plot(bench: Bench) -> None:
    def scan() -> float:
        shutil.rmtree(bench.output, ignore_errors=True)
        waves = ",".join(f"{0.25 + 0.01 * index:.2f}" for index in range(50))
        options = ["--vary", f"constants.k={waves}", "--output", bench.output]
        return bench.command_seconds("scan", LANDAU[2], *options)

    bench.row("a scan of 50 wavenumbers, with its fits", bench.best(scan)[0], "s", 10)
    bench.run({}, config=LANDAU[2])
    (seconds,) = bench.best(lambda: bench.command_seconds("plot", bench.output))
    bench.row("vlasta plot of one of them", seconds, "s", 2)
