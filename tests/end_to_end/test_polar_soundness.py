"""The polar models conserve, take the substeps that they need, and name what they cannot hold."""

import numpy as np
import pytest
from polar_cases import DIFFERENCES, DIOCOTRON, QUIET, RINGS, fitted, points
from program import CONFIGS, set_options


def drift(values):
    return np.abs(values - values[0]).max()


def test_a_ring_that_rolls_up_keeps_its_invariants(vlasta):
    """The energy and the angular momentum are not imposed, and so vouch for the mass."""
    rows = vlasta.run("diocotron.toml", QUIET | points(r=145) | {"time.dt": 0.2}).diagnostics()
    assert rows["phi_fluctuation"].max() > 1e5 * rows["phi_fluctuation"][0]
    for name, bound in {"mass": 1e-13, "total_energy": 5e-3, "angular_momentum": 5e-3}.items():
        assert drift(rows[name]) < bound * rows[name][0], name


def test_saturation_takes_its_energy_from_the_ions(vlasta):
    settings = points(r=48, theta=48, v=24) | {"constants.epsilon": 1e-2, "time.end": 1800}
    rows = vlasta.run("itg.toml", QUIET | settings).diagnostics()
    assert rows["field_energy"].max() > 50
    assert drift(rows["total_energy"]) < 0.05 * rows["field_energy"].max()
    assert drift(rows["mass"]) < 1e-8 * rows["mass"][0]


FLAT = {"profiles.ion_temperature": "1", "profiles.electron_temperature": "1"}
SMALL = QUIET | points(r=16, theta=16, z=4, v=24) | {"output.modes": "auto"}


@pytest.mark.parametrize(
    "settings", [{"time.dt": 9}, {"time.dt": 50}, DIFFERENCES | {"time.dt": 200}]
)
def test_nothing_grows_without_a_temperature_gradient(vlasta, settings):
    result = vlasta.run("itg.toml", SMALL | FLAT | settings | {"time.end": 8000})
    size = result.diagnostics()["phi_fluctuation"]
    assert size.max() <= size[0]
    assert size[-1] > 0.5 * size[0]


def test_a_long_step_gives_the_itg_root(vlasta):
    settings = points(r=48, theta=12, z=8, v=32) | {"constants.epsilon": 1e-10, "time.end": 3000}
    settings |= {"time.dt": 250, "output.modes": [[5, 1]]}
    wave = fitted(vlasta.run("itg.toml", QUIET | settings), 2000)
    assert wave == pytest.approx(-2.162e-3 + 3.547e-3j, rel=0.01)


@pytest.mark.parametrize("name", ["grounded", "disc"])
def test_a_long_step_gives_the_diocotron_rate(vlasta, name):
    config, settings, start, rate = DIOCOTRON[name]
    result = vlasta.run(config, settings | QUIET | {"time.dt": 5})
    assert fitted(result, start).imag == pytest.approx(rate, rel=0.01)


STRONG = SMALL | points(theta=32) | {"time.dt": 40}
GROWING = STRONG | DIFFERENCES | {"constants.epsilon": 1e-2, "time.steps": 40}


def test_differences_take_more_substeps_as_the_flow_grows(vlasta):
    rows = vlasta.run("itg.toml", GROWING).diagnostics()
    short = vlasta.run("itg.toml", GROWING | {"time.dt": 4, "time.steps": 400}, output="short")
    assert rows["substeps"][-1] > rows["substeps"][1]
    expected = short.diagnostics()["phi_fluctuation"][::10]
    np.testing.assert_allclose(rows["phi_fluctuation"], expected, 0.01)


def test_a_strong_flow_takes_substeps_of_its_own(vlasta):
    """With flat profiles and no z, the equilibrium has no waves to ask for any."""
    settings = STRONG | FLAT | points(z=1) | {"profiles.density": "1", "time.steps": 4}
    settings["initial.perturbation"] = "0.3*exp(-(r - 7)^2/8)*(1 + cos(2*theta))"
    settings["output.modes"] = [[2, 0]]
    rows = vlasta.run("itg.toml", settings).diagnostics()
    short = vlasta.run("itg.toml", settings | {"time.dt": 1, "time.steps": 160}, output="short")
    assert rows["substeps"][1:].min() > 4
    expected = short.diagnostics()["mode_norm"][::40]
    np.testing.assert_allclose(rows["mode_norm"], expected, 0.01)


def test_substeps_that_change_are_the_same_on_ranks_and_resume_with_the_same_bits(vlasta):
    whole = vlasta.run("itg.toml", GROWING, output="whole").diagnostics()
    stop = int(np.flatnonzero(np.diff(whole["substeps"]) > 0)[-1])
    vlasta.run("itg.toml", GROWING | {"time.steps": stop, "output.checkpoint_every": stop})
    resumed = vlasta.run("itg.toml", GROWING, "--resume").diagnostics()
    for name, values in whole.items():
        np.testing.assert_array_equal(resumed[name], values, name)
    on_ranks = vlasta.run("itg.toml", GROWING, output="ranks", ranks=2).diagnostics()
    np.testing.assert_array_equal(on_ranks["substeps"], whole["substeps"])


UNSOUND = [
    ("velocity_resolution", {"profiles.ion_temperature": "exp(-r/4)"}, "at r = 14.5"),
    ("velocity_edge", {"profiles.ion_temperature": "1 + r/2"}, "at r = 14.5"),
    ("velocity_edge", {"grid.v.min": -2}, "cut off"),
    ("velocity_edge", {"initial.perturbation": "0.1*exp(v^2/3)*(v > 0)"}, "the perturbation"),
    ("mu_resolution", RINGS | {"grid.mu": "{points = 8, max = 4}"}, "grid.mu"),
    ("mu_resolution", RINGS | {"grid.mu": "{points = 1}"}, "grid.mu"),
    ("negative_start", {"constants.epsilon": 1.5}, "makes f negative"),
    ("negative_start", {"initial.perturbation": "v*cos(theta)"}, "makes f negative"),
    ("space_resolution", {"constants.m": 11}, "11 waves along theta"),
    ("space_resolution", {"initial.perturbation": "1e-6*cos(theta + 3*z/R)"}, "3 waves along z"),
    ("time_step", {"time.dt": 1e5}, "substeps"),
]


@pytest.mark.parametrize(("check", "settings", "cause"), UNSOUND)
def test_an_unsound_start_is_refused_by_name(vlasta, check, settings, cause):
    settings = SMALL | settings | {"time.steps": 0}
    result = vlasta.run("itg.toml", settings, status=2)
    assert cause in result.error()
    assert f'["{check}"]' in result.error()
    assert not result.folder.exists()
    assert cause in vlasta("check", CONFIGS / "itg.toml", *set_options(settings), status=2).error()
    vlasta("check", CONFIGS / "itg.toml", *set_options(settings | {"checks.allow": [check]}))


def test_a_start_that_is_too_fast_for_its_step_is_refused(vlasta):
    assert '["time_step"]' in vlasta.run("diocotron.toml", {"time.dt": 1e3}, status=2).error()


def test_a_wave_of_guiding_centres_needs_five_points(vlasta):
    """On these, its rate would be 16% low."""
    settings = points(theta=32) | {"output.modes": "auto"}
    assert '["space_resolution"]' in vlasta.run("diocotron_disc.toml", settings, status=2).error()


def test_guiding_centres_may_be_signed(vlasta):
    settings = points(r=64, theta=64) | {"initial.density": "exp(-(r - 5)^2)*sin(2*theta)"}
    rows = vlasta.run("diocotron.toml", QUIET | settings | {"time.steps": 50}).diagnostics()
    assert drift(rows["mass"]) < 1e-12
    assert drift(rows["total_energy"]) < 1e-3 * rows["total_energy"][0]


SHEER = SMALL | points(z=8) | {"constants.R": 1, "time.dt": 0.1, "time.steps": 100}
HOLE = "-0.999*(abs(r - 7) < 3)*(cos(theta + z/R) > 0)"
NEGATIVE = ["negative_density", "negative_temperature"]
ROUGH_RING = QUIET | points(r=19, theta=8) | {"initial.density": "(abs(r - 5) < 1)*sin(3*theta)"}
GONE_BAD = [
    ("negative_density", "itg.toml", SHEER | {"initial.perturbation": HOLE}, NEGATIVE[1:]),
    ("negative_temperature", "itg.toml", SHEER | {"initial.perturbation": HOLE}, NEGATIVE[:1]),
    (
        "outflow",
        "itg.toml",
        SHEER
        | {"grid.v.min": -4.5, "grid.v.max": 4.5, "profiles.electron_temperature": "100"}
        | {"initial.perturbation": "0.9*cos(z/R)"},
        [*NEGATIVE, "energy_balance"],
    ),
    (
        "energy_balance",
        "itg.toml",
        SHEER
        | {"grid.v.min": -4.5, "grid.v.max": 4.5, "profiles.electron_temperature": "100"}
        | {"initial.perturbation": "0.9*cos(z/R)"},
        [*NEGATIVE, "outflow"],
    ),
    (
        "energy_balance",
        "diocotron.toml",
        ROUGH_RING | {"time.steps": 300, "output.modes": "auto"},
        ["space_resolution"],
    ),
]


@pytest.mark.parametrize(("check", "config", "settings", "waived"), GONE_BAD)
def test_a_run_that_goes_bad_stops_with_a_checkpoint(vlasta, check, config, settings, waived):
    result = vlasta.run(config, settings | {"checks.allow": waived}, status=1)
    assert f'["{check}"]' in result.error()
    last = len(result.diagnostics()["time"]) + 1
    further = {"checks.allow": [*waived, check], "time.steps": last}
    assert vlasta.run(config, settings | further, "--resume").summary()["first_step"] > 0
