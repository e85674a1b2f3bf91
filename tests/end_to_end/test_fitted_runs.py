"""plots/fit.json of real runs, against the roots of their dispersion relations."""

import json
import shutil

import h5py
import numpy as np
import pytest
from program import Program, Settings


def fit_of(vlasta: Program, config: str, settings: Settings) -> dict:
    folder = vlasta.run(config, {"runtime.cpus": 1, **settings}).folder
    assert vlasta("plot", folder).stderr == ""
    return json.loads((folder / "plots/fit.json").read_text())


def assert_root(fit, root, tolerance=0.01):
    assert fit["rate"] == pytest.approx(root.imag, rel=tolerance)
    assert fit["frequency"] == pytest.approx(root.real, rel=tolerance)


def pulse(strength):
    ramps = "(tanh((t - 25)/5) - tanh((t - 55)/5))/2"
    return {
        "constants.amplitude": 0,
        "grid.x.points": 32,
        "drive.ex": f"{strength}*sin(k*x - 1.1598*t) * {ramps}",
        "time.dt": 0.1,
        "time.end": 200,
    }


def test_a_pulse_is_fitted_after_it_has_ended(vlasta):
    fit = fit_of(vlasta, "landau_k03.toml", pulse(1e-6))
    assert_root(fit, 1.159846 - 0.012620j)
    assert 65 < fit["window"][0] < fit["window"][1] <= 200


def test_a_drift_shifts_both_waves(vlasta):
    drifting = {"species.electrons.velocity": "exp(-(vx + 1)^2/2)/sqrt(2*pi)", "time.dt": 0.1}
    fit = fit_of(vlasta, "landau_k05.toml", drifting | {"grid.vx.points": 64, "time.end": 120})
    assert_root(fit, -1.415662 - 0.5 - 0.153359j)
    assert fit["second_frequency"] == pytest.approx(1.415662 - 0.5, rel=0.01)
    assert fit["window"][1] < 2 * np.pi / (0.5 * 16 / 64), "the recurrence"


def test_hydrogen_sound_is_found_under_a_langmuir_wave_that_never_fades(vlasta):
    settings = {
        "constants.k": 0.2,
        "constants.ion_mass": 1836,
        "grid.x.points": 8,
        "scheme.interpolation": "spline5",
        "species.ions.vx.points": 64,
        "time.end": 2000,
    }
    root = 0.0054385 - 0.00015564j  # From the plasma dispersion function, with Ti/Te = 0.1.
    assert_root(fit_of(vlasta, "ion_acoustic.toml", settings), root)


def test_the_mode_that_grows_first_counts_and_not_the_merged_vortex(vlasta):
    settings = {
        "constants.k": 0.1,
        "species.electrons.density": "1 + amplitude*(cos(k*x) + cos(2*k*x))",
        "time.end": 150,
    }
    fit = fit_of(vlasta, "two_stream.toml", settings)
    assert_root(fit, 0.225844j)
    assert fit["mode"] == [2]


DISC = {"grid.theta.points": 64, "time.end": 25, "output.snapshot_every": 0}


def test_a_diocotron_past_mode_6_is_fitted_by_default(vlasta):
    fit = fit_of(vlasta, "diocotron_disc.toml", DISC | {"output.modes": "auto"})
    assert (fit["mode"], fit["rate"]) == ([9], pytest.approx(0.179631, rel=0.02))


NO_FITS = {
    "endless drive": (
        "landau_k03.toml",
        pulse(1e-6) | {"drive.ex": "1e-12*sin(k*x - 0.9*t)*exp(0.1*t)", "time.end": 60},
        "forced response",
    ),
    "trapped after a pulse": (
        "landau_k03.toml",
        pulse(3e-3) | {"time.end": 480},
        "Lower the perturbation",
    ),
    "strong damping": (
        "landau_k05.toml",
        {"constants.amplitude": 0.5, "time.dt": 0.1, "time.end": 100},
        "no linear phase",
    ),
    "unrecorded mode": ("diocotron_disc.toml", DISC | {"output.modes": [1, 2, 3]}, "output.modes"),
}


@pytest.mark.parametrize("name", NO_FITS)
def test_without_a_linear_phase_the_reason_is_given(vlasta, name):
    config, settings, reason = NO_FITS[name]
    fit = fit_of(vlasta, config, settings)
    assert (fit["rate"], fit["frequency"], fit["window"]) == (None, None, None)
    assert reason.lower() in fit["reason"].lower()


def test_a_quantity_that_starts_late_and_a_lost_config_leave_the_pictures(vlasta):
    folder = vlasta.run("landau_k05.toml", {"time.end": 20}).folder
    with h5py.File(folder / "diagnostics.h5", "r+") as file:
        file["source_energy"] = np.where(file["time"][:] < 10, np.nan, 0)
    vlasta("plot", folder)
    assert_root(json.loads((folder / "plots/fit.json").read_text()), 1.415662 - 0.153359j)

    shutil.rmtree(folder / "plots")
    (folder / "config.toml").unlink()
    assert "config.toml is missing" in vlasta("plot", folder).stdout
    assert (folder / "plots/conservation.png").exists()
