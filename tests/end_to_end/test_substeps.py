"""Vlasov-Poisson steps that are too long for the plasma frequency, a drive or collisions."""

import re
import signal

import numpy as np
import pytest
from agreement import assert_close
from program import CONFIGS, set_options
from small_case import assert_same_run
from wall_cases import toml_of

CASE = "landau_k05.toml"
LONG_WAVE = {"constants.k": 0.1, "grid.x.points": 16, "grid.vx.points": 512, "time.end": 200}
DENSE = {"species.electrons.density": "100*(1 + amplitude*cos(k*x))", "time.end": 20}


@pytest.mark.parametrize(
    "settings",
    [
        {"time.dt": 2.5},
        {"time.dt": 1.5},
        {"time.dt": 2.5, "scheme.splitting": "strang-xvx"},
        {"time.dt": 6.3, "scheme.splitting": "order4"},
        {"time.dt": 6.3, "scheme.splitting": "order6"},
        DENSE | {"time.dt": 0.25},
    ],
)
def test_nothing_grows_at_a_step_past_the_plasma_period(vlasta, settings):
    result = vlasta.run(CASE, LONG_WAVE | settings)
    energy = result.diagnostics()["field_energy"]
    assert (
        0.9 * energy[0]
        < energy[1:].max()
        < (1.035 if "strang-xvx" in settings.values() else 1.001) * energy[0]
    )
    assert "substeps" in result.stdout


@pytest.mark.parametrize("frequency", [9, 4 * np.pi, 50])
def test_a_step_follows_a_fast_drive(vlasta, frequency):
    """Sampled once a step, the second would be a steady force. Strang gives x cot x of the swing,
    where x = 0.35 is half the phase of a substep."""
    settings = {"constants.amplitude": 0, "grid.x.points": 8, "time.dt": 0.5, "time.end": 10}
    rows = vlasta.run(CASE, settings | {"drive.ex": f"cos({frequency}*t)"}).diagnostics()
    swing = rows["electrons/momentum_x"] / rows["mass"] * frequency
    assert swing == pytest.approx(-np.sin(frequency * rows["time"]), abs=0.045)


def test_a_step_follows_a_fast_source(vlasta):
    source = toml_of({"rate": "1 + cos(8*pi*t)", "velocity": "exp(-vx^2/2)/sqrt(2*pi)"})
    settings = {"species.electrons.charge": 0, "species.electrons.source": source}
    rows = vlasta.run(CASE, settings | {"time.dt": 0.5, "time.end": 10}).diagnostics()
    assert rows["mass"] / rows["mass"][0] == pytest.approx(1 + rows["time"], rel=1e-3)


def test_a_step_follows_particles_that_bounce_in_a_drive(vlasta):
    """A cloud in a harmonic well of frequency 5, which one step of 0.5 would throw out."""
    settings = {
        "grid.x": toml_of({"points": 128, "min": -2, "max": 2}),
        "species.electrons.charge": 1e-6,
        "species.electrons.density": "exp(-(x/0.1)^2/2)",
        "drive.ex": "-25e6*x",
        "time.dt": 0.5,
        "time.end": 20,
    }
    rows = vlasta.run(CASE, settings).diagnostics()
    temperature = 2 * rows["kinetic_energy"] / rows["mass"]
    assert temperature.min() == pytest.approx(0.25, rel=0.1)
    assert temperature.max() == pytest.approx(1, rel=0.02)


@pytest.mark.parametrize(
    "envelope", ["(t < 10.01)", "tanh((t - 10)/0.01)", "(cos(t)^2 + sin(t)^2)", "t", "sin(t)"]
)
def test_a_switch_or_a_slow_drive_takes_no_substeps(vlasta, envelope):
    drive = set_options({"drive.ex": f"0.01*sin(k*x)*{envelope}"})
    assert re.search(r"substeps +1 a step", vlasta("check", CONFIGS / CASE, *drive).stdout)


EVERYTHING = {
    "constants.amplitude": 0.2,
    "grid.x.points": 16,
    "grid.vx.points": 64,
    "drive.ex": "0.1*sin(k*x - t)",
    "species.electrons.source": toml_of({"rate": "0.1*t", "velocity": "exp(-vx^2)"}),
    "species.electrons.sink.rate": "0.1 + 0.1*cos(k*x)",
    "species.electrons.collisions": toml_of({"operator": "bgk", "frequency": 0.1}),
    "output.snapshot_every": 1000,
}


@pytest.mark.parametrize("splitting", ["strang", "strang-xvx", "order4"])
def test_substeps_are_short_steps(vlasta, splitting):
    settings = EVERYTHING | {"scheme.splitting": splitting, "time.end": 3}
    short = vlasta.run(CASE, settings | {"time.dt": 0.25}, output="short")
    long = vlasta.run(CASE, settings | {"time.dt": 1, "time.substeps": 4})
    steps = len(short.diagnostics()["time"])
    rows = {name: it[::4] for name, it in short.diagnostics().items() if len(it) == steps}
    assert_close(long.diagnostics(), rows)
    assert_close(long.snapshot(3), short.snapshot(12))


FILLING = {
    "grid.x.points": 16,
    "grid.vx.points": 128,
    "species.electrons.source": toml_of({"rate": 2, "velocity": "exp(-vx^2/2)/sqrt(2*pi)"}),
    "time.dt": 0.5,
    "time.end": 50,
    "output.snapshot_every": 1000,
}


def test_a_box_that_fills_takes_more_substeps_and_resumes_alike(vlasta):
    whole = vlasta.run(CASE, FILLING, output="whole")
    rows = whole.diagnostics()
    assert rows["mass"][-1] > 100 * rows["mass"][0]
    assert rows["field_energy"][1:].max() < rows["field_energy"][0]
    balance = rows["total_energy"] - rows["source_energy"]
    assert np.ptp(balance) < 1e-8 * balance[0]
    for steps in (4, 37):
        vlasta.run(CASE, FILLING | {"output.checkpoint_every": 99, "time.steps": steps}, "--resume")
    assert_same_run(vlasta.run(CASE, FILLING, "--resume"), whole)


def test_a_stop_does_not_wait_for_the_end_of_a_step(vlasta):
    settings = EVERYTHING | {"time.dt": 1, "time.steps": 1, "time.substeps": 2500}
    job = vlasta.start(CASE, settings)
    job.wait_for_file("snapshots/step_000000.h5")
    job.process.send_signal(signal.SIGUSR1)
    assert job.wait(3).summary()["steps"] == 0
    assert_same_run(
        vlasta.run(CASE, settings, "--resume"), vlasta.run(CASE, settings, output="all")
    )


@pytest.mark.parametrize(("operator", "rate"), [("dougherty", -3.57e-4), ("bgk", -1.07e-3)])
def test_strong_collisions_damp_a_wave_by_heat_conduction(vlasta, operator, rate):
    collisions = toml_of({"operator": operator, "frequency": 100})
    settings = {"species.electrons.collisions": collisions, "time.end": 30, "runtime.cpus": 1}
    result = vlasta.run(CASE, settings | {"grid.x.points": 32, "grid.vx.points": 128})
    # A damped wave on a slowly decaying offset obeys a recurrence of three terms.
    mode = result.diagnostics()["mode_real"][20::10, 0]
    earlier = np.c_[mode[2:-1], mode[1:-2], mode[:-3]]
    roots = np.log(np.roots([1, *-np.linalg.lstsq(earlier, mode[3:], rcond=None)[0]]) + 0j) / 0.5
    wave = roots[np.argmax(roots.imag)]
    assert wave.imag == pytest.approx(1.75**0.5, rel=1e-3)
    assert wave.real == pytest.approx(rate, rel=0.06)
