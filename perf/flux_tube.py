"""The flux tube: Cyclone's turbulence and rates, each as a whole process, and other boxes."""

import h5py
from bench import DEVICES, Bench, label
from programs import CONFIGS, named_grid

TURBULENCE = CONFIGS / "cyclone_turbulence.toml"
# The case that GX's nonlinear deck describes.
AS_GX = {"dissipation.hyperviscosity": 0.139, "output.moments_every": 0}
AXES = ("kx", "ky", "theta", "v", "mu")
BOXES = [(21, 8, 16, 8, 4), (75, 19, 20, 10, 6), (255, 43, 32, 16, 8)]


def substeps(bench: Bench) -> float:
    with h5py.File(bench.output / "diagnostics.h5") as file:
        return float(file["substeps"][:].sum())


def tube_turbulence(bench: Bench, device: str) -> None:
    case = AS_GX | DEVICES[device]
    single = bench.run(case, config=TURBULENCE).wall_seconds
    note = f"{substeps(bench):.0f} substeps"
    bench.row(f"{device}, Cyclone's turbulence", single, "s", 20 if device == "gpu" else 600, note)
    if device == "gpu":
        double = bench.run(case | {"scheme.precision": "float64"}, config=TURBULENCE).wall_seconds
        bench.ratio("gpu, the same in float64", double, single, 2.2)


def tube_modes(bench: Bench, device: str) -> None:
    config = CONFIGS / "cyclone_linear.toml"
    (seconds,) = bench.best(lambda: bench.run(DEVICES[device], config=config).wall_seconds)
    bench.row(f"{device}, Cyclone's rates at 11 ky", seconds, "s", 3 if device == "gpu" else 0)


def tube_boxes(bench: Bench, device: str) -> None:
    cases = {label(box): (TURBULENCE, named_grid(AXES, box) | AS_GX, 0.5) for box in BOXES}
    cases["kinetic electrons"] = (CONFIGS / "cyclone_kinetic.toml", {}, 0.05)
    for name, (config, settings, dt) in cases.items():
        length = {"time.dt": dt, "time.steps": 4 if device == "gpu" else 1}
        run = bench.run(settings | length | DEVICES[device], config=config)
        seconds = run.seconds * run.summary["steps"] / substeps(bench)
        note = f"{1e12 * seconds / run.summary['points']:.0f} ps a point"
        bench.row(f"{device}, a substep, {name}", 1e3 * seconds, "ms", note=note)
