"""The bytes written grow in step with a run, and its checkpoints resume all the same."""

import os
import re
import shutil
import signal
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import Program, Result, read_arrays
from small_case import assert_same_bits, contents

CASE = "landau_k05.toml"
ENDLESS = {"time.steps": 10**7}
# A state of 8 KiB, which the rows and the PCA's records soon outweigh.
TINY = {
    "grid.x.points": 16,
    "grid.vx.points": 64,
    "runtime.cpus": 1,
    "output.checkpoint_every": 100,
    "pca.every": 10,
    "pca.components": 2,
}


def bytes_written(vlasta: Program, steps: int) -> int:
    job = vlasta.start(CASE, TINY | {"time.steps": steps}, output=str(steps))
    os.waitid(os.P_PID, job.process.pid, os.WEXITED | os.WNOWAIT)
    counts = Path(f"/proc/{job.process.pid}/io").read_text()
    job.wait()
    return int(re.search(r"wchar: (\d+)", counts)[1])


@pytest.mark.skipif(not Path("/proc/self/io").exists(), reason="the kernel counts no writes")
def test_four_times_the_steps_write_four_times_the_bytes(vlasta: Program) -> None:
    assert bytes_written(vlasta, 4000) < 6 * bytes_written(vlasta, 1000)


def step_of(folder: Path) -> int:
    with h5py.File(folder / "checkpoint.h5") as checkpoint:
        return int(checkpoint.attrs["step"])


@pytest.fixture(scope="module")
def killed(module_vlasta: Program) -> Path:
    job = module_vlasta.start(CASE, TINY | ENDLESS, output="killed")
    job.wait_for_file("checkpoint.h5")
    job.wait_until(lambda: step_of(job.folder) >= 400)
    job.process.kill()
    job.wait(-signal.SIGKILL)
    return job.folder


@pytest.fixture(scope="module")
def settings(killed: Path) -> dict:
    return TINY | {"time.steps": step_of(killed) + 350}


@pytest.fixture(scope="module")
def whole(module_vlasta: Program, settings: dict) -> Result:
    return module_vlasta.run(CASE, settings | {"output.checkpoint_every": 10**9}, output="whole")


def assert_same_histories(actual: Path, expected: Path) -> None:
    for name in ("diagnostics.h5", "pca.h5"):
        assert_same_bits(read_arrays(actual / name), read_arrays(expected / name))


def test_a_killed_run_gets_its_rows_back_and_ends_with_them_in_one_file(
    vlasta: Program, killed: Path, settings: dict, whole: Result
) -> None:
    folder = shutil.copytree(killed, vlasta.cwd / "out")
    assert "diagnostics/rows" not in read_arrays(folder / "checkpoint.h5")
    with (folder / "checkpoint-rows/0.float64").open("ab") as rows:
        rows.write(b"the beginning of the next checkpoint's rows")
    vlasta.run(CASE, settings, "--resume")
    assert_same_histories(folder, whole.folder)
    assert {path.name for path in folder.iterdir()} == contents(whole.folder).keys()
    assert_same_bits(*(read_arrays(at / "checkpoint.h5") for at in (folder, whole.folder)))


def test_ranks_write_and_read_the_rows_too(vlasta: Program, killed: Path) -> None:
    folder = shutil.copytree(killed, vlasta.cwd / "out")
    settings = TINY | {"output.checkpoint_every": 5}
    job = vlasta.start(CASE, settings | ENDLESS, "--resume", ranks=2)
    job.wait_until(lambda: step_of(folder) >= step_of(killed) + 15)
    job.kill()
    steps = step_of(folder) + 100
    rows = vlasta.run(CASE, settings | {"time.steps": steps}, "--resume").diagnostics()
    assert len(rows["time"]) == steps + 1
    np.testing.assert_allclose(rows["mass"] + rows["outflow"], rows["mass"][0], rtol=1e-12)


def test_a_periodic_checkpoint_alone_resumes_without_the_earlier_rows(
    vlasta: Program, killed: Path, settings: dict, whole: Result
) -> None:
    (vlasta.cwd / "out").mkdir()
    shutil.copy(killed / "checkpoint.h5", vlasta.cwd / "out")
    step = step_of(killed)
    first = vlasta.run(CASE, settings | {"time.steps": step + 5}, "--resume")
    assert f"begin at step {step}" in first.stdout
    resumed = vlasta.run(CASE, settings, "--resume")
    for name in ("time", "field_energy", "mode_real"):
        assert np.array_equal(resumed.diagnostics()[name], whole.diagnostics()[name][step:])
    actual, expected = (read_arrays(run.folder / "pca.h5") for run in (resumed, whole))
    lost = step // 10 + 1
    for name in ("electrons/coefficients", "electrons/error"):
        assert np.isnan(actual[name][:lost]).all()
        assert np.array_equal(actual[name][lost:], expected[name][lost:])


@pytest.mark.parametrize("damage", ["missing", "cut short", "a bit"])
def test_damaged_rows_do_not_replace_good_ones(vlasta: Program, killed: Path, damage: str) -> None:
    folder = shutil.copytree(killed, vlasta.cwd / "out")
    rows = folder / "checkpoint-rows/0.float64"
    data = bytearray(rows.read_bytes())
    rows.unlink()
    data[1000] ^= 1
    if damage != "missing":
        rows.write_bytes(data if damage == "a bit" else data[:1000])
    before = contents(folder)
    assert "checkpoint-rows" in vlasta.run(CASE, TINY | ENDLESS, "--resume", status=2).error()
    assert contents(folder) == before
    vlasta.run(CASE, TINY | {"time.steps": 0, "output.checkpoint_every": 0}, "--overwrite")
    assert not rows.parent.exists()
