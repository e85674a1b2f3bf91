"""The reduced outputs against the same quantities taken from the snapshot of their step."""

import numpy as np
import pytest
from agreement import assert_close
from cases import SHAPES, SPACE_NAMES, SPLITTINGS, VELOCITY_NAMES, rough_case, tiles
from program import read_arrays
from reference_solver import Population

EVERY_SECOND_STEP = {f"output.{kind}_every": 2 for kind in ("snapshot", "moments", "slices")}


def fluid_moments(population, f):
    density = population.integrate_velocities(f)
    moments = {"density": density, "temperature": 0}
    for name, v in zip(SPACE_NAMES, population.velocities, strict=False):
        flow = moments[f"flow_{name}"] = population.integrate_velocities(v * f) / density
        variance = population.integrate_velocities((v - flow) ** 2 * f) / density
        moments["temperature"] += population.species.mass * variance / population.dimensions
    return moments


@pytest.mark.parametrize("splitting", SPLITTINGS)
@pytest.mark.parametrize("shape", SHAPES)
def test_moments(vlasta, shape, splitting):
    space, _ = SHAPES[shape]
    case = rough_case(
        space, [17] * len(space), "lagrange3", splitting=splitting, species=2, kick=0.03, steps=1
    )
    result = case.run(vlasta, "out", EVERY_SECOND_STEP | tiles(3, 4))
    for step in (0, 1):
        snapshot = result.snapshot(step)
        expected = {"phi": snapshot["phi"]}
        for species in case.species:
            moments = fluid_moments(Population(case, species), snapshot[f"{species.name}/f"])
            expected |= {f"{species.name}/{name}": values for name, values in moments.items()}
        assert_close(read_arrays(result.folder / f"moments/step_{step:06}.h5"), expected, step)


@pytest.mark.parametrize(
    ("shape", "fuse", "planes"),
    [
        ("1d1v", True, [("x", "vx")]),
        ("2d2v", True, [("x", "y"), ("x", "vy"), ("y", "vx"), ("vx", "vy")]),
        ("2d2v", False, [("x", "vx"), ("y", "vy")]),
        ("3d3v", True, [("x", "z"), ("y", "vy"), ("z", "vx"), ("vx", "vz")]),
    ],
)
def test_slices(vlasta, shape, fuse, planes):
    case = rough_case(*SHAPES[shape], species=2, steps=3)
    names = SPACE_NAMES[: len(case.space)] + VELOCITY_NAMES[: len(case.space)]
    at = {name: 1.7 - 0.5 * index for index, name in enumerate(names)}

    def toml(plane):
        others = ", ".join(f"{name} = {at[name]}" for name in names if name not in plane)
        return f"{{ axes = {list(plane)}, at = {{ {others} }} }}"

    slices = {"output.slices": f"[{', '.join(map(toml, planes))}]"}
    result = case.run(vlasta, "out", EVERY_SECOND_STEP | slices | tiles(11, 19, fuse))
    for step in (0, 2, 3):
        snapshot, expected = result.snapshot(step), {}
        for species in case.species:
            axes = zip(names, [*case.space, *species.axes], strict=True)
            nearest = {name: np.abs(axis.nodes - at[name]).argmin() for name, axis in axes}
            for plane in planes:
                index = tuple(slice(None) if n in plane else nearest[n] for n in reversed(names))
                name = f"{species.name}/f_{'_'.join(plane)}"
                expected[name] = snapshot[f"{species.name}/f"][index]
        assert_close(read_arrays(result.folder / f"slices/step_{step:06}.h5"), expected, step)


def test_kinetic_energy_and_momentum_belong_to_the_whole_step(vlasta):
    settings = {
        "species.electrons.density": "1 + 0.3*cos(k*x) + 0.2*sin(2*k*x)",
        "grid.vx": "{points=256, min=-14, max=14}",
        "time.dt": 0.5,
        "time.steps": 3,
        "output.snapshot_every": 3,
    }
    result = vlasta.run("bump_on_tail.toml", settings)
    snapshot, diagnostics = result.snapshot(3), result.diagnostics()
    x, v = snapshot["x"], snapshot["electrons/vx"]
    masses = snapshot["electrons/f"].sum(axis=1) * (x[1] - x[0]) * (v[1] - v[0])
    assert diagnostics["kinetic_energy"][3] == pytest.approx(masses @ v**2 / 2, rel=1e-12)
    assert diagnostics["electrons/momentum_x"][3] == pytest.approx(masses @ v, rel=1e-12)
