"""A run of the gyrokinetic slab is right, or is refused or stopped with the cause and the mend."""

import re
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from program import CONFIGS, ROOT, read_arrays, set_options

ITG = "slab_itg.toml"
SHORT_WAVE = {"constants.ky": 4, "time.end": 250}
# Modes of y up to ky = 4, of which twelve nodes in mu hold those up to 3.
WIDE = {"grid.y.points": 18}
EVERY_WAVE = {"initial.perturbation": "1e-6*sin(1000*sin(y + 3*z))"}
RELEASED = Path(__file__).with_name("released") / "stopped/slab"


def amplitudes(rows, mode=0):
    return rows["mode_real"][:, mode] + 1j * rows["mode_imag"][:, mode]


def imbalance(rows):
    energy = rows["free_energy"]
    change = rows["integrated_drive"] - rows["integrated_dissipation"]
    return np.abs(energy - energy[0] - change) / np.maximum.accumulate(energy)


@pytest.mark.parametrize(
    ("settings", "check"),
    [
        (SHORT_WAVE, "mu_resolution"),
        (SHORT_WAVE | {"plasma.eta": 0}, "mu_resolution"),
        (SHORT_WAVE | {"initial.perturbation": "(v + mu)*cos(ky*y + kz*z)"}, "mu_resolution"),
        (WIDE | EVERY_WAVE, "mu_resolution"),
        (
            WIDE | {"initial.perturbation": "cos(y/2 + kz*z) + 1e-5*cos(4*y + kz*z)"},
            "mu_resolution",
        ),
        ({"grid.mu.max": 4}, "mu_resolution"),
        ({"grid.mu.points": 1}, "mu_resolution"),
        ({"grid.v.points": 8}, "velocity_resolution"),
        ({"grid.v.min": -3, "grid.v.max": 3}, "velocity_edge"),
        ({"grid.v.min": 0}, "velocity_edge"),
    ],
)
def test_a_grid_that_cannot_hold_the_case_is_refused(vlasta, settings, check):
    for command in ("check", "run"):
        error = vlasta(command, CONFIGS / ITG, *set_options(settings), status=2).error()
        assert f'checks.allow = ["{check}"]' in error
    assert list(vlasta.cwd.iterdir()) == []
    vlasta("check", CONFIGS / ITG, *set_options(settings | {"checks.allow": [check]}))


@pytest.mark.parametrize(
    "settings",
    [
        WIDE,
        WIDE | EVERY_WAVE | {"plasma.hyperviscosity": 0.01},
        WIDE | EVERY_WAVE | {"plasma.eta": 0.5},
        {"grid.mu.max": 8, "grid.v.min": -4, "grid.v.max": 4, "grid.v.points": 16},
        {"initial.perturbation": "v*cos(ky*y)"},
        {"initial.perturbation": "0"},
    ],
    ids=["not seeded", "damped", "stable", "narrow", "no field", "nothing"],
)
def test_waves_that_do_not_matter_are_not_judged(vlasta, settings):
    vlasta.run(ITG, settings | {"time.end": 50, "runtime.cpus": 1})


def test_the_benchmark_is_sound(vlasta):
    """The same wavenumbers, in a box an eighth as wide."""
    sizes = {"x.points": 32, "x.max": 31.25, "y.points": 16, "y.max": 15.625, "z.points": 8}
    settings = {f"grid.{key}": value for key, value in (sizes | {"z.max": 62.5}).items()}
    rows = vlasta.run(ROOT / "perf/slab_256.toml", settings).diagnostics()
    assert rows["substeps"].max() == 1


def test_the_mend_for_a_short_wave_gives_its_root(vlasta):
    nodes = re.search(r"grid.mu = (\{.*?\})", vlasta.run(ITG, SHORT_WAVE, status=2).error())[1]
    mode = amplitudes(vlasta.run(ITG, SHORT_WAVE | {"grid.mu": nodes}).diagnostics())
    measured = 1j * np.log(mode[-1] / mode[-2]) / 0.25
    assert measured == pytest.approx(-0.305686 + 0.100072j, abs=1e-4)


def test_short_waves_that_come_to_hold_the_energy_stop_the_run(vlasta):
    """The seeded wave, at ky = 1, all but stands still beside the one at ky = 4."""
    seeds = "cos(y + kz*z) + 1e-9*cos(4*y + kz*z)"
    case = {"constants.ky": 1, "grid.y.points": 10, "initial.perturbation": seeds}
    case |= {"time.dt": 2, "time.end": 300}
    stopped = vlasta.run(ITG, case, status=1)
    assert re.search(r'k_perp = 4 have come to hold.*\["mu_resolution"\]', stopped.error())
    spectrum = stopped.diagnostics()["phi_spectrum_ky"][-1]
    assert 0.01 < spectrum[4] / spectrum[1] < 10
    resumed = vlasta.run(ITG, case | {"checks.allow": ["mu_resolution"]}, "--resume")
    assert resumed.summary()["first_step"] > 50


def test_a_broken_balance_stops_the_run(vlasta):
    """Substeps are chosen for thermal ions, and this g is far faster."""
    beam = "exp(v^2/4 - 4*(v - 11)^2)*cos(kz*z)"
    case = {"grid.v.min": -12, "grid.v.max": 12, "initial.perturbation": beam, "time.dt": 20}
    stopped = vlasta.run(ITG, case, status=1)
    assert '["energy_balance"]' in stopped.error()
    waived = vlasta.run(ITG, case | {"checks.allow": ["energy_balance"]}, "--resume")
    assert imbalance(waived.diagnostics()).max() > 0.01
    dt = re.search(r"time.dt under ([\d.]+\d)", stopped.error())[1]
    assert (
        imbalance(vlasta.run(ITG, case | {"time.dt": dt}, output="mended").diagnostics()).max()
        < 0.01
    )


def test_a_very_long_step_gives_the_root_and_the_balance(vlasta):
    rows = vlasta.run(ITG, {"time.dt": 100, "time.steps": 2}).diagnostics()
    growth = amplitudes(rows)[2] / amplitudes(rows)[1]
    root = -0.175441 + 0.150370j
    assert abs(np.log(growth / np.exp(-100j * root))) / 100 < 1e-4
    assert imbalance(rows).max() < 1e-3


ZONAL_FLOW = {
    "grid.x": '{points = 16, min = 0, max = "10*pi"}',
    "grid.v.points": 16,
    "grid.mu.points": 8,
    "plasma.eta": 0,
    "initial.perturbation": "0.1*cos(0.2*x) + 1e-6*cos(ky*y)",
}


@pytest.mark.parametrize(
    ("settings", "end"),
    [
        ({"plasma.eta": 0, "grid.z.points": 1, "initial.perturbation": "cos(ky*y)"}, 100),
        ({"plasma.eta": 0, "plasma.tau": 0.02, "initial.perturbation": "cos(kz*z)"}, 100),
        ({"plasma.hyperviscosity": 32}, 4),
        (ZONAL_FLOW | {"initial.perturbation": "cos(0.2*x) + 1e-6*cos(ky*y)"}, 4),
    ],
    ids=["drift wave", "sound", "hyperviscosity", "zonal flow"],
)
def test_one_long_step_agrees_with_many_short_ones(vlasta, settings, end):
    """In each, the wave that matters is the one that limits a stable step."""

    def last_phi(steps):
        case = settings | {"time.dt": end / steps, "time.steps": steps, "runtime.cpus": 1}
        result = vlasta.run(ITG, case | {"output.snapshot_every": steps}, output=f"{steps}")
        phi = result.snapshot(steps)["phi"]
        return phi - phi.mean(axis=(0, 1))

    long, short = last_phi(1), last_phi(800)
    assert np.abs(long - short).max() < 0.01 * np.abs(short).max()


def test_a_wave_keeps_its_energy_over_a_hundred_periods(vlasta):
    wave = {"plasma.eta": 0, "grid.z.points": 1, "initial.perturbation": "cos(ky*y)"}
    rows = vlasta.run(ITG, wave | {"time.dt": 200, "time.steps": 10}).diagnostics()
    assert np.ptp(rows["free_energy"]) < 0.01 * rows["free_energy"][0]


@pytest.mark.parametrize("kept", ["checkpoint.h5", "config.toml"])
def test_a_run_of_version_0_1_keeps_its_equations(vlasta, kept):
    """From its checkpoint alone, or from the config of a run that was killed before its first."""
    (vlasta.cwd / "out").mkdir()
    shutil.copy(RELEASED / "run" / kept, vlasta.cwd / "out")
    case = RELEASED / "case.toml"
    refused = vlasta.run(case, {"plasma.zonal_response": True}, "--resume", status=2)
    assert "plasma.zonal_response was false, and is now true" in refused.error()
    for steps in (24, 32):
        result = vlasta.run(case, {"time.steps": steps, "output.checkpoint_every": 8}, "--resume")
        stored = tomllib.loads((result.folder / "config.toml").read_text())
        assert stored["plasma"]["zonal_response"] is False
    expected = read_arrays(RELEASED / "continued.h5")["field_energy"]
    assert result.diagnostics()["field_energy"] == pytest.approx(expected, rel=1e-10)

    anew = vlasta.run(case, {"time.steps": 1}, "--resume", output="new")
    assert anew.diagnostics()["field_energy"][0] > 2 * expected[0]


def test_its_pca_is_rebuilt_with_its_own_field(vlasta):
    folder = shutil.copytree(RELEASED / "run", vlasta.cwd / "out")
    vlasta("rebuild", folder, "--step", 8, "--write", "rebuilt.h5")
    expected = read_arrays(folder / "moments/step_000008.h5")["phi"]
    rebuilt = read_arrays(vlasta.cwd / "rebuilt.h5")["phi"]
    assert np.abs(rebuilt - expected).max() < 0.2 * np.abs(expected).max()
