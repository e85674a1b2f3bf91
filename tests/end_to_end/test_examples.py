"""The model and the plugin in examples/, used as their authors would."""

import math

import numpy as np
import pytest
from program import CONFIGS, EXECUTABLE, ROOT, Program, read_arrays

SOURCE = ROOT / "examples/own_model/mean_field.cpp"
ROTORS = SOURCE.with_suffix(".toml")
SHORT = {"time.end": 2, "output.snapshot_every": 40, "output.slices_every": 40}


@pytest.fixture
def mean_field(tmp_path):
    with Program(tmp_path, EXECUTABLE.with_name("mean_field")) as program:
        yield program


@pytest.fixture
def krook(tmp_path):
    def run(folder, frequency, *settings, ranks=1):
        program(CONFIGS / "landau_k05.toml", folder, frequency, *settings, ranks=ranks)
        return read_arrays(tmp_path / folder / "diagnostics.h5")

    with Program(tmp_path, EXECUTABLE.with_name("krook")) as program:
        yield run


def rate_of_clustering(temperature):
    """The root of the dispersion relation of a Maxwellian, by bisection."""
    low, high = 0.0, 5.0
    while high - low > 1e-9:
        y = (low + high) / 2
        response = 1 - math.sqrt(math.pi / 2) * y * math.exp(y * y / 2) * math.erfc(y / 2**0.5)
        low, high = (y, high) if response > 2 * temperature else (low, y)
    return low * math.sqrt(temperature)


def test_the_outside_model_is_short_and_grows_at_the_rate_of_theory(mean_field):
    assert len(SOURCE.read_text().splitlines()) < 300
    rows = mean_field.run(ROTORS).diagnostics()
    linear = (rows["time"] > 12) & (rows["time"] < 22)
    rate = np.polyfit(rows["time"][linear], np.log(rows["magnetisation"][linear]), 1)[0]
    assert rate == pytest.approx(rate_of_clustering(0.2), rel=2e-3)
    assert rows["magnetisation"].max() > 0.5
    assert np.ptp(rows["total_energy"]) < 1e-3


@pytest.mark.parametrize("exchange", ["halo", "transpose"])
def test_the_outside_model_resumes_on_ranks(mean_field, exchange):
    whole = mean_field.run(ROTORS, SHORT, output="whole")
    mean_field.run(ROTORS, SHORT | {"time.end": 1, "output.checkpoint_every": 20})
    resumed = mean_field.run(ROTORS, SHORT | {"runtime.exchange": exchange}, "--resume", ranks=3)
    assert resumed.summary()["first_step"] == 20
    assert resumed.snapshot(40)["rotors/f"] == pytest.approx(
        whole.snapshot(40)["rotors/f"], abs=1e-13
    )
    for name, values in whole.diagnostics().items():
        assert resumed.diagnostics()[name] == pytest.approx(values, abs=1e-13)


def test_the_outside_model_is_checked_traced_and_tuned(mean_field):
    assert "tasks" in mean_field("check", ROTORS, "--ranks", 2).stdout
    traced = mean_field.run(ROTORS, SHORT, "--trace")
    assert "reduction_mean_field" in mean_field("trace", traced.folder).stdout
    mean_field("tune", ROTORS, "--write", "tuned.toml", "--budget", 2)
    assert mean_field.run(mean_field.cwd / "tuned.toml", SHORT, output="tuned").summary()["steps"]


def test_krook_collisions_add_their_frequency_to_the_damping(krook):
    free, damped = (krook(f"nu{nu}", nu, "time.end=20") for nu in (0, 0.1))
    # In the linear phase f - Maxwellian, and so the field, only gains the factor exp(-nu t).
    expected = free["mode_real"][:, 0] * np.exp(-0.1 * free["time"])
    assert damped["mode_real"][:, 0] == pytest.approx(expected, abs=2e-3 * abs(expected[0]))
    assert abs(expected - free["mode_real"][:, 0]).max() > 0.1 * abs(expected[0])
    maxwellian = 4 * np.pi * np.log(2 * np.pi * np.e) / 2
    assert damped["entropy"][-1] == pytest.approx(maxwellian, rel=1e-6)
    assert damped["entropy"][-1] > damped["entropy"][0]


def test_the_plugin_resumes_on_ranks(krook):
    whole = krook("whole", 0.1, "time.steps=12")
    krook("parts", 0.1, "time.steps=5", "output.checkpoint_every=5")
    parts = krook("parts", 0.1, "time.steps=12", "runtime.exchange=transpose", ranks=2)
    for name in ("entropy", "field_energy"):
        assert parts[name] == pytest.approx(whole[name], rel=1e-10)
