"""Particles and fields at walls, against exact solutions and the balances that they must keep."""

import numpy as np
import pytest
from agreement import assert_close
from cases import INTERPOLATIONS
from wall_cases import (
    CLOSED,
    FED,
    HALF,
    MIRROR,
    STRETCH,
    WAVY,
    Y,
    axis,
    plasma,
    run_case,
    streaming,
    toml_of,
    velocities,
    wall_axis,
)


def imbalance(rows):
    held = rows["mass"] + rows["outflow"] + (rows["wall_mass"] - rows["inflow_mass"]).sum(axis=1)
    return np.abs(held / held[0] - 1).max()


@pytest.mark.parametrize("scheme", INTERPOLATIONS)
@pytest.mark.parametrize(("walls", "dt"), [(FED, 0.2), (FED, 1.7), (HALF, 0.3), (CLOSED, 0.45)])
def test_the_particles_balance_to_rounding(vlasta, scheme, walls, dt):
    grid = {"x": wall_axis(19), "y": Y, "vx": velocities(14), "vy": velocities(5)}
    splitting = "strang" if INTERPOLATIONS.index(scheme) % 2 == 0 else "strang-xvx"
    rows = run_case(vlasta, plasma(grid, scheme, walls, dt), {"scheme.splitting": splitting})
    rows = rows.diagnostics()
    assert imbalance(rows) < 1e-13
    for side, wall in enumerate(walls.values()):
        absorbed = rows["wall_mass"][-1, side] / rows["mass"][0]
        assert absorbed == 0 if "particles" in wall else absorbed > 0.01
    net = {
        name: rows[f"{name}/wall_mass"] - rows[f"{name}/inflow_mass"]
        for name in ("electrons", "ions")
    }
    assert_close(rows, {"wall_charge": net["ions"] / 3 - net["electrons"]})


@pytest.mark.parametrize("walls", [{"left": {"inflow": {"gas": "exp(-vx^2)"}}}, {"right": MIRROR}])
def test_the_energy_and_momentum_of_a_gas_go_to_the_walls(vlasta, walls):
    f = "(1 + 0.5*sin(2*x + vx)) * exp(-(vx - 1)^2)"
    case = streaming(wall_axis(40), velocities(32), f, 0.13, "spline3", steps=20)
    rows = run_case(vlasta, case | {"walls": walls}).diagnostics()
    energy = rows["kinetic_energy"] + (rows["wall_energy"] - rows["inflow_energy"]).sum(axis=1)
    momentum = rows["gas/momentum_x"] + rows["gas/wall_momentum_x"].sum(axis=1)
    assert np.ptp(rows["gas/momentum_x"]) > 1
    assert np.ptp(energy) < 1e-13 * energy[0]
    assert np.ptp(momentum) < 1e-13 * momentum[0]


@pytest.mark.parametrize(("x", "tolerance"), [({}, 1e-5), ({"mapping": STRETCH}, 1e-3)])
def test_each_wall_counts_what_streams_into_it(vlasta, x, tolerance):
    cloud = "exp(-((x - 1.8)/0.4)^2)"
    case = streaming(wall_axis(150, **x), axis(6, -1.3, 1.7), cloud, 0.05, "spline5", steps=30)
    result = run_case(vlasta, case)
    v = result.snapshot(30)["gas/vx"]
    start = np.linspace(0, 4, 400_001)[:, None]
    share = np.exp(-(((start - 1.8) / 0.4) ** 2)) * 1e-5 * 0.5
    arrived = [share * (start + 1.5 * v < 0), share * (start + 1.5 * v > 4)]
    rows = result.diagnostics()
    assert rows["gas/wall_particles"][-1] == pytest.approx(
        [it.sum() for it in arrived], abs=tolerance
    )
    energies = [(it * v**2 / 2).sum() for it in arrived]
    assert rows["wall_energy"][-1] == pytest.approx(energies, abs=tolerance)


@pytest.mark.parametrize(
    ("scheme", "points"), [("spline3", 11), ("spline5", 90), ("lagrange7", 17), ("hermite5", 30)]
)
def test_two_mirrors_make_half_a_periodic_box(vlasta, scheme, points):
    f = "exp(cos(pi*x/4) + vx*sin(pi*x/2) - vx^2)"
    speeds = axis(21, -2, 2.2)
    case = streaming(wall_axis(points), speeds, f, 0.83, scheme, steps=5)
    half = run_case(vlasta, case | {"walls": CLOSED})
    case = streaming(axis(2 * points - 2, 0, 8), speeds, f, 0.83, scheme, steps=5)
    whole = run_case(vlasta, case, output="whole")
    assert_close(half.snapshot(5), {"gas/f": whole.snapshot(5)["gas/f"][:, :points]})


@pytest.mark.parametrize("x", [{}, {"mapping": STRETCH}])
@pytest.mark.parametrize("splitting", ["strang", "order4"])
def test_a_plasma_between_mirrors_is_half_a_periodic_one(vlasta, x, splitting):
    floating = MIRROR | {"potential": "floating"}
    walls = {"left": floating, "right": floating, "background_charge": 1}
    settings = {"scheme.interpolation": "spline5", "scheme.splitting": splitting, "time.end": 6}
    settings |= {"time.dt": 0.1, "constants.amplitude": 0.1, "grid.x.points": 64}
    whole = vlasta.run("landau_k05.toml", settings, output="whole").diagnostics()
    settings |= {f"grid.x.{key}": value for key, value in wall_axis(49, 0, "pi/k", **x).items()}
    half = vlasta.run("landau_k05.toml", settings | {"walls": toml_of(walls)}).diagnostics()
    for name in ("field_energy", "kinetic_energy", "l2_norm"):
        expected = whole[name] / (2**0.5 if name == "l2_norm" else 2)
        assert_close(half, {name: expected}, tolerance=2e-6)


@pytest.mark.parametrize("scheme", INTERPOLATIONS)
def test_nothing_grows_at_an_absorbing_wall(vlasta, scheme):
    """Slow particles are barely damped, and plain one-sided ends of high order blow up here."""
    x = wall_axis(24, **({"mapping": STRETCH} if scheme.startswith("spline") else {}))
    speeds = axis(12, -1.02, 1.2) | {"min": -0.5, "max": 0.61}
    case = streaming(x, speeds, "sin(1000*x^2)", 0.6, scheme, steps=2000)
    result = run_case(vlasta, case, {"scheme.limiter": "none"})
    is_moving = np.abs(result.snapshot(2000)["gas/vx"]) > 0.02
    assert np.abs(result.snapshot(2000)["gas/f"][is_moving]).max() < 1e-2


@pytest.mark.parametrize(("seed", "grows"), [(0, True), (9, True), (6, False)])
def test_cells_so_rough_that_something_would_grow_are_refused(vlasta, seed, grows):
    nodes = np.cumsum(np.random.default_rng(seed).uniform(0.4, 1.6, 32))
    x = {"nodes": ((nodes - nodes[0]) / 31 * 4).tolist(), "boundary": "wall"}
    case = streaming(x, axis(16, -0.5, 0.51), "sin(1000*x^2)", 0.3, "spline5", steps=3000)
    result = run_case(vlasta, case, {"scheme.limiter": "none"}, status=2 if grows else 0)
    if grows:
        assert "vary so abruptly" in result.error()
    else:
        is_moving = np.abs(result.snapshot(3000)["gas/vx"]) > 0.02
        assert np.abs(result.snapshot(3000)["gas/f"][is_moving]).max() < 1e-10


def at_rest(grid, density, walls):
    case = streaming(grid["x"], axis(2, -1e-9, 1e-9), "0", 1e-9, "spline5")
    case["grid"] = grid | {f"v{name}": axis(2, -1, 1) for name in grid}
    case["species.gas"] = {"charge": 1, "mass": 1, "density": density, "velocity": 2 ** -len(grid)}
    case["output"]["modes"] = [[1, *[0, 0][: len(grid) - 1]], [-1, *[-1, 1][: len(grid) - 1]]]
    return case | ({"walls": walls} if walls else {})


# The charge is sin(x), so phi is sin(x) plus this line.
LINES = {
    "fixed": ({"potential": 0.3}, {"potential": -1}, lambda x: 0.3 + (-1.3 - np.sin(4)) * x / 4),
    "left floats": ({"potential": "floating"}, {"potential": 2}, lambda x: 6 - np.sin(4) - x),
    "right floats": ({"potential": 2}, {"potential": "floating"}, lambda x: 2 - np.cos(4) * x),
    "both float": (*[{"potential": "floating"}] * 2, lambda x: -(1 + np.cos(4)) / 2 * x),
}


@pytest.mark.parametrize("name", LINES)
@pytest.mark.parametrize("dimensions", [1, 2, 3])
def test_the_field_between_walls(vlasta, name, dimensions):
    left, right, line = LINES[name]
    axes = {"x": wall_axis(81, mapping=WAVY), "y": axis(6, 0, "2*pi"), "z": axis(5, 0, "pi")}
    grid = dict(list(axes.items())[:dimensions])
    k2 = (np.pi / 2) ** 2 + [0, 1, 5][dimensions - 1]
    across = ["0", "cos(y + 1)", "cos(y + 1 - 2*z)"][dimensions - 1]
    case = at_rest(grid, f"sin(x) + {k2}*sin(pi*x/2)*{across}", {"left": left, "right": right})
    result = run_case(vlasta, case)
    snapshot, rows = result.snapshot(0), result.diagnostics()
    x = snapshot["x"]
    y, z = snapshot.get("y", np.zeros(1))[:, None], snapshot.get("z", np.zeros(1))[:, None, None]
    wave = (dimensions > 1) * np.sin(np.pi * x / 2) * np.cos(y + 1 - 2 * z)
    phi = np.sin(x) + line(x) + wave
    assert np.abs(snapshot["phi"] - phi).max() < 1e-7
    assert rows["wall_potential"][0] == pytest.approx(phi[0, 0, [0, -1]], abs=1e-7)
    area = [1, 2 * np.pi, 2 * np.pi**2][dimensions - 1]
    slope = np.cos(x) + line(1) - line(0)
    energy = area * (snapshot["x_weight"] @ slope**2 / 2 + (dimensions > 1) * k2 / 2)
    assert rows["field_energy"][0] == pytest.approx(energy, rel=1e-6)
    phases = [np.pi * x / 2 + 0 * y + 0 * z, -np.pi * x / 2 - y + 2 * z]
    modes = [(phi * np.exp(-1j * it)).mean(axis=(0, 1)) @ snapshot["x_weight"] / 4 for it in phases]
    assert rows["mode_real"][0] + 1j * rows["mode_imag"][0] == pytest.approx(modes, abs=1e-7)


def test_the_field_on_a_stretched_periodic_axis(vlasta):
    grid = {"x": axis(80, 1, 5, mapping=WAVY), "y": axis(8, 0, 0.01)}
    case = at_rest(grid, "3 + sin(pi*x/2) + 1e5*cos(pi*x + 200*pi*y)", None)
    snapshot = run_case(vlasta, case).snapshot(0)
    x, y = snapshot["x"], snapshot["y"][:, None]
    wave = 1e5 * np.cos(np.pi * x + 200 * np.pi * y) / (40001 * np.pi**2)
    assert np.abs(snapshot["phi"] - np.sin(np.pi * x / 2) * 4 / np.pi**2 - wave).max() < 1e-6


def test_a_floating_wall_takes_the_field_of_what_it_collects(vlasta):
    """A thin slab of ions flies into the left wall. Beyond both, the field stays as it was."""
    grid = {"x": wall_axis(161), "y": axis(2, 0, 3), "vx": axis(2, -1, 0), "vy": axis(2, 0, 1)}
    case = streaming({}, {}, "exp(-((x - 1)/0.2)^2) * (vx < -0.9)", 0.05, "spline5", steps=40)
    case["species.gas"] |= {"charge": 1, "mass": 1e15}
    result = run_case(vlasta, case | {"grid": grid, "walls": {"left": {"potential": "floating"}}})
    charge = 0.5 * 0.2 * np.pi**0.5
    rows = result.diagnostics()
    assert rows["wall_charge"][-1] == pytest.approx([3 * charge, 0], abs=1e-6)
    assert rows["wall_potential"][[0, -1], 0] == pytest.approx([3 * charge, 4 * charge], abs=1e-6)
