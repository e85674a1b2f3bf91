"""Drives and high orders against theory."""

import re

import numpy as np
import pytest
from program import CONFIGS, set_options


def first_mode(rows):
    return rows["mode_real"][:, 0] + 1j * rows["mode_imag"][:, 0]


def test_the_echo_comes_at_twice_the_time_of_the_pulse(vlasta):
    rows = vlasta.run("plasma_echo.toml").diagnostics()
    late = rows["time"] > 50
    time, size = rows["time"][late], np.abs(first_mode(rows))[late]
    print(f"echo at t = {time[size.argmax()]:.2f}")
    assert time[size.argmax()] == pytest.approx(200, rel=0.02)
    assert size.max() > 1000 * size[(time > 120) & (time < 150)].max()
    assert f"peak at t = {time[size.argmax()]:.5g}." in vlasta("plot", "out").stdout


def dielectric(k, omega):
    """Of a unit Maxwellian, from its response in time."""
    time = np.linspace(0, 12 / k, 200_001)
    return 1 + (time * np.exp(1j * omega * time - (k * time) ** 2 / 2)).sum() * time[1]


@pytest.mark.parametrize(
    ("omega", "splitting"), [(0.4, "strang"), (1.4, "strang-xvx"), (2.2, "order4")]
)
def test_a_weak_drive_gives_the_dielectric_response(vlasta, omega, splitting):
    k, amplitude = 0.5, 1e-6
    settings = {
        "constants.amplitude": 0,
        "grid.x.points": 16,
        "drive.ex": f"{amplitude}*cos(k*x - {omega}*t)*(1 - exp(-(t/8)^2))",
        "scheme.splitting": splitting,
        "scheme.interpolation": "spline5",
        "time.dt": 0.25 if splitting == "order4" else 0.05,
        "time.end": 70,
    }
    rows = vlasta.run("landau_k05.toml", settings).diagnostics()
    drive = amplitude / 2 * np.exp(-1j * omega * rows["field_time"][-1])
    response = -1j * k * first_mode(rows)[-1] / drive
    error = abs(response / (1 / dielectric(k, omega) - 1) - 1)
    print(f"response at omega = {omega}: error {error:.1e}")
    assert error < 0.01


def test_a_uniform_drive_accelerates_freely(vlasta):
    settings = {"constants.amplitude": 0, "grid.x.points": 2, "drive.ex": 0.25, "time.end": 4}
    rows = vlasta.run("landau_k05.toml", settings).diagnostics()
    speed, mass = -0.25 * rows["time"], rows["mass"][0]
    assert rows["electrons/momentum_x"] == pytest.approx(mass * speed, abs=1e-8)
    assert rows["kinetic_energy"] == pytest.approx(mass * (1 + speed**2) / 2, rel=1e-8)


def test_keen_waves_outlive_their_drive(vlasta):
    settings = {"grid.x.points": 64, "grid.vx.points": 256, "time.end": 600}
    rows = vlasta.run("keen_waves.toml", settings).diagnostics()
    time, mode = rows["time"], first_mode(rows)
    late = time > 450
    assert np.abs(mode[late]).min() > 0.1 * np.abs(mode).max()
    frequency = -np.polyfit(time[late], np.unwrap(np.angle(mode[late])), 1)[0]
    left = np.abs(mode[late]).mean() / np.abs(mode).max()
    print(f"KEEN wave: frequency {frequency:.3f}, at {left:.2f} of its largest size")
    assert frequency == pytest.approx(0.37, rel=0.15)


SMOOTH = {
    "constants.amplitude": 0.2,
    "grid.x.points": 64,
    "grid.vx.points": 256,
    "drive.ex": "0.1*sin(k*x - t)",
    "scheme.interpolation": "lagrange9",
    "output.snapshot_every": 10**6,
    "time.end": 4,
}


def observed_orders(vlasta, settings, steps):
    """Of f and of the kinetic energy, from runs of so many steps, twice and four times as many."""
    results = []
    for count in (steps, 2 * steps, 4 * steps):
        result = vlasta.run("landau_k05.toml", settings | {"time.dt": 4 / count}, output=str(count))
        energy = result.diagnostics()["kinetic_energy"][:: count // steps]
        results.append((result.snapshot(count)["electrons/f"], energy))
    return [
        np.log2(np.abs(coarse - middle).max() / np.abs(middle - fine).max())
        for coarse, middle, fine in zip(*results, strict=True)
    ]


@pytest.mark.parametrize(("splitting", "order"), [("order4", 4), ("order6", 6)])
def test_high_orders_converge_at_their_order(vlasta, splitting, order):
    for observed in observed_orders(
        vlasta, SMOOTH | {"scheme.splitting": splitting}, 24 // order - 1
    ):
        assert observed > order - 0.3


IRREVERSIBLE = {
    "species.electrons.source": '{rate = "0.2*(1 + cos(k*x + t))", velocity = "exp(-(vx - 1)^2)"}',
    "species.electrons.sink.rate": "0.2*(1 + sin(k*x - t))",
    "species.electrons.collisions.frequency": "0.5*(1.5 + sin(k*x + t))",
}


@pytest.mark.parametrize(
    ("splitting", "operator"),
    [("strang", "dougherty"), ("strang-xvx", "dougherty"), ("order4", "bgk")],
)
def test_irreversible_parts_converge_at_second_order(vlasta, splitting, operator):
    settings = SMOOTH | IRREVERSIBLE | {"scheme.splitting": splitting}
    settings["species.electrons.collisions.operator"] = operator
    assert observed_orders(vlasta, settings, 64) == pytest.approx([2, 2], abs=0.15)


@pytest.mark.parametrize(
    ("settings", "order"),
    [
        ({}, "second"),
        ({"scheme.splitting": "order4", "drive.ex": "sin(t)"}, "fourth"),
        ({"scheme.splitting": "order6"}, "sixth"),
        ({"scheme.splitting": "order6", "species.electrons.sink.rate": 1}, "second"),
    ],
)
def test_check_reports_the_order(vlasta, settings, order):
    report = vlasta("check", CONFIGS / "landau_k05.toml", *set_options(settings)).stdout
    assert re.search(r"^# order +(\w+) order in time", report, re.MULTILINE)[1] == order
