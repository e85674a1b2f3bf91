"""Under mpirun the files are those of one rank, and all ranks stop or fail together."""

import os
import signal

import numpy as np
import pytest
from program import Program, read_arrays
from small_case import ENDLESS, SMALL, assert_same_run, contents

OUTPUTS = {f"output.{kind}_every": 10**9 for kind in ("snapshot", "moments", "slices")}


def test_signalled_on_three_ranks_and_resumed_on_two(vlasta: Program) -> None:
    # Later on, rounding errors of different tilings would have grown.
    settings = {"time.dt": 0.01} | OUTPUTS
    job = vlasta.start(SMALL, settings | ENDLESS, ranks=3)
    job.wait_for_file("config.toml")
    os.kill(job.children()[-1], signal.SIGUSR1)
    stopped = job.wait(3)
    assert stopped.stdout.count("Stopped by a signal") == 1
    assert "WARN" not in stopped.stdout

    settings["time.steps"] = stopped.summary()["steps"] + 10
    resumed = vlasta.run(SMALL, settings, "--resume", ranks=2)
    assert resumed.summary()["ranks"] == 2
    assert resumed.summary()["sent_bytes_per_step"] > 0
    alone = vlasta.run(SMALL, settings, output="alone")
    for file in alone.folder.rglob("*.h5"):
        actual = read_arrays(resumed.folder / file.relative_to(alone.folder))
        for name, values in read_arrays(file).items():
            tolerance = 1e-12 * max(1, abs(values).max())
            np.testing.assert_allclose(actual[name], values, rtol=0, atol=tolerance, err_msg=name)


def test_killed_on_one_rank_and_resumed_to_the_same_bits(vlasta: Program) -> None:
    settings = {"output.checkpoint_every": 2} | OUTPUTS
    job = vlasta.start(SMALL, settings | ENDLESS, ranks=2)
    job.wait_for_file("checkpoint.h5")
    job.wait_for_file("checkpoint.h5.partial")
    os.kill(job.children()[-1], signal.SIGKILL)
    job.wait(None)

    settings["time.steps"] = len(read_arrays(job.folder / "diagnostics.h5")["time"]) + 3
    resumed = vlasta.run(SMALL, settings, "--resume", ranks=2)
    assert resumed.summary()["first_step"] > 0
    assert_same_run(resumed, vlasta.run(SMALL, settings, output="whole", ranks=2))


@pytest.mark.parametrize("option", ["--outptu", "--set=species.ions.density=1/x"])
def test_bad_input_is_reported_once(vlasta: Program, option: str) -> None:
    assert vlasta.run(SMALL, {}, option, ranks=3, status=2).error()
    assert list(vlasta.cwd.iterdir()) == []


def test_a_run_that_blows_up_is_reported_once(vlasta: Program) -> None:
    settings = {"time.steps": 1000, "species.ions.mass": 1e-310, "checks.allow": ["time_step"]}
    assert "at step 1:" in vlasta.run(SMALL, settings, ranks=3, status=1).error()


def test_a_damaged_checkpoint_is_reported_once(vlasta: Program) -> None:
    folder = vlasta.run(SMALL, {"time.steps": 2, "output.checkpoint_every": 2}).folder
    data = bytearray((folder / "checkpoint.h5").read_bytes())
    data[len(data) // 3] ^= 1
    (folder / "checkpoint.h5").write_bytes(data)
    before = contents(folder)
    assert "damaged" in vlasta.run(SMALL, {}, "--resume", ranks=3, status=2).error()
    assert contents(folder) == before


@pytest.mark.parametrize("options", [[], ["--resume"]], ids=["new", "resumed"])
def test_a_rank_that_cannot_see_the_folder_is_refused(vlasta: Program, options: list[str]) -> None:
    if options:
        vlasta.run(SMALL, {"time.steps": 1, "output.checkpoint_every": 1})
    (vlasta.cwd / "elsewhere/out").mkdir(parents=True)
    before = sorted(vlasta.cwd.rglob("*")), contents(vlasta.cwd)
    astray = [
        "sh",
        "-c",
        '[ ${OMPI_COMM_WORLD_RANK-$PMI_RANK} = 0 ] || cd elsewhere; exec "$0" "$@"',
    ]
    result = vlasta.run(SMALL, {}, *options, ranks=2, wrapper=astray, status=2)
    assert "rank 1 cannot see" in result.error()
    assert (sorted(vlasta.cwd.rglob("*")), contents(vlasta.cwd)) == before


def test_a_colon_in_the_output_folder(vlasta: Program) -> None:
    settings = {"time.steps": 2, "output.checkpoint_every": 2} | OUTPUTS
    romio = ["env", "OMPI_MCA_io=^ompio"]
    result = vlasta.run(SMALL, settings, output="12:30", ranks=2, wrapper=romio)
    assert_same_run(result, vlasta.run(SMALL, settings, ranks=2))


def test_a_full_disk_keeps_the_last_checkpoint(vlasta: Program) -> None:
    # Open MPI's own shared-memory files, of 4 MiB, must stay under the limit.
    settings = {"grid.x.points": 192, "time.steps": 1, "output.checkpoint_every": 1}
    checkpoint = vlasta.run(SMALL, settings).folder / "checkpoint.h5"
    before = checkpoint.read_bytes()
    limit = ["prlimit", f"--fsize={len(before) * 3 // 4}"]
    settings["time.steps"] = 2
    failed = vlasta.run(SMALL, settings, "--resume", ranks=2, wrapper=limit, status=1)
    assert "cannot write out/checkpoint.h5: File too large" in failed.error()
    assert checkpoint.read_bytes() == before
    assert list(failed.folder.glob("*.partial")) == []
