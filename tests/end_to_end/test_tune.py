"""`vlasta tune`. Its search is tested apart, on a synthetic machine."""

import os
import re
import time
import tomllib

import numpy as np
import pytest
from program import Program, set_options
from small_case import SMALL

TUNED_TABLES = ("runtime", "granularity", "kernels")
BAD_TILING = set_options({"granularity.space_blocks": 40, "granularity.velocity_blocks": 40})


def untuned_part(toml: str) -> dict:
    return {key: value for key, value in tomllib.loads(toml).items() if key not in TUNED_TABLES}


@pytest.mark.parametrize("ranks", [1, 2])
def test_mends_a_bad_tiling_and_leaves_the_case_alone(vlasta: Program, ranks: int) -> None:
    options = [*BAD_TILING, *set_options({"time.dt": 0.07, "runtime.gpu_memory_mib": 4096})]
    start = time.monotonic()
    result = vlasta("tune", SMALL, "--write", "tuned.toml", "--budget", 6, *options, ranks=ranks)
    # The margin is for mpirun, and for a trial that another process holds up.
    assert time.monotonic() - start < 6 + 4
    assert os.listdir(vlasta.cwd) == ["tuned.toml"]
    assert result.stdout.count("Wrote tuned.toml") == 1
    assert len(re.findall(r"^ +\d+ .*  chosen", result.stdout, re.MULTILINE)) == 1
    assert ("  exchange" in result.stdout) == (ranks > 1)

    written = (vlasta.cwd / "tuned.toml").read_text()
    assert untuned_part(written) == untuned_part(vlasta("check", SMALL, *options).stdout)
    tuned = tomllib.loads(written)
    assert tuned["runtime"]["gpu_memory_mib"] == 4096
    assert 40 not in tuned["granularity"].values()

    actual = vlasta.run(vlasta.cwd / "tuned.toml", ranks=ranks).diagnostics()
    expected = vlasta.run(SMALL, {"time.dt": 0.07}, output="untuned").diagnostics()
    np.testing.assert_allclose(actual["field_energy"], expected["field_energy"], rtol=1e-9)


def test_writes_the_defaults_when_there_is_no_time(vlasta: Program) -> None:
    (vlasta.cwd / "tuned.toml").write_text("earlier")
    (vlasta.cwd / "link.toml").symlink_to("tuned.toml")
    result = vlasta("tune", SMALL, "--write", "link.toml", "--budget", 0.001, *BAD_TILING)
    assert "The budget ran out" in result.stdout
    tuned = tomllib.loads((vlasta.cwd / "tuned.toml").read_text())
    assert {value for table in TUNED_TABLES for value in tuned[table].values()} == {"auto", True}


@pytest.mark.parametrize(
    ("options", "named"),
    [
        (["--write", "missing/tuned.toml"], "missing/tuned.toml"),
        (["--write", "."], "not a regular file"),
        (["--write", "tuned.dat"], "deck"),
        ([], "--write"),
        (["--write", "kept.toml", "--budget", "0"], "--budget"),
        (["--write", "kept.toml", "--budget", "nan"], "--budget"),
        (["--write", "kept.toml", "--set", "time.dt=-1"], "time.dt"),
        (["--write", "kept.toml", "--set", "runtime.gpus=99"], "runtime.gpus"),
        (["--write", "kept.toml", "--set", "species.ions.density=1/x"], "density"),
    ],
)
def test_refuses_bad_input_before_any_trial(
    vlasta: Program, options: list[str], named: str
) -> None:
    kept = vlasta.cwd / "kept.toml"
    kept.write_text("earlier")
    result = vlasta("tune", SMALL, *options, status=2)
    assert named in result.error()
    assert result.stdout == ""
    assert list(vlasta.cwd.iterdir()) == [kept]
    assert kept.read_text() == "earlier"


def test_all_ranks_refuse_an_unwritable_file(vlasta: Program) -> None:
    result = vlasta("tune", SMALL, "--write", "missing/tuned.toml", ranks=2, status=2)
    assert "missing/tuned.toml" in result.error()
