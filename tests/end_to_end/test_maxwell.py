"""Vlasov-Maxwell against linear theory, Maxwell's equations and its invariants."""

import json

import numpy as np
import pytest
from electromagnetic_cases import (
    LINEAR,
    OBLIQUE_WEIBEL,
    ROUGH,
    last_moments,
    measured_roots,
    root_errors,
    run_rough,
)

LIGHT = "light_wave.toml"
THREE = {
    "grid.y": "{points = 6, min = 0, max = 5}",
    "grid.z": "{points = 5, min = 0, max = 3}",
    "grid.x.points": 8,
    "species.electrons.density": "0",
    **{f"grid.v{axis}": "{points = 8, min = -0.4, max = 0.4}" for axis in "xyz"},
    "species.electrons.velocity": "exp(-(vx^2 + vy^2 + vz^2)/(2*s^2))",
}


@pytest.mark.parametrize("name", ["Weibel", "light", "damped whistler", "unstable whistler"])
def test_linear_waves(vlasta, name):
    assert max(root_errors(measured_roots(vlasta, name), LINEAR[name][-1])) < 0.002


def test_an_oblique_weibel_wave(vlasta):
    assert root_errors(measured_roots(vlasta, "Weibel", OBLIQUE_WEIBEL), [0.027837j])[1] < 0.005


def test_weibel_saturates_with_its_energy_kept(vlasta):
    result = vlasta.run("weibel.toml")
    rows = result.diagnostics()
    magnetic, error = rows["magnetic_energy"], np.ptp(rows["total_energy"])
    assert 200 < rows["time"][magnetic.argmax()] < 350
    assert magnetic[-1] > magnetic.max() / 3 > 1e4 * magnetic[0]
    assert error < min(1e-4 * rows["total_energy"][0], 0.001 * magnetic.max())
    assert rows["field_energy"] == pytest.approx(magnetic + rows["electric_energy"])
    vlasta("plot", result.folder)
    fit = json.loads((result.folder / "plots/fit.json").read_text())
    assert fit["rate"] == pytest.approx(0.027837, rel=0.02)
    assert (result.folder / "plots/fields.png").exists()


def test_light_in_a_vacuum_is_exact_at_any_step(vlasta):
    vector = np.array([0.5, -2 * np.pi / 5, 2 * np.pi / 3])
    electric = np.cross(vector, [1, 2, 3])
    magnetic = np.cross(vector, electric) / (40 * np.linalg.norm(vector))
    names = [kind + axis for kind in "eb" for axis in "xyz"]
    wave = "cos({}*x + ({})*y + {}*z)".format(*vector)
    # The part along k must be dropped.
    fields = {
        f"field.initial.{name}": f"{size}*{wave}"
        for name, size in zip(names, [*(electric + vector), *magnetic], strict=True)
    }
    steps = {
        "field.light_speed": 40,
        "time.dt": 0.7,
        "time.steps": 3,
        "output.moments_every": 3,
        "output.modes": [[1, -1, 1]],
    }
    result = vlasta.run(LIGHT, THREE | fields | steps)
    arrays, rows = last_moments(result), result.diagnostics()
    place = np.tensordot(vector[::-1], np.meshgrid(*(arrays[it] for it in "zyx"), indexing="ij"), 1)
    phase = 40 * np.linalg.norm(vector) * 2.1
    for name, size in zip(names, [*electric, *magnetic], strict=True):
        assert arrays[name] == pytest.approx(size * np.cos(place - phase), abs=1e-11)
        mode = rows[f"{name}_mode_real"][-1] + 1j * rows[f"{name}_mode_imag"][-1]
        assert mode == pytest.approx(size / 2 * np.exp(-1j * phase), abs=1e-11)
    for name in "electric_energy", "magnetic_energy":
        assert rows[name] == pytest.approx(electric @ electric / 4 * 4 * np.pi * 15)


@pytest.mark.parametrize("name", ["2D2V Maxwell with all", "3D3V Maxwell"])
def test_gausss_laws_hold_to_rounding(vlasta, name):
    axes = "xyz"[: len(ROUGH[name][0].space)]
    closed = {f"species.species0.v{axis}.boundary": "periodic" for axis in axes}
    result = run_rough(vlasta, name, "out", closed)
    arrays = last_moments(result)
    axes = axes[::-1]
    vectors = np.meshgrid(
        *(np.fft.fftfreq(len(arrays[it]), np.diff(arrays[it])[0]) for it in axes), indexing="ij"
    )
    # The shortest wave of an even axis has no slope.
    kept = np.all([-it < 1.001 * it.max() for it in vectors], axis=0) & np.any(vectors, axis=0)

    def divergence(kind):
        parts = (
            2j * np.pi * k * np.fft.fftn(arrays.get(kind + axis, 0 * k))
            for k, axis in zip(vectors, axes, strict=True)
        )
        return sum(parts)[kept]

    charge = np.fft.fftn(arrays["species0/density"])[kept] * ROUGH[name][0].species[0].charge
    assert np.abs(divergence("e") - charge).max() < 1e-12 * np.abs(charge).max()
    assert np.abs(divergence("b")).max() < 1e-12 * np.abs(arrays["bz"]).sum()


def test_a_net_current_rings_at_the_plasma_frequency(vlasta):
    beam = {
        "species.electrons.velocity": "exp(-((vx - 0.03)^2 + (vy - 0.04)^2)/(2*s^2))/(2*pi*s^2)"
    }
    rows = vlasta.run(
        LIGHT, beam | {"grid.x.points": 1, "field.initial": "{}", "time.end": 10}
    ).diagnostics()
    for axis, speed in ("x", 0.03), ("y", 0.04):
        assert rows[f"electrons/momentum_{axis}"] / rows["mass"] == pytest.approx(
            speed * np.cos(rows["time"]), abs=2e-4
        )


@pytest.mark.parametrize("phase", [3.135, 3.1416, 3.12, 6.27, 40])
def test_no_step_is_too_long_for_light(vlasta, phase):
    settings = {
        "field.light_speed": phase / (0.5 * 0.2),
        "time.dt": 0.2,
        "time.end": 600,
        "field.initial.bz": "1e-7*noise(x)",
    }
    energy = vlasta.run(LIGHT, settings).diagnostics()["field_energy"]
    assert energy.max() < 1.1 * energy[0]


def test_the_order_in_time(vlasta):
    strong = {
        "field.initial": '{ey = "0.05*cos(k*x)", bz = "0.2*sin(k*x)"}',
        "species.electrons.density": "1 + 0.03*cos(k*x)",
        "grid.vx.points": 64,
        "grid.vy.points": 64,
    }
    ends = []
    for dt in 0.2, 0.1, 0.05:
        result = vlasta.run(
            LIGHT,
            strong | {"time.dt": dt, "time.end": 3, "output.snapshot_every": 999},
            "--overwrite",
        )
        ends.append(result.snapshot(result.summary()["steps"]))
    for name in "electrons/f", "ey", "bz", "ex":
        coarse, fine = (np.linalg.norm(ends[it][name] - ends[it + 1][name]) for it in (0, 1))
        assert np.log2(coarse / fine) == pytest.approx(2, abs=0.1), name


def test_a_start_from_a_snapshot_keeps_its_fields(vlasta):
    first = vlasta.run(LIGHT, {"time.steps": 20, "output.snapshot_every": 10}, output="first")
    stored = {
        "species.electrons.file": str(first.folder / "snapshots/step_000010.h5"),
        "field.initial": "{}",
    }
    second = vlasta.run(LIGHT, stored | {"time.steps": 10, "output.snapshot_every": 10})
    for name in "ey", "bz":
        assert second.snapshot(10)[name] == pytest.approx(first.snapshot(20)[name], abs=1e-9)


REFUSED = [
    ({"field.light_speed": 0.25}, "faster than field.light_speed"),
    ({"field.initial.by": "cos(k*x)"}, "along vz, which the grid lacks"),
    ({"field.initial.bz": "cos(8*k*x)"}, "cannot hold"),
    (THREE | {"field.initial.bx": "cos(k*x)"}, "the divergence of B"),
    ({"grid.x.boundary": "wall"}, "needs a periodic x"),
    ({"scheme.splitting": "order4"}, "the only splitting"),
    ({"field.boltzmann.temperature": 1}, 'needs model = "vlasov-poisson"'),
]


@pytest.mark.parametrize(("settings", "message"), REFUSED)
def test_refusals(vlasta, settings, message):
    assert message in vlasta.run(LIGHT, settings, status=2).error()


def test_one_velocity_is_refused(vlasta):
    assert (
        "needs vy" in vlasta.run("landau_k05.toml", {"model": "vlasov-maxwell"}, status=2).error()
    )
