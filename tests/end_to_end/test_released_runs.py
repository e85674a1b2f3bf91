"""Runs of every model that version 0.1 was stopped in still open, plot, rebuild and resume."""

import json
import shutil
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray
from agreement import assert_close
from program import Program, read_arrays
from small_case import contents

STOPPED = Path(__file__).with_name("released") / "stopped"
LAST_STEP = 32
ROUNDING = 1e-10
SINGLE_ROUNDING = 1e-4
# A start from a wrong state, such as walls that have lost their charge, is off by far more.
OTHER_NUMERICS = 0.02
# How closely the new rows follow those of version 0.1, in the largest value of each quantity.
TOLERANCES = {
    "pca": ROUNDING,
    "float32": SINGLE_ROUNDING,
    "slab": ROUNDING,
    "finite-difference": OTHER_NUMERICS,
    "sheath": OTHER_NUMERICS,
    "inflow": OTHER_NUMERICS,
    "guiding-centre": 0.03,  # Version 0.1 took the flow linearly between this case's 24 angles.
    "drift-kinetic": OTHER_NUMERICS,
    "gyrokinetic": OTHER_NUMERICS,
}
WALL_COUNTS = ("wall_mass", "wall_energy", "wall_particles", "wall_charge")
WITH_PCA = ["pca", "drift-kinetic", "slab"]


def stored_rows(file: Path) -> dict[str, np.ndarray]:
    """`mode` only labels the columns that `mode_numbers` names."""
    return {name: array for name, array in read_arrays(file).items() if name != "mode"}


def stop_of(name: str) -> int:
    return json.loads((STOPPED / name / "run/summary.json").read_text())["steps"]


def copy_of(vlasta: Program, name: str) -> Path:
    return shutil.copytree(STOPPED / name / "run", vlasta.cwd / "out")


def assert_continues(folder: Path, name: str) -> None:
    rows = read_arrays(folder / "diagnostics.h5")
    for quantity, stored in stored_rows(STOPPED / name / "run/diagnostics.h5").items():
        # The row of the stop itself is computed again, from the checkpoint.
        kept = stored[: stop_of(name)] if len(stored) == stop_of(name) + 1 else stored
        np.testing.assert_array_equal(rows[quantity][: len(kept)], kept, quantity)
    continued = stored_rows(STOPPED / name / "continued.h5")
    if name == "slab":
        # Version 0.1 took these by the trapezium rule.
        sums = {it: continued.pop(it) for it in ("integrated_drive", "integrated_dissipation")}
        assert_close(rows, sums, name, 1e-3)
    if name in ("sheath", "inflow"):
        # Version 0.1 miscounted what slow particles carry through a wall, and had no limiter.
        mended = [it for it in continued if it.endswith(("min_f", *WALL_COUNTS))]
        assert_close(rows, {it: continued.pop(it) for it in mended}, name, 0.1)
    assert_close(rows, continued, name, TOLERANCES[name])


@pytest.mark.parametrize("name", TOLERANCES)
def test_it_opens_and_is_plotted(vlasta: Program, name: str) -> None:
    folder = copy_of(vlasta, name)
    with xarray.open_dataset(folder / "diagnostics.h5") as rows:
        assert rows.field_energy.sizes == {"time": stop_of(name) + 1}
    vlasta("check", folder / "config.toml", "--set", "time.steps=32")
    assert vlasta("plot", folder).stderr == ""
    drawn = {file.stem for file in folder.glob("plots/*.png")}
    assert drawn >= {"modes", "potential"}
    assert "too short" in json.loads((folder / "plots/fit.json").read_text())["reason"]
    assert any(picture.startswith("pca-") for picture in drawn) == (name in WITH_PCA)
    assert contents(STOPPED / name / "run").items() <= contents(folder).items()


@pytest.mark.parametrize("config", ["case.toml", "run/config.toml"])
@pytest.mark.parametrize("name", TOLERANCES)
def test_it_resumes_in_its_folder(vlasta: Program, name: str, config: str) -> None:
    folder = copy_of(vlasta, name)
    result = vlasta.run(STOPPED / name / config, {"time.steps": LAST_STEP}, "--resume")
    assert result.summary()["first_step"] == stop_of(name)
    assert_continues(folder, name)
    assert contents(STOPPED / name / "run/moments").items() < contents(folder / "moments").items()
    index = (folder / "moments.xdmf").read_text()
    assert all(f"step_{step:06}.h5" in index for step in range(0, LAST_STEP + 1, 8))


@pytest.mark.parametrize("name", ["sheath", "drift-kinetic", "slab"])
def test_its_checkpoint_alone_resumes_twice_and_on_ranks(vlasta: Program, name: str) -> None:
    (vlasta.cwd / "out").mkdir()
    shutil.copy(STOPPED / name / "run/checkpoint.h5", vlasta.cwd / "out")
    vlasta.run(STOPPED / name / "case.toml", {"time.steps": 24}, "--resume", ranks=2)
    result = vlasta.run(STOPPED / name / "case.toml", {"time.steps": LAST_STEP}, "--resume")
    assert result.summary()["first_step"] == 24
    assert_continues(result.folder, name)


def rebuilt_f(vlasta: Program, step: int, file: str) -> np.ndarray:
    vlasta("rebuild", "out", "--step", step, "--write", file)
    (f,) = (it for path, it in read_arrays(vlasta.cwd / file).items() if path.endswith("/f"))
    return f


@pytest.mark.parametrize("name", WITH_PCA)
def test_its_pca_is_rebuilt_and_goes_on(vlasta: Program, name: str) -> None:
    folder = copy_of(vlasta, name)
    with h5py.File(folder / "pca.h5") as file:
        steps = list(file["step"])
        (species,) = (item for item in file.values() if isinstance(item, h5py.Group))
        last = species["mean"][()] + np.tensordot(species["coefficients"][-1], species["basis"], 1)
    before = rebuilt_f(vlasta, steps[-1], "before.h5")
    # The two order their axes differently.
    assert np.sort(before, None) == pytest.approx(np.sort(last, None), abs=1e-6 * abs(last).max())

    vlasta.run(STOPPED / name / "case.toml", {"time.steps": LAST_STEP}, "--resume")
    stored = read_arrays(folder / "pca.h5")
    assert list(stored["step"]) == list(range(0, LAST_STEP + 1, steps[1]))
    (errors,) = (it for path, it in stored.items() if path.endswith("/error"))
    old = read_arrays(STOPPED / name / "run/pca.h5")
    (old_errors,) = (it for path, it in old.items() if path.endswith("/error"))
    after = rebuilt_f(vlasta, steps[-1], "after.h5")
    stated = errors[len(steps) - 1, -1] + old_errors[-1, -1]
    assert np.linalg.norm(after - before) / np.linalg.norm(before) < 1.5 * stated < 0.5
