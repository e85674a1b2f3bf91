"""Splines between walls and on uneven nodes, against exact shifts and linear theory."""

import numpy as np
import pytest
from agreement import assert_close
from program import read_arrays
from wall_cases import (
    MIXED,
    STRETCH,
    WAVY,
    axis,
    plasma,
    run_case,
    streaming,
    velocities,
    wall_axis,
)

DEGREES = {"spline3": 3, "spline5": 5}
UNEVEN = np.cumsum(np.random.default_rng(5).uniform(0.6, 1.4, 23))
LISTED = (4 * (UNEVEN - UNEVEN[0]) / (UNEVEN[-1] - UNEVEN[0])).tolist()
BOUNDED = {
    "uniform": wall_axis(23),
    "mapped": wall_axis(23, mapping=STRETCH),
    "listed": {"boundary": "wall", "nodes": LISTED},
}


def polynomial(degree):
    return np.polynomial.Polynomial([0.7, -1.1, 0.9, 0.4, -0.3, 0.05][: degree + 1])


def away_from_the_front(x, distance, degree):
    """The nodes that the jump to the inflow leaves alone. One beside it makes the mass exact, and
    the filter of a short shift spreads that."""
    front = np.interp(np.where(distance > 0, distance, 4 + distance), x, np.arange(len(x)))
    is_filtered = np.abs(distance) < np.diff(x).max()
    return np.abs(np.arange(len(x)) - front) > np.where(is_filtered, degree + 2, 1.5)


def text_of(terms):
    return " + ".join(f"({term})*x^{power}" for power, term in enumerate(terms.coef))


@pytest.mark.parametrize(
    ("scheme", "degree", "nodes"),
    [(scheme, degree, nodes) for scheme, degree in DEGREES.items() for nodes in BOUNDED]
    + [("lagrange3", 3, "uniform"), ("lagrange5", 5, "uniform"), ("lagrange9", 5, "uniform")],
)
def test_polynomials_are_exact_up_to_the_walls(vlasta, scheme, degree, nodes):
    exact = polynomial(degree)
    # The shifts run from a hundredth of a cell to more than the box.
    speeds = axis(41, -2, 2.1)
    case = streaming(BOUNDED[nodes], speeds, text_of(exact), 2.31, scheme)
    case["species.gas"]["vx"] = speeds | {"min": -1.999}
    case["walls"] = {"left": {"inflow": {"gas": "3 + vx"}}}
    case["scheme"]["limiter"] = "none"
    result = run_case(vlasta, case)
    snapshot = result.snapshot(1)
    v = snapshot["gas/vx"][:, None]
    feet = snapshot["x"] - 2.31 * v
    expected = np.where(feet < 0, 3 + v, np.where(feet > 4, 0, exact(feet)))
    is_clear = away_from_the_front(snapshot["x"], 2.31 * v, degree)
    error = np.abs(snapshot["gas/f"] - expected)[is_clear].max() / np.abs(expected).max()
    integral = exact.integ()(4) * 4.099
    print(f"{scheme}, {nodes}: polynomial within {error:.0e}")
    assert error < 1e-12
    assert result.diagnostics()["mass"][0] == pytest.approx(integral, rel=1e-12)
    assert snapshot["x_weight"] @ exact(snapshot["x"]) == pytest.approx(exact.integ()(4), rel=1e-12)


def drift_error(vlasta, scheme, x, points):
    dt = 16 / points
    wave = "2 + sin(pi*x + 0.4)"
    case = streaming(x | {"points": points}, axis(17, -1, 1.1), wave, dt, scheme)
    case["scheme"]["limiter"] = "none"
    snapshot = run_case(vlasta, case, output=f"points{points}").snapshot(1)
    distance = dt * snapshot["gas/vx"][:, None]
    feet = snapshot["x"] - distance
    is_clear = away_from_the_front(snapshot["x"], distance, DEGREES[scheme])
    is_reached = (feet >= 0) & (feet <= 4) & is_clear | ("boundary" not in x)
    return np.abs(snapshot["gas/f"] - 2 - np.sin(np.pi * feet + 0.4))[is_reached].max()


def kick_error(vlasta, scheme, points):
    shift = 30 / points
    case = streaming(axis(1, 0, 1), axis(points, -9, 9, mapping=STRETCH), "exp(-vx^2/2)", 1, scheme)
    case["species.gas"]["charge"] = 1
    case["scheme"]["splitting"] = "strang-xvx"
    case["drive"] = {"ex": shift}
    snapshot = run_case(vlasta, case, output=f"points{points}").snapshot(1)
    return np.abs(snapshot["gas/f"][:, 0] - np.exp(-((snapshot["gas/vx"] - shift) ** 2) / 2)).max()


CONVERGING = {
    "walls": wall_axis(0),
    "walls, stretched": wall_axis(0, mapping=STRETCH),
    "periodic, stretched": axis(0, 0, 4, mapping=WAVY),
    "open, stretched": None,
}


@pytest.mark.parametrize("kind", CONVERGING)
@pytest.mark.parametrize("scheme", DEGREES)
def test_a_shift_converges_at_the_full_order(vlasta, scheme, kind):
    x = CONVERGING[kind]
    errors = [
        drift_error(vlasta, scheme, x, points) if x else kick_error(vlasta, scheme, points)
        for points in (200, 400)
    ]
    order = np.log2(errors[0] / errors[1])
    print(f"{scheme}, {kind}: order {order:.2f}")
    assert -0.1 < order - (DEGREES[scheme] + 1) < 0.5


def test_landau_damping_on_a_stretched_velocity_grid(vlasta):
    rows = vlasta.run("landau_stretched.toml").diagnostics()
    mode = rows["mode_real"][rows["time"] >= 8, 0][::5]
    # A damped wave obeys a recurrence of two terms.
    terms = np.linalg.lstsq(np.c_[mode[1:-1], mode[:-2]], mode[2:], rcond=None)[0]
    root = np.log(np.roots([1, *-terms])[0]) / 0.25
    print(f"frequency {abs(root.imag):.6f}, rate {root.real:.6f}")
    assert abs(root.imag) == pytest.approx(1.415662, rel=2e-3)
    assert root.real == pytest.approx(-0.153359, rel=2e-3)
    assert np.ptp(rows["mass"]) < 1e-10 * rows["mass"][0]


@pytest.mark.parametrize("scheme", DEGREES)
@pytest.mark.parametrize("edges", ["open", "periodic"])
def test_even_nodes_by_a_mapping_give_the_uniform_run(vlasta, scheme, edges):
    grid = {"x": axis(12, 0, 4), "y": axis(3, 0, 2), "vx": velocities(17, boundary=edges)}
    case = plasma(grid | {"vy": velocities(16, boundary=edges)}, scheme)
    mappings = {"grid.vx.mapping": "s", "grid.vy.mapping": "2*s - 7"}
    mapped, uniform = run_case(vlasta, case, mappings), run_case(vlasta, case, output="uniform")
    assert_close(mapped.snapshot(6), uniform.snapshot(6))
    rows = uniform.diagnostics()
    del rows["outflow"]  # Between uneven nodes it leaves out the spline's far tails.
    assert_close(mapped.diagnostics(), rows)


@pytest.mark.parametrize(
    "name", ["stretched-absorbing-2d2v", "stretched-3d3v", "stretched-vx-2d2v"]
)
def test_every_sum_takes_the_weights(vlasta, name):
    result = run_case(vlasta, MIXED[name], {"scheme.splitting": "strang-xvx"})
    snapshot, rows = result.snapshot(6), result.diagnostics()
    grid = MIXED[name]["grid"]
    names = list(grid)[::-1]
    paths = [f"ions/{name}" if name[0] == "v" else name for name in names]
    shares = [
        snapshot.get(f"{path}_weight", np.full(len(snapshot[path]), np.diff(snapshot[path])[0]))
        for path in paths
    ]
    half = len(names) // 2
    f = snapshot["ions/f"]
    nodes = np.meshgrid(*(snapshot[path] for path in paths), indexing="ij")
    weights = np.meshgrid(*shares, indexing="ij")
    share = f * np.prod(weights, axis=0)
    sums = {
        "ions/mass": 3 * share.sum(),
        "ions/momentum_x": 3 * (share * nodes[half - 1]).sum(),
        "ions/kinetic_energy": 1.5 * (share * np.square(nodes[:half])).sum(),
    }
    for path, value in sums.items():
        assert rows[path][6] == pytest.approx(value, rel=1e-12)
    squares = [snapshot[f"{it}/f"] ** 2 * np.prod(weights, axis=0) for it in ("electrons", "ions")]
    assert rows["l2_norm"][6] == pytest.approx(sum(np.sqrt(it.sum()) for it in squares), rel=1e-12)
    moments = read_arrays(result.folder / "moments/step_000006.h5")
    in_velocity = f * np.prod(weights[:half], axis=0)
    density = in_velocity.sum(axis=tuple(range(half)))
    flow = (in_velocity * nodes[half - 1]).sum(axis=tuple(range(half))) / density
    assert_close(moments, {"ions/density": density, "ions/flow_x": flow}, tolerance=1e-11)


def test_the_outflow_of_a_stretched_axis_is_what_it_loses(vlasta):
    grid = {"x": axis(16, 0, 4, mapping=WAVY), "vx": axis(200, -9, 9, mapping=STRETCH)}
    case = streaming(grid["x"], grid["vx"], "exp(-vx^2/2)", 1, "spline5", steps=4)
    case["species.gas"] |= {"charge": 1e-9}
    case["drive"] = {"ex": 5e9}
    rows = run_case(vlasta, case, {"scheme.splitting": "strang-xvx"}).diagnostics()
    assert rows["mass"][-1] < 1e-3 * rows["mass"][0]
    assert np.abs(rows["mass"] + rows["outflow"] - rows["mass"][0]).max() < 3e-3 * rows["mass"][0]


def test_a_long_list_of_nodes_runs_again_from_the_resolved_config(vlasta):
    nodes = np.sinh(np.linspace(-2, 2, 1500)).tolist()
    case = streaming(axis(4, 0, 1), {"nodes": nodes}, "exp(-vx^2)", 0.1, "spline3")
    first = run_case(vlasta, case)
    again = vlasta.run(first.folder / "config.toml", output="again")
    assert again.snapshot(1)["gas/vx"].tolist() == nodes
