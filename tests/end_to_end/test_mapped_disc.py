"""Guiding centres on a mapped disc, against known answers."""

import re
from xml.etree import ElementTree

import disc_cases
import numpy as np
import pytest
from disc_cases import CONFIG, ERRORS, MERGER, STEADY, STEADY_STATES, disc, potential_error
from polar_cases import STEPS, guiding_centres, points, run_rough
from program import CONFIGS, read_arrays, set_options


@pytest.mark.parametrize(("name", "solution"), ERRORS)
def test_manufactured_solutions_converge_at_fourth_order(vlasta, name, solution):
    errors = np.array([potential_error(vlasta, name, solution, it) for it in (32, 64, 128)])
    assert (errors < 2 * np.array(ERRORS[name, solution])).all(), errors
    assert (errors[:-1] > 2**3.5 * errors[1:]).all(), errors


@pytest.mark.parametrize("name", STEADY_STATES)
def test_steady_states(vlasta, name):
    assert disc_cases.steady_state(vlasta, name) == pytest.approx(STEADY_STATES[name], rel=1e-5)


def test_a_steady_state_stays(vlasta):
    result = vlasta.run(CONFIG, disc("Czarny", 32) | STEADY | {"time.steps": 30})
    first, last = (result.snapshot(step)["density"] for step in (0, 30))
    assert np.abs(last - first).max() < 2e-3 * first.max()
    assert np.ptp(result.diagnostics()["mass"]) < 1e-13


def test_a_blob_on_the_pole_comes_round(vlasta):
    assert disc_cases.blob_error(vlasta, 48, 150) < 0.02


def test_a_ring_across_the_pole_grows_as_on_a_circle(vlasta):
    assert disc_cases.shifted_ring_rate(vlasta) == pytest.approx(0.1171, rel=0.01)


def test_vortices_merge_as_linear_theory_says(vlasta):
    sizes, mass_error = disc_cases.merger(vlasta, 64, 4)
    assert sizes == pytest.approx(MERGER[:3], rel=0.015)
    assert mass_error < 1e-13


def test_the_circle_is_the_plain_model(vlasta):
    fine = guiding_centres(0, r=81, theta=96) | {"time.dt": 0.1, "scheme.interpolation": "spline3"}
    plain = run_rough(vlasta, "disc", fine, output="plain")
    mapped = run_rough(vlasta, "disc", fine | {"field.alpha": "1"})
    for name in ("phi", "density"):
        assert np.abs(mapped.snapshot(STEPS)[name] - plain.snapshot(STEPS)[name]).max() < 2e-3
    for name in ("mass", "field_energy", "phi_fluctuation", "mode_real", "mode_imag"):
        assert mapped.diagnostics()[name] == pytest.approx(plain.diagnostics()[name], abs=1e-3)


def test_a_map_that_turns_the_other_way_gives_the_same_plasma(vlasta):
    forwards = run_rough(vlasta, "mapped", output="forwards").snapshot(STEPS)
    backwards = run_rough(vlasta, "mapped", {"geometry.y": "-1.2*r*sin(theta)"}).snapshot(STEPS)
    mirror = -np.arange(len(forwards["theta"]))
    for name in ("y", "phi", "density"):
        assert backwards[name][mirror] == pytest.approx(forwards[name], abs=1e-9)


@pytest.mark.parametrize("seed", range(4))
def test_any_medium_obeys_reciprocity(vlasta, seed):
    """Two charges have the energy of each, and the work of one in the other's field."""
    a, b, c, d = np.random.default_rng(seed).uniform(0.05, 0.25, 4)
    settings = disc("circle", 48) | {
        "geometry.x": f"r*cos(theta) + {a}*r^2*cos(2*theta) + {b}*r*sin(theta)",
        "field.alpha": f"exp({8 * c}*x)",
        "field.beta": f"{400 * d}*max(y, 0)^3",
        "time.steps": 0,
    }
    runs = [
        vlasta.run(CONFIG, settings | {"initial.density": it}, output=f"out{index}")
        for index, it in enumerate(["1", "x + y^2", "1 + x + y^2"])
    ]
    first, second, both = (it.diagnostics()["field_energy"][0] for it in runs)
    arrays = runs[1].snapshot(0)
    r, theta = arrays["r"], arrays["theta"][:, None]
    jacobian = r * (1 + 2 * a * r * np.cos(theta))
    work = (arrays["phi"] * jacobian).sum() * r[1] * theta[1, 0]
    assert both - first - second == pytest.approx(work, abs=2e-3 * both)


def test_the_files_hold_the_true_shape(vlasta):
    result = run_rough(vlasta, "mapped")
    snapshot = result.snapshot(STEPS)
    assert snapshot["y"] == pytest.approx(1.2 * np.outer(np.sin(snapshot["theta"]), snapshot["r"]))
    for kind in ("moments", "slices"):
        arrays = read_arrays(result.folder / f"{kind}/step_{STEPS:06}.h5")
        assert (arrays["x"] == snapshot["x"]).all()
        assert arrays["density" if kind == "moments" else "density_r_theta"] == pytest.approx(
            snapshot["density"]
        )
    index = ElementTree.parse(next(result.folder.rglob("snapshots*.x*mf")))
    assert {it.get("GeometryType") for it in index.iter("Geometry")} == {"X_Y"}
    assert {it.get("Name") for it in index.iter("Attribute")} == {"phi", "density"}


def test_workers_share_the_field(vlasta):
    fine = points(r=300, theta=230) | {"time.dt": 0.02, "granularity.space_blocks": 2}
    alone = run_rough(vlasta, "mapped", fine | {"runtime.cpus": 1}, output="alone")
    shared = run_rough(vlasta, "mapped", fine | {"runtime.cpus": 3})
    assert "fft_residual" in shared.summary()["tasks"].keys() - alone.summary()["tasks"].keys()
    assert shared.snapshot(STEPS)["phi"] == pytest.approx(alone.snapshot(STEPS)["phi"], abs=1e-12)


REFUSED = [
    ({"constants.delta": 0.6}, "the map is folded"),
    ({"geometry.x": "r*cos(2*theta)", "geometry.y": "r*sin(2*theta)"}, "2 times round its pole"),
    (
        {"geometry.x": "r^2*cos(theta)", "geometry.y": "r^2*sin(theta)"},
        "the map is (pinched|folded)",
    ),
    ({"geometry.x": "(r + 0.1)*cos(theta)"}, "the pole must be one point"),
    ({"geometry.y": "r*sin(0.9*theta)"}, "must close after one turn"),
    ({"geometry.y": "0"}, "no area"),
    ({"geometry.x": "y"}, '"y", which is not known'),
    ({"field.alpha": "x"}, "field.alpha: it must be positive"),
    ({"field.beta": "-r"}, "field.beta: it must not be negative"),
    ({"field.alpha": "exp(30*x)"}, "change too much with theta"),
    ({"grid.r.min": 0.1}, "need a full disc"),
    ({"constants.x": 1}, "rename the constant"),
    ({"initial.steady": '{density = "r"}'}, '"r", which is not known'),
    (points(r=8000, theta=8000), "may have 16777216 points"),
]


@pytest.mark.parametrize(("settings", "message"), REFUSED)
def test_refusals(vlasta, settings, message):
    result = vlasta.run(CONFIG, settings, status=2)
    assert re.search(message, result.error())
    assert not result.folder.exists()
    assert (
        vlasta("check", CONFIGS / CONFIG, *set_options(settings), status=2).error()
        == result.error()
    )


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"initial.steady": '{density = "-1 - phi"}'}, "nowhere positive"),
        ({"time.dt": 1e4}, "substeps to follow the initial flow"),
    ],
)
def test_refusals_that_need_the_field(vlasta, settings, message):
    result = vlasta.run(
        CONFIG, disc("Czarny", 16) | {"initial.density": "1", "time.steps": 1} | settings, status=2
    )
    assert message in result.error()
    assert not result.folder.exists()
