"""Runs that are stopped, killed or starved of disk go on to the bits of one left alone."""

import random
import shutil
import signal
import time
from collections.abc import Callable
from pathlib import Path

import h5py
import numpy as np
import pytest
from program import Job, Program, Result, read_arrays
from small_case import ENDLESS, SMALL, assert_same_bits, assert_same_run, contents

LAST_SNAPSHOT = {"output.snapshot_every": 10**9}
HALF = {"time.steps": 10, "output.checkpoint_every": 100}


def finish_and_compare(vlasta: Program, stopped: Result, settings: dict) -> None:
    step = stopped.summary()["steps"]
    assert len(stopped.diagnostics()["time"]) == step + 1
    settings = settings | LAST_SNAPSHOT | {"time.steps": step + 7}
    resumed = vlasta.run(SMALL, settings, "--resume")
    assert resumed.summary()["first_step"] == step
    assert_same_run(resumed, vlasta.run(SMALL, settings, output="whole"))


@pytest.mark.parametrize(
    ("stop", "settings"),
    [
        (signal.SIGTERM, {}),
        (signal.SIGINT, {"scheme.splitting": "strang-xvx"}),
        (signal.SIGUSR1, {"granularity.fuse": False}),
        (signal.SIGHUP, {}),
        (signal.SIGXCPU, {}),
        (signal.SIGUSR2, {}),
    ],
)
def test_a_signal_stops_with_a_checkpoint(vlasta: Program, stop: int, settings: dict) -> None:
    job = vlasta.start(SMALL, settings | ENDLESS, wrapper=["env", "--default-signal"])
    job.wait_for_file("config.toml")
    time.sleep(0.05)
    job.process.send_signal(stop)
    job.process.send_signal(stop)
    stopped = job.wait(3)
    assert stopped.summary()["ending"] == "signal"
    assert "--resume" in stopped.stdout
    finish_and_compare(vlasta, stopped, settings)


def test_a_hangup_that_was_ignored_stays_ignored(vlasta: Program) -> None:
    job = vlasta.start(SMALL, {"time.steps": 300}, wrapper=["nohup"])
    job.wait_for_file("config.toml")
    job.process.send_signal(signal.SIGHUP)
    assert job.wait().summary()["ending"] == "finished"


def test_the_wall_limit_stops_with_a_checkpoint(vlasta: Program) -> None:
    stopped = vlasta.run(SMALL, ENDLESS | {"time.wall_limit": 0.5}, status=3)
    assert stopped.summary()["ending"] == "wall_limit"
    finish_and_compare(vlasta, stopped, {})


def written_at(file: Path) -> int | None:
    return file.stat().st_mtime_ns if file.exists() else None


def test_kills_at_random_moments_lose_nothing(vlasta: Program) -> None:
    chance = random.Random(2718)
    settings = {"output.checkpoint_every": 3, "output.slices_every": 4} | LAST_SNAPSHOT
    checkpoint = vlasta.cwd / "out/checkpoint.h5"
    partial = checkpoint.with_suffix(".h5.partial")

    def during_start_up(_: Job) -> None:
        time.sleep(chance.uniform(0, 0.3))

    def in_the_loop(job: Job) -> None:
        earlier = written_at(checkpoint)
        job.wait_until(lambda: written_at(checkpoint) != earlier)
        time.sleep(chance.uniform(0, 0.05))

    def during_a_checkpoint(job: Job) -> None:
        in_the_loop(job)
        job.wait_until(partial.exists)

    moments = [during_start_up, in_the_loop, during_a_checkpoint]
    kills_while_writing = 0
    for kills, await_moment in enumerate(moments * 20):
        job = vlasta.start(SMALL, settings | ENDLESS, "--resume")
        await_moment(job)
        job.process.kill()
        job.wait(-signal.SIGKILL)
        for file in job.folder.rglob("*.h5"):
            h5py.File(file).close()
        kills_while_writing += await_moment != during_start_up and partial.exists()
        if kills >= 11 and kills_while_writing >= 2:
            break
    assert kills_while_writing >= 2

    with h5py.File(checkpoint) as opened:
        # Far enough to pass any file that the last killed run wrote after its checkpoint.
        settings["time.steps"] = int(opened.attrs["step"]) + 8
    resumed = vlasta.run(SMALL, settings, "--resume")
    whole = vlasta.run(SMALL, settings | {"output.checkpoint_every": 10**9}, output="whole")
    assert_same_run(resumed, whole)
    assert contents(resumed.folder).keys() == contents(whole.folder).keys()
    assert contents(resumed.folder)["slices.xdmf"] == contents(whole.folder)["slices.xdmf"]


@pytest.fixture(scope="module")
def half(module_vlasta: Program) -> Result:
    return module_vlasta.run(SMALL, HALF, output="half")


@pytest.fixture(scope="module")
def whole(module_vlasta: Program) -> Result:
    return module_vlasta.run(SMALL, LAST_SNAPSHOT, output="whole")


@pytest.fixture
def folder(vlasta: Program, half: Result) -> Path:
    """This test's own copy of a run that has made half of its steps."""
    return shutil.copytree(half.folder, vlasta.cwd / "out")


def test_the_checkpoint_alone_is_enough(vlasta: Program, folder: Path, whole: Result) -> None:
    for file in folder.iterdir():
        if file.name != "checkpoint.h5":
            file.unlink()
    assert_same_run(vlasta.run(SMALL, LAST_SNAPSHOT, "--resume"), whole)


@pytest.mark.usefixtures("folder")
def test_tiling_and_workers_may_change(vlasta: Program, whole: Result) -> None:
    machine = {"granularity.space_blocks": 1, "granularity.velocity_blocks": 5, "runtime.cpus": 1}
    resumed = vlasta.run(SMALL, LAST_SNAPSHOT | machine, "--resume", "--scheduler", "eager")
    assert (resumed.summary()["first_step"], resumed.summary()["scheduler"]) == (10, "eager")
    f = whole.snapshot(20)["electrons/f"]
    np.testing.assert_allclose(resumed.snapshot(20)["electrons/f"], f, rtol=0, atol=1e-12 * f.max())


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("time.dt", 0.05),
        ("time.steps", 9),
        ("constants.k", 0.4),
        ("grid.vx.points", 22),
        ("species.ions.mass", 5),
        ("scheme.interpolation", "lagrange3"),
        ("output.modes", [[2, 0]]),
    ],
)
def test_another_case_is_refused_by_key(
    vlasta: Program, folder: Path, key: str, value: object
) -> None:
    before = contents(folder)
    assert key in vlasta.run(SMALL, {key: value}, "--resume", status=2).error()
    assert contents(folder) == before


def edit(change: Callable[[h5py.File], object]) -> Callable[[Path], None]:
    def apply(file: Path) -> None:
        with h5py.File(file, "r+") as opened:
            change(opened)

    return apply


def nudge(dataset: h5py.Dataset) -> None:
    last = tuple(n - 1 for n in dataset.shape)
    dataset[last] = np.nextafter(dataset[last], 1e9)


DAMAGE = {
    "emptied": lambda file: file.write_bytes(b""),
    "cut short": lambda file: file.write_bytes(file.read_bytes()[:-1000]),
    "config": lambda file: file.write_bytes(file.read_bytes().replace(b"dt = ", b"dT = ")),
    "a bit of f": edit(lambda file: nudge(file["ions/f"])),
    "a bit of a row": edit(lambda file: nudge(file["diagnostics/rows"])),
    "a lost array": edit(lambda file: file.pop("ions/f")),
    "step": edit(lambda file: file.attrs.modify("step", 9)),
    "version": edit(lambda file: file.attrs.modify("format_version", 3)),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_checkpoint_changes_nothing(vlasta: Program, folder: Path, damage: str) -> None:
    DAMAGE[damage](folder / "checkpoint.h5")
    before = contents(folder)
    message = vlasta.run(SMALL, {}, "--resume", status=2).error()
    assert ("format version 3" if damage == "version" else "checkpoint.h5 is damaged") in message
    assert contents(folder) == before


def test_resuming_a_finished_run_leaves_it_alone(vlasta: Program, folder: Path) -> None:
    for _ in ("with its checkpoint", "without"):
        before = contents(folder)
        assert "finished" in vlasta.run(SMALL, HALF, "--resume").stdout
        assert contents(folder) == before
        (folder / "checkpoint.h5").unlink(missing_ok=True)
    assert "no checkpoint" in vlasta.run(SMALL, {}, "--resume", status=2).error()
    assert contents(folder) == before


def test_a_job_killed_before_any_checkpoint_starts_again(
    vlasta: Program, folder: Path, whole: Result
) -> None:
    (folder / "checkpoint.h5").unlink()
    (folder / "summary.json").unlink()
    assert "time.dt" in vlasta.run(SMALL, {"time.dt": 1}, "--resume", status=2).error()
    assert_same_run(vlasta.run(SMALL, LAST_SNAPSHOT, "--resume"), whole)


def test_a_full_disk_keeps_the_last_checkpoint(
    vlasta: Program, folder: Path, whole: Result
) -> None:
    before = read_arrays(folder / "checkpoint.h5")
    limit = ["prlimit", f"--fsize={(folder / 'checkpoint.h5').stat().st_size * 3 // 4}"]
    failed = vlasta.run(
        SMALL, {"output.checkpoint_every": 100}, "--resume", wrapper=limit, status=1
    )
    assert "cannot write out/checkpoint.h5: File too large" in failed.error()
    assert_same_bits(read_arrays(folder / "checkpoint.h5"), before)
    assert list(folder.glob("*.partial")) == []
    assert_same_run(vlasta.run(SMALL, LAST_SNAPSHOT, "--resume"), whole)


@pytest.mark.parametrize("ranks", [1, 2])
def test_a_full_disk_does_not_end_a_run_that_asked_for_no_checkpoint(
    vlasta: Program, ranks: int
) -> None:
    # Open MPI's own shared-memory files, of 4 MiB, must stay under the limit.
    settings = {"grid.x.points": 192, "time.steps": 1}
    first = vlasta.run(SMALL, settings | {"output.checkpoint_every": 1})
    before = (first.folder / "checkpoint.h5").read_bytes()
    limit = ["prlimit", f"--fsize={len(before) * 3 // 4}"]
    result = vlasta.run(SMALL, settings | {"time.steps": 2}, "--resume", ranks=ranks, wrapper=limit)
    assert "no checkpoint at step 2: cannot write out/checkpoint.h5" in result.stdout
    assert len(result.diagnostics()["time"]) == 3
    assert (result.folder / "checkpoint.h5").read_bytes() == before


def test_a_new_start_keeps_the_rows_until_it_has_more(
    vlasta: Program, folder: Path, whole: Result
) -> None:
    (folder / "checkpoint.h5").unlink()
    (folder / "summary.json").unlink()
    rows = (folder / "diagnostics.h5").read_bytes()
    for _ in ("from step 0", "from a checkpoint"):
        stopped = vlasta.run(SMALL, {"time.wall_limit": 1e-9}, "--resume", status=3)
        assert "reached its last row, at step 10" in stopped.stdout
        assert (folder / "diagnostics.h5").read_bytes() == rows
    shorter = vlasta.run(SMALL, {"time.steps": 4}, "--resume")
    assert len(shorter.diagnostics()["time"]) == 5
    assert "diagnostics-longer.h5" in shorter.stdout
    assert (folder / "diagnostics-longer.h5").read_bytes() == rows
    assert_same_run(vlasta.run(SMALL, LAST_SNAPSHOT, "--resume"), whole)
