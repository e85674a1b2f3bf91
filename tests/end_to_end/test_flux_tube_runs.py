"""The flux tube on ranks, under other policies, resumed, and through the other commands."""

import json

import numpy as np
import pytest
from flux_tube_case import (
    COARSE,
    COLLISIONS,
    LINEAR,
    ROUGH,
    ROUGH_LINEAR,
    TURBULENCE,
    assert_tubes_agree,
)
from program import CONFIGS, read_arrays, set_options

TILES = {"granularity.space_blocks": 3, "granularity.batch": 7}
TRANSPOSE = {"runtime.exchange": "transpose"}
HALO = {"runtime.exchange": "halo"}
UNFUSED = {"granularity.fuse": False}
CASES = {
    "turbulent": ROUGH,
    "collisional": ROUGH | COLLISIONS,
    "linear": ROUGH_LINEAR,
    "linear-collisional": ROUGH_LINEAR | COLLISIONS,
}


@pytest.fixture(scope="module")
def alone(module_vlasta):
    return {
        name: module_vlasta.run(TURBULENCE, case | {"runtime.cpus": 1}, output=name)
        for name, case in CASES.items()
    }


@pytest.mark.parametrize("name", CASES)
@pytest.mark.parametrize(
    ("ranks", "settings"),
    [(1, UNFUSED | TILES), (3, TRANSPOSE | TILES), (3, HALO), (2, HALO | UNFUSED | TILES), (6, {})],
)
def test_ranks_and_tilings_agree_with_one(vlasta, alone, name, ranks, settings):
    assert_tubes_agree(vlasta.run(TURBULENCE, CASES[name] | settings, ranks=ranks), alone[name])


def test_no_policy_or_tiling_changes_a_bit_of_turbulence(vlasta):
    case = CASES["collisional"] | {"time.steps": 2}
    expected = vlasta.run(TURBULENCE, case | {"runtime.cpus": 1})
    for policy in vlasta.policies()[2::3]:
        result = vlasta.run(TURBULENCE, case | TILES, "--scheduler", policy, output=policy)
        assert_tubes_agree(result, expected, tolerance=0)


@pytest.mark.parametrize("name", CASES)
def test_float32_agrees_to_its_rounding(vlasta, alone, name):
    result = vlasta.run(TURBULENCE, CASES[name] | TILES | {"scheme.precision": "float32"}, ranks=2)
    assert_tubes_agree(result, alone[name], tolerance=2e-4)
    assert result.snapshot(8)["electrons/f"].dtype == np.float32


@pytest.mark.parametrize("precision", ["float64", "float32"])
@pytest.mark.parametrize("name", ["turbulent", "linear"])
def test_stops_at_and_within_steps_keep_the_bits(vlasta, name, precision):
    case = CASES[name] | {"scheme.precision": precision, "time.dt": 0.6, "time.steps": 3}
    whole = vlasta.run(TURBULENCE, case, output="whole")
    vlasta.run(TURBULENCE, case | {"time.steps": 1, "output.checkpoint_every": 1})
    for _ in range(2):
        stopped = vlasta.run(TURBULENCE, case | {"time.wall_limit": 1e-9}, "--resume", status=3)
        assert "begun_step" in read_arrays(stopped.folder / "checkpoint.h5")
    resumed = vlasta.run(TURBULENCE, case, "--resume")
    for file in resumed.folder.glob("*/step_000001.h5"):
        file.unlink()
    assert_tubes_agree(resumed, whole, tolerance=0)


def test_a_converged_run_stays_finished_until_it_is_asked_to_go_on(vlasta):
    case = COARSE | {"grid.ky": [0.3], "output.checkpoint_every": 1000, "time.end": 40}
    first = vlasta.run(LINEAR, case, ranks=2).diagnostics()
    assert len(first["time"]) < 30
    again = vlasta.run(LINEAR, case, "--resume").diagnostics()
    assert np.array_equal(again["growth_rate"], first["growth_rate"])
    longer = vlasta.run(LINEAR, case | {"diagnostics.stop_when_converged": False}, "--resume")
    assert longer.diagnostics()["time"][-1] == 40


def test_the_seed_alone_sets_the_noise(vlasta, alone):
    def first_phi(settings):
        result = vlasta.run(TURBULENCE, ROUGH | {"time.steps": 0} | settings, "--overwrite")
        return result.snapshot(0)["phi"]

    expected = alone["turbulent"].snapshot(0)["phi"]
    assert np.array_equal(first_phi({}), expected)
    assert np.abs(first_phi({"initial.seed": 2}) - expected).max() > np.abs(expected).max() / 2


def test_the_pca_sees_each_species_and_rebuilds_it(vlasta, alone):
    """With as many components as velocities, nothing is lost."""
    settings = {"pca.components": 30, "pca.every": 4}
    result = vlasta.run(TURBULENCE, ROUGH | TRANSPOSE | settings, ranks=2)
    vlasta("rebuild", result.folder, "--write", "rebuilt.h5")
    rebuilt, expected = read_arrays(vlasta.cwd / "rebuilt.h5"), alone["turbulent"].snapshot(8)
    for name in ("ions/f", "electrons/f", "phi", "apar"):
        assert np.abs(rebuilt[name] - expected[name]).max() < 1e-6 * np.abs(expected[name]).max()


@pytest.mark.parametrize("name", ["turbulent", "linear"])
def test_trace_and_tune(vlasta, name):
    result = vlasta.run(TURBULENCE, CASES[name], "--trace")
    assert "sweep_stage" in vlasta("trace", result.folder).stdout
    words = ["tune", CONFIGS / TURBULENCE, *set_options(CASES[name]), "--write", "tuned.toml"]
    vlasta(*words, "--budget", 2)
    assert_tubes_agree(vlasta.run(vlasta.cwd / "tuned.toml", output="tuned"), result)


def pictures_of(vlasta, result):
    vlasta("plot", result.folder)
    return {file.stem for file in (result.folder / "plots").glob("*.png")}


def test_plot_draws_the_fluxes_and_the_zonal_flow(vlasta, alone):
    expected = {"heat_flux", "zonal_flow", "energies", "spectra", "potential"}
    expected |= {"moments-electrons", "phase_space-electrons-theta_v"}
    assert pictures_of(vlasta, alone["turbulent"]) >= expected


def test_plot_draws_the_modes_and_gives_the_fastest(vlasta):
    result = vlasta.run(LINEAR, COARSE | {"grid.ky": [0.2, 0.4]})
    assert pictures_of(vlasta, result) == {"growth", "mode_structure"}
    fit = json.loads((result.folder / "plots/fit.json").read_text())
    assert (fit["ky"], fit["rate"]) == (0.4, result.diagnostics()["growth_rate"][-1, 1])
    vlasta.run(LINEAR, COARSE | {"time.steps": 1}, "--overwrite")
    assert not (result.folder / "plots").exists()
