"""Constants keep their meaning in saved configs, under --set, and on a resume."""

import shutil
import tomllib
from pathlib import Path

import pytest
from program import CONFIGS, Program, set_options
from small_case import assert_same_bits, contents

RELEASED = Path(__file__).with_name("released") / "stopped"
CASE = """
model = "vlasov-poisson"

[constants]
k = 0.5
length = "2*pi/k"
amplitude = 0.01
pulse = 1e-3
spare = 7
twice_spare = "2*spare"

[grid]
x = { points = 8, min = 0, max = "length" }
vx = { points = 48, min = -7, max = 7 }

[species.electrons]
charge = -1
mass = 1
density = "1 + amplitude*cos(k*x)"
velocity = "exp(-vx^2/2)/sqrt(2*pi)"

[drive]
ex = "pulse*sin(k*x - t)*(t < 50)"

[time]
dt = 0.1
end = "0.5/k"

[output]
checkpoint_every = 100
"""
LONGER = {"time.steps": 12}


def write_case(vlasta: Program, edits: dict[str, str] | None = None) -> Path:
    text = CASE
    for old, new in (edits or {}).items():
        assert old in text
        text = text.replace(old, new)
    (vlasta.cwd / "case.toml").write_text(text)
    return vlasta.cwd / "case.toml"


@pytest.fixture(scope="module")
def first_run(module_vlasta: Program) -> Path:
    return module_vlasta.run(write_case(module_vlasta)).folder


@pytest.fixture
def folder(vlasta: Program, first_run: Path) -> Path:
    return shutil.copytree(first_run, vlasta.cwd / "out")


@pytest.mark.parametrize("source", ["run", "check", "tune"])
def test_a_saved_config_follows_its_constants(vlasta: Program, folder: Path, source: str) -> None:
    case, saved = write_case(vlasta), folder / "config.toml"
    if source == "check":
        saved.write_text(vlasta("check", case).stdout)
    if source == "tune":
        vlasta("tune", case, "--write", saved, "--budget", 0.1)
    settings = {"constants.k": 0.4, "runtime": "{cpus=1}", "granularity": "{}", "kernels": "{}"}
    rows = vlasta.run(saved, settings, output="saved").diagnostics()
    assert rows["mass"][0] == pytest.approx(2 * 3.141592653589793 / 0.4)
    assert rows["time"][-1] == pytest.approx(0.5 / 0.4, abs=0.051)
    assert_same_bits(rows, vlasta.run(case, settings, output="direct").diagnostics())


def test_the_ends_of_listed_nodes_follow_them(vlasta: Program) -> None:
    nodes = ", ".join(f'"{node}*spare/24"' for node in range(-24, 24))
    case = write_case(vlasta, {"points = 48, min = -7, max = 7": f"nodes = [{nodes}]"})
    saved = vlasta.run(case).folder / "config.toml"
    runs = [vlasta.run(it, {"constants.spare": 8}, output=it.stem) for it in (saved, case)]
    assert_same_bits(*(run.diagnostics() for run in runs))


@pytest.mark.parametrize(
    ("config", "name", "hint"),
    [
        ("case.toml", "amplitud", 'Did you mean "amplitude"'),
        ("case.toml", "spare", "Valid here: amplitude, k, length, pulse"),
        ("case.toml", "twice_spare", "Valid here: amplitude, k, length, pulse"),
        (CONFIGS / "landau_deck.dat", "k", "uses no constant"),
    ],
)
def test_setting_an_unused_constant_is_refused(
    vlasta: Program, config: str | Path, name: str, hint: str
) -> None:
    write_case(vlasta)
    message = vlasta("check", config, "--set", f"constants.{name}=0.4", status=2).error()
    assert f"constants.{name}: nothing uses" in message
    assert hint in message


def test_a_constant_may_come_with_the_override_that_uses_it(vlasta: Program) -> None:
    settings = {"constants.m": 2, "constants.amplitude": "m/100"}
    printed = vlasta("check", write_case(vlasta), *set_options(settings)).stdout
    assert tomllib.loads(printed)["constants"]["amplitude"] == "m/100"


@pytest.mark.parametrize(
    ("name", "constant", "axis"),
    [("pca", "k", "x"), ("slab", "kz", "z"), ("gyrokinetic", "R", "z")],
)
def test_a_box_that_version_0_1_saved_as_a_number_is_not_left_behind(
    vlasta: Program, name: str, constant: str, axis: str
) -> None:
    saved = RELEASED / name / "run/config.toml"
    value = tomllib.loads(saved.read_text())["constants"][constant]
    settings = {f"constants.{constant}": 0.8 * value}
    message = vlasta("check", saved, *set_options(settings), status=2).error()
    assert f"grid.{axis}.max is the plain number" in message


@pytest.mark.parametrize(
    "settings",
    [{"constants.amplitude": 0.02}, {"constants.k": 0.4, "grid.x.max": "2*pi/k"}],
    ids=["no wavelength", "with the box"],
)
def test_other_constants_of_version_0_1_may_be_set(vlasta: Program, settings: dict) -> None:
    printed = vlasta("check", RELEASED / "pca/run/config.toml", *set_options(settings)).stdout
    assert "The case is valid" in printed


SPELLINGS = {
    "numbers": {'"length" }': "12.566370614359172 }", "mass = 1": 'mass = "3/3.0"'},
    "rounding": {"dt = 0.1": 'dt = "0.3/3"'},
    "blanks and brackets": {"pulse*sin(k*x - t)": "( sin((x*k)-t) * pulse )"},
    "renamed constant": {"pulse": "kick", "amplitude*": "0.01*"},
    "unused constant": {"spare = 7": "spare = 8\nother = 1"},
    "algebra": {"exp(-vx^2/2)/sqrt(2*pi)": "(2*pi)^-0.5*exp(-0.5*vx*vx)"},
    "auto spelled out": {"[output]": "[output]\nmodes = [1, 2, 3, 4]"},
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_resume_takes_another_spelling(vlasta: Program, folder: Path, name: str) -> None:
    summary = vlasta.run(write_case(vlasta, SPELLINGS[name]), LONGER, "--resume").summary()
    assert (summary["first_step"], summary["steps"]) == (10, 12)


def test_a_finished_run_is_known_in_another_spelling(vlasta: Program, folder: Path) -> None:
    (folder / "checkpoint.h5").unlink()
    before = contents(folder)
    case = write_case(vlasta, SPELLINGS["numbers"] | {'end = "0.5/k"': "steps = 10"})
    assert "finished" in vlasta.run(case, {}, "--resume").stdout
    assert contents(folder) == before


@pytest.mark.parametrize(
    ("old", "new", "keys"),
    [
        ("k = 0.5", "k = 0.4", ["constants.k", "length", "grid.x.max", "density", "drive.ex"]),
        ("amplitude = 0.01", "amplitude = 0.010000001", ["amplitude", "electrons.density"]),
        ("pulse = 1e-3", "pulse = 2e-3", ["constants.pulse", "drive.ex"]),
        ("t < 50", "t < 60", ["drive.ex"]),
        ("k*x - t", "t - k*x", ["drive.ex"]),
        ("sin(", "cos(", ["drive.ex"]),
        ("dt = 0.1", "dt = 0.1000000000001", ["time.dt"]),
    ],
)
def test_a_resume_refuses_another_value_by_key(
    vlasta: Program, folder: Path, old: str, new: str, keys: list[str]
) -> None:
    message = vlasta.run(write_case(vlasta, {old: new}), LONGER, "--resume", status=2).error()
    named = [line.split()[0] for line in message.splitlines() if line.startswith("  ")]
    assert len(named) == len(keys)
    assert all(any(name.endswith(key) for name in named) for key in keys)
