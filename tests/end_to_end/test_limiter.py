"""scheme.limiter = "positive": f stays non-negative, keeps its mass, and is unchanged if smooth."""

import numpy as np
import pytest
from agreement import assert_runs_agree
from cases import INTERPOLATIONS
from program import read_arrays
from wall_cases import CLOSED, LIMITED, TILES, axis, run_case, streaming, toml_of, wall_axis

POSITIVE = {"scheme.limiter": "positive"}


def assert_positive_and_conserved(result, steps=6, tolerance=1e-13):
    rows = result.diagnostics()
    for name, values in (result.snapshot(steps) | rows).items():
        if name.endswith(("/f", "min_f")):
            assert values.min() >= 0, name
    held = rows["mass"] + rows["outflow"]
    if "wall_mass" in rows:
        held += (rows["wall_mass"] - rows["inflow_mass"]).sum(axis=1)
    assert np.ptp(held) < tolerance * held[0]


@pytest.mark.parametrize("name", LIMITED)
def test_every_kind_of_axis_stays_positive_however_it_is_run(vlasta, name):
    whole = run_case(vlasta, LIMITED[name])
    # Between uneven nodes the shifts themselves keep the mass only to their accuracy.
    assert_positive_and_conserved(whole, tolerance=0.2 if "stretched" in name else 1e-13)
    unfused = run_case(vlasta, LIMITED[name], TILES | {"granularity.fuse": False}, output="stages")
    assert_runs_agree(unfused, whole, 1e-11)
    single = run_case(vlasta, LIMITED[name], TILES | {"scheme.precision": "float32"}, output="32")
    assert single.snapshot(6)["electrons/f"].min() >= 0
    assert_runs_agree(single, whole, 1e-4)
    plain = run_case(vlasta, LIMITED[name], {"scheme.limiter": "none"}, output="plain")
    assert plain.diagnostics()["electrons/min_f"].min() < -1e-4


@pytest.mark.parametrize(
    ("name", "exchange"),
    [
        ("periodic", "halo"),
        ("periodic-2d2v", "halo"),
        ("periodic-2d2v-local", "transpose"),
        ("periodic-3d3v", "halo"),
        ("closed-2d2v", "halo"),
        ("half-flipped", "transpose"),
    ],
)
def test_ranks(vlasta, name, exchange):
    settings = {"runtime.exchange": exchange}
    shared = run_case(vlasta, LIMITED[name], settings, output="three", ranks=3)
    assert_runs_agree(shared, run_case(vlasta, LIMITED[name]), 1e-11)


@pytest.mark.parametrize("operator", ["bgk", "dougherty"])
def test_collisions_stay_positive(vlasta, operator):
    collisions = toml_of({"operator": operator, "frequency": "3*(1 + sin(x))"})
    result = run_case(
        vlasta, LIMITED["periodic-2d2v"], {"species.electrons.collisions": collisions}
    )
    assert_positive_and_conserved(result)
    assert "limiter" in result.summary()["tasks"]


@pytest.mark.parametrize("walls", [None, CLOSED])
@pytest.mark.parametrize("scheme", INTERPOLATIONS)
def test_a_smooth_bump_beside_a_top_hat_is_left_alone(vlasta, scheme, walls):
    f = "(abs(x - 2) < 0.5) + 1e-3*exp(-((x - 9)/0.6)^2)"
    x = wall_axis(240, 0, 12) if walls else axis(240, 0, 12)
    case = streaming(x, axis(6, -0.6, 0.6), f, 0.11, scheme, steps=6)
    case |= {"walls": walls} if walls else {}
    limited = run_case(vlasta, case, POSITIVE)
    assert_positive_and_conserved(limited)
    unlimited = run_case(vlasta, case, {"scheme.limiter": "none"}, output="plain")
    f, plain = (it.snapshot(6)["gas/f"] for it in (limited, unlimited))
    assert plain.min() < -0.03
    assert np.abs(f - plain)[:, 160:200].max() < 1e-15


def test_a_stored_start_loses_its_ripples_and_no_mass(vlasta):
    case = LIMITED["periodic"]
    rippled = run_case(vlasta, case, {"scheme.limiter": "none"}, output="rippled")
    start = {"species.electrons.file": str(rippled.folder / "snapshots/step_000006.h5")}
    result = run_case(vlasta, case, start)
    assert_positive_and_conserved(result)
    f = rippled.snapshot(6)["electrons/f"]
    assert f.min() < -1e-3
    assert result.snapshot(0)["electrons/f"].sum(axis=0) == pytest.approx(f.sum(axis=0), rel=1e-12)


def gas_into_vacuum(x):
    return {
        "grid": {"x": x, "vx": axis(64, -8, 8)},
        "species.gas": {
            "charge": 0,
            "mass": 1,
            "density": "abs(x) < 0.5",
            "velocity": "exp(-vx^2/2)/sqrt(2*pi)",
            "collisions": {"operator": "dougherty", "frequency": 1500},
        },
        "time": {"dt": 4e-3, "end": 0.5},
        "output": {"moments_every": 25},
    } | ({"walls": CLOSED} if "boundary" in x else {})


@pytest.mark.parametrize("x", [wall_axis(98, 0, 1), axis(194, -1, 1)], ids=["mirrors", "periodic"])
def test_a_gas_expands_into_vacuum_and_a_shock_comes_back(vlasta, x):
    result = run_case(vlasta, gas_into_vacuum(x), {"runtime.cpus": 1})
    for step in range(25, 126, 25):
        moments = read_arrays(result.folder / f"moments/step_{step:06}.h5")
        assert moments["gas/density"].min() >= 0
        assert moments["gas/temperature"][moments["gas/density"] > 1e-9].min() > 0
    # With three for the adiabatic index, the density in the rarefaction is a straight line.
    moments = read_arrays(result.folder / "moments/step_000025.h5")
    speed = (np.abs(moments["x"]) - 0.5) / 0.1
    exact = (1 - speed / 3**0.5) / 2
    assert np.abs(moments["gas/density"] - exact)[np.abs(speed) < 0.9].max() < 0.02


def test_without_the_limiter_that_gas_is_stopped(vlasta):
    result = run_case(
        vlasta, gas_into_vacuum(wall_axis(98, 0, 1)), {"scheme.limiter": "none"}, status=1
    )
    assert 'scheme.limiter = "positive"' in result.error()
