"""A folder holds one case, and a run destroys none of the user's input."""

import os
import shutil
import signal
from pathlib import Path

import h5py
import pytest
from program import Program, read_arrays
from small_case import ENDLESS, SMALL, contents

SHORT = {"time.steps": 2, "output.snapshot_every": 2, "runtime.cpus": 1}
SAVING = SHORT | {"output.checkpoint_every": 2}
OTHER = {"species.ions.mass": 5}


def forget_configs(folder: Path) -> None:
    """Leaves the results as version 0.1 wrote them."""
    for file in (folder / "diagnostics.h5", *folder.glob("snapshots/*.h5")):
        with h5py.File(file, "r+") as opened:
            del opened.attrs["config"]


def assert_refused(vlasta: Program, config: Path, settings: dict, option: str, named: str) -> None:
    before = contents(vlasta.cwd)
    assert named in vlasta.run(config, settings, option, status=2).error()
    assert contents(vlasta.cwd) == before


@pytest.mark.parametrize("state", ["finished", "killed", "killed early", "version 0.1"])
def test_an_edited_config_does_not_pass_for_the_folders_case(vlasta: Program, state: str) -> None:
    folder = vlasta.run(SMALL, SHORT).folder
    if state != "finished":
        (folder / "summary.json").unlink()
    if state == "killed early":
        (folder / "diagnostics.h5").unlink()
    if state == "version 0.1":
        forget_configs(folder)
    config = folder / "config.toml"
    config.write_text(config.read_text().replace("dt = 0.1", "dt = 0.05"))
    os.utime(config, (config.stat().st_mtime + 1,) * 2)
    named = "has changed since" if state == "version 0.1" else "time.dt was 0.1"
    assert_refused(vlasta, config, {}, "--resume", named)


@pytest.mark.parametrize("is_old", [False, True])
def test_the_checkpoint_of_another_case_is_refused(vlasta: Program, is_old: bool) -> None:
    folder = vlasta.run(SMALL, SHORT).folder
    if is_old:
        forget_configs(folder)
    shutil.copy(vlasta.run(SMALL, SAVING | OTHER, output="other").folder / "checkpoint.h5", folder)
    for settings in ({}, OTHER):
        assert_refused(vlasta, SMALL, settings, "--resume", "species.ions.mass")


def test_a_run_follows_its_folder_and_leaves_the_name_to_another(vlasta: Program) -> None:
    busy = {"output.checkpoint_every": 2, "output.slices_every": 2, "runtime.cpus": 1}
    job = vlasta.start(SMALL, busy | ENDLESS)
    job.wait_for_file("checkpoint.h5")
    moved = job.folder.rename(vlasta.cwd / "moved")
    second = contents(vlasta.run(SMALL, SHORT | OTHER).folder)
    assert set(second) == {
        *("config.toml", "diagnostics.h5", "summary.json", "snapshots.xdmf"),
        *("snapshots/step_000000.h5", "snapshots/step_000002.h5"),
    }
    assert "another run" in vlasta.run(SMALL, {}, "--resume", output="moved", status=2).error()
    job.process.send_signal(signal.SIGTERM)
    stopped = job.wait(3)
    assert contents(job.folder) == second
    assert str(moved.resolve()) in stopped.stdout
    stopped.folder = moved
    assert len(stopped.diagnostics()["time"]) == stopped.summary()["steps"] + 1
    assert not (moved / ".vlasta-lock").exists()


def test_emptying_a_folder_does_not_free_it(vlasta: Program) -> None:
    job = vlasta.start(SMALL, ENDLESS | {"runtime.cpus": 1})
    job.wait_for_file("config.toml")
    (job.folder / ".vlasta-lock").unlink()
    assert "another run" in vlasta.run(SMALL, SHORT, "--overwrite", status=2).error()


@pytest.mark.parametrize("option", ["--overwrite", "--resume", "--trace"])
@pytest.mark.parametrize("given", ["out/config.toml", "link.toml", SMALL])
def test_the_users_own_config_is_not_replaced(vlasta: Program, given: str, option: str) -> None:
    (vlasta.cwd / "out").mkdir()
    (vlasta.cwd / "link.toml").symlink_to(shutil.copy(SMALL, vlasta.cwd / "out/config.toml"))
    assert_refused(vlasta, vlasta.cwd / given, SHORT, option, "out/config.toml is your own")


def test_a_saved_config_runs_again_in_its_folder_until_the_user_adds_to_it(vlasta: Program) -> None:
    config = vlasta.run(SMALL, SHORT).folder / "config.toml"
    vlasta.run(config, SAVING | OTHER, "--overwrite")
    mine = config.read_text().replace("steps = 2", "steps = 3  # One more.")
    config.write_text(mine)
    assert_refused(vlasta, config, {}, "--overwrite", "is your own")
    assert vlasta.run(config, {}, "--resume").summary()["steps"] == 3
    assert config.with_name("config-edited.toml").read_text() == mine


@pytest.mark.parametrize(
    ("start", "way", "is_lost"),
    [
        ("snapshots", "path", True),
        ("rebuilt", "path", True),
        ("rebuilt", "symbolic link", True),
        ("rebuilt", "hard link", False),
    ],
)
def test_overwrite_spares_the_start(vlasta: Program, start: str, way: str, is_lost: bool) -> None:
    folder = vlasta.run(SMALL, SHORT).folder
    shutil.copytree(folder / "snapshots", folder / "rebuilt")
    file = folder / start / "step_000002.h5"
    if way != "path":
        (os.symlink if way == "symbolic link" else os.link)(file, vlasta.cwd / "start.h5")
        file = vlasta.cwd / "start.h5"
    settings = SHORT | {"species.ions.file": str(file)}
    if is_lost:
        assert_refused(vlasta, SMALL, settings, "--overwrite", "which this run starts from")
    else:
        first = vlasta.run(SMALL, settings, "--overwrite").snapshot(0)
        assert (first["ions/f"] == read_arrays(file)["ions/f"]).all()
