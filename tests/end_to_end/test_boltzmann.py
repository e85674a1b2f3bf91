"""Ions among Boltzmann electrons, wall potentials that change, and noise in expressions."""

import numpy as np
import pytest
from electromagnetic_cases import LINEAR, last_moments, measured_roots, root_errors

SOUND = "ion_sound.toml"
SHEATH = "ion_sheath.toml"
AT_START = {"time.steps": 0, "output.moments_every": 1}
COLD = {"field.boltzmann.temperature": 1, "species.ions.velocity": "exp(-vx^2/0.08)/sqrt(0.08*pi)"}


def test_ion_sound(vlasta):
    assert max(root_errors(measured_roots(vlasta, "ion sound"), LINEAR["ion sound"][-1])) < 0.001


@pytest.mark.parametrize("length", [3, 300, 3e4])
@pytest.mark.parametrize("floor", [0, 1e-3, 10])
def test_the_field_equation_holds_at_any_contrast(vlasta, length, floor):
    blob = f"{floor} + exp(-((x/{length} - 0.4)^2 + (y/{length} - 0.2)^2)^2/1e-4)"
    plane = {
        "grid.x": f"{{points = 63, min = 0, max = {length}}}",
        "grid.y": f"{{points = 21, min = 0, max = {length / 2}}}",
        "grid.vx.points": 16,
        "grid.vy": "{points = 16, min = -8, max = 8}",
        "species.ions.velocity": "exp(-(vx^2 + vy^2)/2)/(2*pi)",
        "species.ions.density": blob,
    }
    arrays = last_moments(vlasta.run(SOUND, plane | AT_START))
    phi, ions = arrays["phi"], arrays["ions/density"]
    kx, ky = (
        2 * np.pi * np.fft.fftfreq(n, size / n) for n, size in ((63, length), (21, length / 2))
    )
    charge = np.fft.ifft2((kx**2 + ky[:, None] ** 2) * np.fft.fft2(phi)).real
    electrons = np.exp(phi / 10) * ions.mean() / np.exp(phi / 10).mean()
    assert np.abs(charge - ions + electrons).max() < 1e-9 * ions.max()
    assert abs(phi.mean()) < 1e-11 * 10


@pytest.mark.parametrize("left", ["floating", 0.5])
@pytest.mark.parametrize("mapping", ["s", "s + s^2"])
def test_a_known_potential_between_walls(vlasta, left, mapping):
    settings = {
        "constants.L": 6,
        "grid.x.mapping": mapping,
        "field.boltzmann": "{temperature = 2, density = 3}",
        "species.ions.density": "0.25*cos(x/2) + 3*exp((cos(x/2) - 0.5)/2)",
        "walls.left.potential": left,
        "walls.right.potential": "cos(3) - 0.5",
    }
    arrays = last_moments(vlasta.run(SHEATH, settings | AT_START))
    assert arrays["phi"] == pytest.approx(np.cos(arrays["x"] / 2) - 0.5, abs=1e-9)
    assert arrays["ex"] == pytest.approx(np.sin(arrays["x"] / 2) / 2, abs=1e-9)


def test_a_plasma_expands_into_a_vacuum_as_the_self_similar_solution_does(vlasta):
    slab = {"grid.x.points": 1024, "grid.x.max": 1000, "species.ions.density": "abs(x - 500) < 150"}
    steps = {"time.end": 50, "output.moments_every": 1000, "grid.vx.points": 192}
    result = vlasta.run(SOUND, COLD | slab | steps)
    arrays = last_moments(result)
    place = (arrays["x"] - 650) / 50
    fan = np.abs(place - 0.5) < 1
    assert arrays["ions/density"][fan] == pytest.approx(np.exp(-place[fan] - 1), rel=0.08)
    assert arrays["ions/flow_x"][fan] == pytest.approx(place[fan] + 1, abs=0.1)
    rows = result.diagnostics()
    assert np.ptp(rows["total_energy"]) < 0.02 * np.ptp(rows["kinetic_energy"])


def test_a_sheath_meets_bohms_criterion(vlasta):
    """The plasma is neutral while the ions are slower than sound, and the sheath begins there."""
    arrays = last_moments(vlasta.run(SHEATH))
    flow, excess = arrays["ions/flow_x"], 1 - np.exp(arrays["phi"]) / arrays["ions/density"]
    assert np.abs(excess[flow < 0.7]).max() < 0.01
    assert 0.9 < flow[np.argmax(excess > 0.02)] < 1.15
    assert flow[excess > 0.1].min() > 1


def test_the_work_of_a_wall_balances_the_energy(vlasta):
    swept = {
        "constants.L": 20,
        "walls.right.potential": "-2 + sin(t/2)",
        "time.dt": 0.05,
        "time.end": 20,
    }
    rows = vlasta.run(SHEATH, swept).diagnostics()
    assert rows["wall_potential"][:, 1] == pytest.approx(-2 + np.sin(rows["time"] / 2), abs=1e-12)
    balance = (
        rows["total_energy"]
        + rows["wall_energy"].sum(axis=1)
        - rows["source_energy"]
        - rows["drive_work"]
    )
    assert np.ptp(balance) < 0.005 * np.ptp(rows["drive_work"])


def test_a_changing_voltage_acts_as_the_drive_that_it_makes(vlasta):
    gap = {
        "field": "{}",
        "constants.L": 20,
        "species.ions.density": "0.1*exp(-(x - 10)^2)",
        "species.ions.source.rate": 0,
        "walls.left.potential": 0,
        "time.dt": 0.05,
        "time.end": 5,
    }
    swept = vlasta.run(
        SHEATH, gap | {"walls.right.potential": "3*sin(t)"}, output="swept"
    ).diagnostics()
    driven = vlasta.run(
        SHEATH, gap | {"walls.right.potential": 0, "drive.ex": "-3*sin(t)/L"}
    ).diagnostics()
    assert swept["ions/momentum_x"] == pytest.approx(driven["ions/momentum_x"], abs=1e-12)
    assert np.ptp(swept["total_energy"] - swept["drive_work"]) < 1e-4 * np.ptp(swept["drive_work"])


def test_a_fast_voltage_is_followed_by_substeps(vlasta):
    settings = {"walls.right.potential": "-4 + sin(20*t)", "time.steps": 2}
    assert "substeps 15 a step" in vlasta.run(SHEATH, settings).stdout


def test_noise_is_even_seeded_and_the_same_on_ranks(vlasta):
    def noise(seed, ranks=1):
        settings = {
            "constants.noise": 0.1,
            "grid.x.points": 4096,
            "species.ions.density": f"1 + noise*noise({seed}, x)",
        }
        result = vlasta.run(SOUND, settings | AT_START, "--overwrite", ranks=ranks)
        return (last_moments(result)["ions/density"] - 1) / 0.1

    values = noise(1)
    assert np.sort(values) == pytest.approx(np.linspace(-1, 1, 4096), abs=0.05)
    for other in noise(2), np.roll(values, 1), np.roll(values, 2048):
        assert abs(np.corrcoef(values, other)[0, 1]) < 0.06
    assert noise(1, ranks=3) == pytest.approx(values, abs=1e-12)


REFUSED = [
    (SOUND, {"species.ions.charge": -1}, "neutralise a positive charge"),
    (SOUND, {"field.boltzmann.density": 1}, "makes the whole neutral"),
    (SOUND, {"field.boltzmann.temperature": 0}, "positive"),
    (SOUND, {"field.external_b": [0, 0, 1]}, "along vy, which the grid lacks"),
    (SHEATH, {"walls.right.potential": "floating"}, "have no mass"),
    (SHEATH, {"walls.right.potential": "x"}, "not known here"),
    (SHEATH, {"walls.right.potential": "sqrt(100 - t)"}, "not finite"),
]


@pytest.mark.parametrize(("config", "settings", "message"), REFUSED)
def test_refusals(vlasta, config, settings, message):
    assert message in vlasta.run(config, settings, status=2).error()
