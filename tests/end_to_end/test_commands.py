"""The command line: help, usage errors, bad input, `check` and `info`."""

import math
import os
import pty
import re
import subprocess
import tomllib

import pytest
from program import EXECUTABLE, Program
from small_case import SMALL


@pytest.mark.parametrize(
    ("command", "words"),
    [
        ([], ["run", "check", "trace", "plot", "info", "--version", "Exit status"]),
        (["run"], ["--output", "--set", "--scheduler", "--trace", "--resume", "--overwrite"]),
        (["check"], ["CONFIG", "--set", "--ranks"]),
        (["trace"], ["DIR"]),
        (["plot"], ["DIR"]),
    ],
)
def test_help_names_every_option(vlasta: Program, command: list[str], words: list[str]) -> None:
    text = vlasta(*command, "--help").stdout
    assert [word for word in words if word not in text] == []


def test_info_begins_with_the_version_and_lists_policies(vlasta: Program) -> None:
    version = vlasta("--version").stdout
    assert re.fullmatch(r"Vlasta \d+\.\d+\.\d+\n", version)
    info = vlasta("info").stdout
    assert info.startswith(version)
    assert "dmdas" in info


@pytest.mark.parametrize(
    ("words", "named"),
    [
        ([], "command"),
        (["fly"], "fly"),
        (["run"], "CONFIG"),
        (["run", "absent.toml"], "absent.toml"),
        (["run", SMALL, "--outptu", "out"], "--outptu"),
        (["run", SMALL, "--resume"], "--output"),
        (["run", SMALL, "--output", ""], "--output"),
        (["run", SMALL, "--output", "out", "--resume", "--overwrite"], "--overwrite"),
        (["run", SMALL, "--scheduler", "fastest"], "dmda"),
        (["run", SMALL, "--set", "time.stpes=3"], "steps"),
        (["run", SMALL, "--set", "species.ions.density=1/x"], "species.ions.density"),
        (
            ["run", SMALL, "--set", "grid.x.points=8000000", "--set", "grid.vx.points=8000000"],
            "not enough memory",
        ),
        (["check", SMALL, "--ranks", "0"], "--ranks"),
        (["check", SMALL, "--set", "species.ions.density=1/x"], "species.ions.density"),
        (["check", SMALL, "--set", "species.ions.velocity=log(vx)"], "species.ions.velocity"),
        (["trace", "absent"], "absent"),
    ],
)
def test_bad_input_is_status_2_and_writes_nothing(vlasta: Program, words: list, named: str) -> None:
    result = vlasta(*words, status=2)
    assert named in result.error()
    assert result.stdout == ""
    assert list(vlasta.cwd.iterdir()) == []


def test_check_prints_the_config_that_a_run_would_write(vlasta: Program) -> None:
    printed = vlasta("check", SMALL, "--set", "time.steps=2").stdout
    assert list(vlasta.cwd.iterdir()) == []
    written = vlasta.run(SMALL, {"time.steps": 2}).folder / "config.toml"
    assert tomllib.loads(printed) == tomllib.loads(written.read_text())


def test_check_gives_each_species_earliest_recurrence(vlasta: Program) -> None:
    printed = vlasta("check", SMALL, "--set", "grid.vy.points=60").stdout
    times = {name: float(t) for t, name in re.findall(r"recurrence +t = (\S+) for (\w+)", printed)}
    expected = {"electrons": 4 * math.pi / (12 / 20), "ions": 4 * math.pi / (6 / 14)}
    assert times == pytest.approx(expected, rel=1e-3)


def test_a_terminal_gets_a_bar_and_a_log_does_not(vlasta: Program) -> None:
    ours, theirs = pty.openpty()
    command = [EXECUTABLE, "run", SMALL, "--set", "time.steps=200"]
    subprocess.run(command, cwd=vlasta.cwd, stdout=theirs, check=True, timeout=60)
    assert re.search(rb"\r.*\[[#.]+\] step \d+/200.* left", os.read(ours, 1 << 16))
    os.close(ours)
    os.close(theirs)

    log = vlasta.run(SMALL).stdout
    assert "\x1b" not in log
    assert re.search(r"Finished at step 20.*speed.*mass \+ outflow.*energy.*out\n", log, re.DOTALL)
