"""The in-situ PCA against a batch SVD, on any tiles and ranks, and across resumes."""

import random
import signal

import h5py
import numpy as np
import pytest
import xarray as xr
from cases import rough_case, tiles
from principal_components import (
    Components,
    assert_is_a_good_pca,
    assert_same_pca,
    error_over_batch,
    norms,
    sampling,
    singular_values,
)
from program import CONFIGS, read_arrays, set_options
from small_case import SMALL, assert_same_bits, assert_same_run, contents

STIRRED = {
    "species.electrons.density": "1 + 0.5*cos(k*x)*cos(k*y) + 0.3*sin(k*x + 2*k*y)",
    "time.dt": 0.25,
    "time.steps": 24,
}
USUAL = STIRRED | sampling(6, 3)


def stored(result):
    return read_arrays(result.folder / "pca.h5")


def pca_of(result, species="electrons"):
    return Components(result.folder, species)


@pytest.fixture(scope="module")
def usual(module_vlasta):
    return module_vlasta.run(SMALL, USUAL)


def test_each_species_is_as_good_as_a_batch_svd(usual):
    for species in ("electrons", "ions"):
        assert_is_a_good_pca(pca_of(usual, species))


@pytest.mark.parametrize(("components", "every"), [(4, 10), (16, 10), (24, 200)])
def test_a_basis_that_moves_far_keeps_earlier_times(vlasta, components, every):
    """The waves grow by four orders of magnitude and then trap the beams."""
    settings = {"grid.x.points": 32, "grid.vx.points": 128, "constants.amplitude": 1e-4} | sampling(
        components, every
    )
    assert_is_a_good_pca(pca_of(vlasta.run("two_stream.toml", settings)))


@pytest.mark.parametrize("seed", range(6))
def test_any_axes_may_be_features_on_any_tiles(vlasta, seed):
    chance = random.Random(seed)
    dimensions = 2 + seed % 2
    space, velocities = (
        [chance.randint(6, 19 - 4 * dimensions) for _ in range(dimensions)] for _ in "xv"
    )
    names = [*"xyz"[:dimensions], *(f"v{axis}" for axis in "xyz"[:dimensions])]
    features = chance.sample(names, chance.randint(2, len(names) - 1))
    case = rough_case(space, velocities, "lagrange3", steps=6, seed=seed)
    cut = tiles(chance.randint(1, 23), chance.randint(1, 11), fuse=seed != 2)
    cut_finely = pca_of(case.run(vlasta, "cut", sampling(3, 1, features) | cut), "species0")
    assert sorted(cut_finely.features) == sorted(features)
    assert_is_a_good_pca(cut_finely)
    assert_same_pca(
        cut_finely,
        pca_of(case.run(vlasta, "whole", sampling(3, 1, features) | tiles(1, 1)), "species0"),
    )


@pytest.mark.parametrize(("features", "count"), [(["vy"], 18), (["x", "y"], 160)])
def test_all_components_lose_nothing(vlasta, features, count):
    pca = pca_of(vlasta.run(SMALL, STIRRED | sampling(count, 4, features)))
    assert np.abs(pca.rebuilt() - pca.snapshots()).max() < 1e-13
    assert pca.arrays["explained_variance_ratio"].sum() == pytest.approx(1, abs=1e-11)


def test_a_faint_wave_is_found_beside_a_varied_equilibrium(vlasta):
    """Its variance is 1e-16 of that of the Maxwellian, which here is part of the samples."""
    faint = {"species.electrons.density": "1 + 1e-8*cos(k*x)*cos(k*y)"}
    pca = pca_of(vlasta.run(SMALL, faint | sampling(5, 2, ["x", "vy"])))
    assert error_over_batch(pca) < 1.1


def test_a_state_with_no_variance_has_a_basis_and_no_error(vlasta):
    uniform = {"species.electrons.density": "1", "time.steps": 0}
    pca = pca_of(vlasta.run(SMALL, uniform | sampling(5, 1)))
    assert all(np.isfinite(array).all() for array in pca.arrays.values())
    np.testing.assert_allclose(pca.basis @ pca.basis.T, np.eye(5), atol=1e-13)
    np.testing.assert_allclose(pca.rebuilt(), pca.snapshots(), atol=1e-15)


@pytest.mark.parametrize(("exchange", "ranks"), [("halo", 3), ("transpose", 2)])
def test_ranks_agree_with_one(vlasta, exchange, ranks):
    settings = STIRRED | {"time.steps": 12} | sampling(5, 2, ["y", "vy"])
    several = vlasta.run(SMALL, settings | {"runtime.exchange": exchange}, ranks=ranks)
    assert_same_pca(pca_of(several), pca_of(vlasta.run(SMALL, settings, output="one")))


MOMENTS = {"pca.moments": ["1", "vx^2 + vy^2"], "pca.moment_weight": 2}


@pytest.mark.parametrize("features", [["x", "vx", "vy"], ["vy", "y", "vx"]])
def test_moments_give_the_best_basis_in_their_norm(vlasta, features):
    pca = pca_of(vlasta.run(SMALL, STIRRED | sampling(10, 3, features) | MOMENTS))
    vx, vy = np.meshgrid(pca.arrays["vx"], pca.arrays["vy"])
    weights = 2 * np.sqrt(12 / 20 * 12 / 18) * np.stack([vx**0, vx**2 + vy**2]).reshape(2, -1)

    def with_moments(states):
        moments = weights @ states.reshape(*states.shape[:2], vx.size, -1)
        return np.concatenate([states, moments.reshape(*states.shape[:2], -1)], axis=2)

    states = pca.snapshots()
    errors = norms(with_moments(pca.rebuilt() - states))
    values = singular_values(with_moments(states))
    assert 1 <= np.linalg.norm(errors) / np.linalg.norm(values[10:]) <= 1.1
    np.testing.assert_allclose(pca.mean, states.mean(axis=(0, 1)), atol=1e-14)
    np.testing.assert_allclose(pca.arrays["error"][:, -1], errors / norms(states), rtol=0.3)
    shares = values[:3] ** 2 / (values**2).sum()
    np.testing.assert_allclose(pca.arrays["explained_variance_ratio"][:3], shares, rtol=1e-3)


def test_moments_survive_a_resume_from_several_ranks(vlasta):
    settings = STIRRED | sampling(10, 3, ["x", "vx", "vy"]) | MOMENTS | {"time.steps": 12}
    vlasta.run(SMALL, settings | {"output.checkpoint_every": 7, "time.steps": 7}, ranks=2)
    resumed = vlasta.run(SMALL, settings, "--resume")
    assert_same_pca(pca_of(resumed), pca_of(vlasta.run(SMALL, settings, output="whole")))


@pytest.mark.parametrize("key", ["scheme.precision", "pca.precision"])
def test_float32_halves_the_coefficients(vlasta, key):
    pca = pca_of(vlasta.run(SMALL, USUAL | {key: "float32"}))
    assert pca.coefficients.dtype == np.float32
    assert error_over_batch(pca) <= 1.1
    assert "about" in vlasta("rebuild", pca.folder).stdout


def test_a_sudden_change_is_caught(vlasta):
    """One time has more new directions than the usual search tries."""
    case = rough_case([24, 12], [16, 14], "lagrange3", steps=4)
    result = case.run(vlasta, "out", sampling(40, 2))
    assert_is_a_good_pca(pca_of(result, "species0"))


def test_the_trajectory_keeps_its_bits(vlasta, usual):
    plain = vlasta.run(SMALL, USUAL | {"pca.every": 0})
    assert not (plain.folder / "pca.h5").exists()
    assert_same_run(usual, plain)


def test_neither_workers_nor_policy_nor_trace_change_a_bit(vlasta, usual):
    other = vlasta.run(SMALL, USUAL | {"runtime.cpus": 3}, "--scheduler", "dmdas", "--trace")
    assert_same_bits(stored(other), stored(usual))
    assert "reduction_pca_multiply" in vlasta("trace", other.folder).stdout


@pytest.mark.parametrize("first_step", [0, 10])
def test_resumes_give_the_bits_of_a_run_never_stopped(vlasta, first_step):
    settings = USUAL | {"output.checkpoint_every": 100, "pca.first_step": first_step}
    for steps in (3, 14, 24):
        resumed = vlasta.run(SMALL, settings | {"time.steps": steps}, "--resume")
    assert list(stored(resumed)["step"]) == [it for it in range(0, 25, 3) if it >= first_step]
    assert_same_bits(stored(resumed), stored(vlasta.run(SMALL, settings, output="whole")))


def test_a_resume_may_change_the_ranks(vlasta, usual):
    vlasta.run(SMALL, USUAL | {"output.checkpoint_every": 8, "time.steps": 8}, ranks=2)
    assert_same_pca(pca_of(vlasta.run(SMALL, USUAL, "--resume")), pca_of(usual))


def test_kills_lose_nothing(vlasta):
    settings = {"pca.every": 2, "pca.components": 3, "output.checkpoint_every": 5}
    checkpoint = vlasta.cwd / "out/checkpoint.h5"
    for partial in ("pca.h5.partial", "checkpoint.h5.partial", "pca.h5"):
        checkpoint_before = checkpoint.exists() and checkpoint.stat().st_mtime_ns
        job = vlasta.start(SMALL, settings | {"time.steps": 10**6}, "--resume")
        job.wait_until(
            lambda old=checkpoint_before: (
                checkpoint.exists() and checkpoint.stat().st_mtime_ns != old
            )
        )
        job.wait_for_file(partial)
        job.process.kill()
        assert len(stored(job.wait(-signal.SIGKILL))["step"]) >= 3
    with h5py.File(checkpoint) as opened:
        settings["time.steps"] = int(opened.attrs["step"]) + 8
    resumed = vlasta.run(SMALL, settings, "--resume")
    whole = vlasta.run(SMALL, settings | {"output.checkpoint_every": 10**6}, output="whole")
    assert_same_bits(stored(resumed), stored(whole))
    assert contents(resumed.folder).keys() == contents(whole.folder).keys()


def test_a_resume_refuses_another_pca(vlasta):
    vlasta.run(SMALL, USUAL | {"output.checkpoint_every": 3, "time.steps": 3})
    refused = vlasta.run(SMALL, USUAL | {"pca.components": 7}, "--resume", status=2)
    assert "pca.components was 6" in refused.error()


@pytest.mark.parametrize("engine", ["h5netcdf", "netcdf4"])
def test_xarray_rebuilds_f_by_the_names_of_the_axes(usual, engine):
    with xr.open_dataset(usual.folder / "pca.h5", group="ions", engine=engine) as pca:
        at = pca.sel(time=1.5)
        f = at["mean"] + at.coefficients.dot(at.basis)
        true = xr.load_dataset(usual.folder / "snapshots/step_000006.h5", group="ions").f
        error = np.sqrt(((f - true) ** 2).sum() / (true**2).sum())
        assert float(error) == pytest.approx(float(at.error.sel(component=6)), rel=0.3)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"pca.components": 253}, "pca.components: 253 components are more than the 252 features"),
        ({"pca.components": 0}, "pca.components: expected an integer from 1"),
        ({"pca.features": ["vx", "vz"]}, 'pca.features[1]: unknown value "vz"'),
        ({"pca.features": ["vx", "vx"]}, "listed twice"),
        ({"pca.features": []}, "at least one of"),
        ({"pca.features": "vx"}, "a list in square brackets"),
        ({"pca.moments": ["x"]}, "pca.moments[0]"),
        ({"pca.moments": ["1/vx"]}, "not finite"),
        ({"pca.moments": ["1e9"]}, "outweighs f"),
        ({"pca.moments": ["1"], "pca.features": ["x", "vx"]}, "add vy"),
        ({"pca.moment_weight": 0}, "a positive number"),
        ({"pca.every": -1}, "pca.every: expected"),
        ({"pca.component": 3}, "components"),
        ({"pca.every": 1, "time.steps": 10**9}, "pca.every: this run would store"),
        ({"pca.features": ["vy"], "grid.x.points": 1 << 20}, "pca.features: these make 18"),
    ],
)
def test_bad_input_is_refused(vlasta, settings, message):
    refused = vlasta.run(SMALL, settings, status=2)
    assert message in refused.error()
    assert not refused.folder.exists()


def test_a_state_that_blows_up_leaves_the_earlier_times(vlasta):
    settings = {"species.electrons.charge": -1e100, "species.electrons.mass": 1e-200}
    failed = vlasta.run(SMALL, settings | {"pca.every": 1, "checks.allow": ["time_step"]}, status=1)
    assert "finite" in failed.error()
    assert all(np.isfinite(array).all() for array in stored(failed).values())


def test_overwrite_removes_all_that_came_of_a_pca(vlasta):
    folder = vlasta.run(SMALL, {"pca.every": 5, "time.steps": 5}).folder
    vlasta("rebuild", folder)
    vlasta("rebuild", folder, "--moments")
    assert "pca-ions.png" in vlasta("plot", folder).stdout
    vlasta.run(SMALL, {"time.steps": 1}, "--overwrite")
    assert sorted(path.name for path in folder.iterdir()) == [
        "config.toml",
        "diagnostics.h5",
        "summary.json",
    ]


def test_rebuild_writes_f_and_states_its_error(vlasta, usual):
    pca = pca_of(usual)
    report = vlasta("rebuild", usual.folder, "--time", 2.25, "--components", 4, "--write", "f.h5")
    rebuilt = pca.as_matrix(vlasta.cwd / "f.h5")
    np.testing.assert_allclose(rebuilt, pca.rebuilt(4)[3], atol=1e-15)
    stated = float(report.stdout.split("electrons: ")[1].split("about ")[1].split(";")[0])
    assert stated == pytest.approx(
        (norms(pca.rebuilt(4) - pca.snapshots()) / norms(pca.snapshots()))[3], rel=0.1
    )


def test_one_rank_rebuilds_what_a_grid_of_ranks_stored(vlasta):
    settings = STIRRED | sampling(10, 4, ["y"]) | {"time.steps": 8, "runtime.rank_grid": "{vy=2}"}
    folder = vlasta.run(SMALL, settings, ranks=2).folder
    vlasta("rebuild", folder, "--step", 4)
    actual, expected = (
        read_arrays(folder / it / "step_000004.h5") for it in ("rebuilt", "snapshots")
    )
    np.testing.assert_allclose(actual["electrons/f"], expected["electrons/f"], atol=1e-12)


@pytest.mark.parametrize("ranks", [1, 2])
def test_all_components_rebuild_the_files_of_the_run(vlasta, ranks):
    settings = STIRRED | sampling(10, 4, ["y"]) | {"output.moments_every": 4, "time.steps": 8}
    folder = vlasta.run(SMALL, settings).folder
    for options, own, rebuilt in [
        ([], "snapshots", "rebuilt"),
        (["--moments"], "moments", "rebuilt-moments"),
    ]:
        vlasta("rebuild", folder, "--step", 4, *options, ranks=ranks)
        actual, expected = (read_arrays(folder / it / "step_000004.h5") for it in (rebuilt, own))
        assert actual.keys() == expected.keys()
        for name, values in expected.items():
            # The field is of f at the whole step, which has lost a little more at its edges.
            is_field = name in ("phi", "ex", "ey")
            np.testing.assert_allclose(actual[name], values, atol=1e-3 if is_field else 1e-12)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--time", 1], "--time: 1 is not stored; the stored times go from 0 to 6, 0.75 apart"),
        (["--time", "nan"], "is not stored"),
        (["--step", 27], "--step: 27 is not stored"),
        (["--components", 7], "from 1 to the 6"),
        (["--write", CONFIGS], "exists"),
        (["--write", "nowhere/f.h5"], "no folder"),
    ],
)
def test_rebuild_refuses_bad_options(vlasta, usual, options, message):
    assert message in vlasta("rebuild", usual.folder, *options, status=2).error()
    assert not (usual.folder / "rebuilt").exists()


def test_rebuild_refuses_a_missing_or_damaged_file(vlasta, usual):
    assert "pca.h5 is missing" in vlasta("rebuild", ".", status=2).error()
    whole = (usual.folder / "pca.h5").read_bytes()
    (vlasta.cwd / "pca.h5").write_bytes(whole[: len(whole) // 2])
    assert "cannot be read" in vlasta("rebuild", ".", status=2).error()


def test_check_counts_the_memory(vlasta):
    def mebibytes(settings):
        report = vlasta("check", SMALL, *set_options({"grid.x.points": 1024} | settings)).stdout
        return float(report.split("# memory ")[1].split()[0])

    coefficients_of_one_time = 1024 * 10 * 100 * 8 / 2**20
    assert mebibytes({"pca.components": 100}) > mebibytes({}) + 2 * coefficients_of_one_time
