"""The gyrokinetic torus against linear theory, its invariants and its sources."""

import numpy as np
import pytest
from polar_cases import ITG, QUIET, fitted, points
from program import CONFIGS, read_arrays, set_options
from torus_cases import CYLINDER_LIMIT, zonal_response

CONFIG = "torus_cyclone.toml"
SMALL = points(r=25, theta=30, z=5, v=24, mu=8) | {
    "constants.n": 2,
    "time.steps": 30,
}


def test_a_huge_torus_is_the_cylinder(vlasta):
    config, settings, start, root = ITG["mode 5, Maxwellian"]
    coarse = points(r=32, theta=24, z=8, v=32) | CYLINDER_LIMIT | QUIET
    wave = fitted(vlasta.run(config, settings | coarse), start)
    assert (wave.real, wave.imag) == pytest.approx((root.real, root.imag), rel=0.02)


def test_a_zonal_flow_rings_and_leaves_its_residual(vlasta):
    root, residual = zonal_response(vlasta.run("torus_zonal_flow.toml"))
    assert root.real == pytest.approx(2.671, rel=0.01)
    assert root.imag == pytest.approx(-0.124, rel=0.05)
    assert residual == pytest.approx(0.081, rel=0.07)


def test_a_zonal_flow_that_would_outlast_its_recurrence_is_refused(vlasta):
    """With 32 points its damping would come out as half, and its residual 16% low."""
    case = ["check", CONFIGS / "torus_zonal_flow.toml"]
    back = 2 * np.pi * 1.5 * 5000 / (12 / 64)
    assert f"t = {back:.4g} for ions, after the end" in vlasta(*case).stdout
    error = vlasta(*case, *set_options(points(v=32)), status=2).error()
    assert f"back at t = {back / 2:.4g}" in error
    assert "Give it 64 points" in error


@pytest.mark.parametrize(
    ("perturbation", "status"), [("1e-6", 2), ("1e-6*(mu - 1)", 2), ("0", 0), ("0*cos(r)", 0)]
)
def test_any_perturbation_of_an_axisymmetric_torus_recurs(vlasta, perturbation, status):
    settings = points(v=32) | {"initial.perturbation": f'"{perturbation}"'}
    ran = vlasta("check", CONFIGS / "torus_zonal_flow.toml", *set_options(settings), status=status)
    assert ("oscillations back" in ran.stderr) == (status == 2)


@pytest.mark.parametrize("angles", [6, 11, 24])
def test_the_filter_along_theta_has_its_stated_response(vlasta, angles):
    """In 16 steps that are too short for anything else to happen."""
    noisy = {"initial.perturbation": "0.1*noise(r, theta, z, v)", "output.snapshot_every": 16}
    settings = SMALL | points(theta=angles) | noisy | {"time.dt": 1e-9, "time.steps": 16}
    steady = vlasta.run(CONFIG, settings | {"initial.perturbation": "0"}, output="steady")
    result = vlasta.run(CONFIG, settings)
    before, after = (
        np.fft.rfft(result.snapshot(it)["ions/f"] - steady.snapshot(0)["ions/f"], axis=-2)
        for it in (0, 16)
    )
    response = 1 - np.sin(np.pi * np.arange(angles // 2 + 1) / angles) ** 16
    np.testing.assert_allclose(after, response[:, None] * before, atol=1e-7)


@pytest.mark.parametrize("equilibrium", ["local", "canonical"])
@pytest.mark.parametrize("dt", [10, 37])
def test_an_equilibrium_stays_put(vlasta, equilibrium, dt):
    settings = {"torus.equilibrium": equilibrium, "initial.perturbation": "0", "time.dt": dt}
    result = vlasta.run(CONFIG, SMALL | settings | {"time.steps": 10, "output.snapshot_every": 10})
    assert np.abs(result.snapshot(10)["phi"]).max() < 1e-11
    assert result.snapshot(10)["ions/f"] == pytest.approx(result.snapshot(0)["ions/f"], abs=1e-12)


def test_the_local_equilibrium_has_the_profiles(vlasta):
    settings = {
        "grid.mu": "{}",
        "time.steps": 0,
        "output.moments_every": 1,
        "profiles.density": "2",
    }
    result = vlasta.run(CONFIG, SMALL | settings)
    rows = result.diagnostics()
    expected = np.exp(-0.108 * 6.96 * np.tanh((rows["r"] / 60 - 0.5) / 0.3))
    assert rows["temperature_profile"][0] == pytest.approx(expected, rel=3e-3)
    assert read_arrays(result.folder / "moments/step_000000.h5")["ions/density"] == pytest.approx(
        2, rel=1e-3
    )
    config = (result.folder / "config.toml").read_text()
    assert "points = 24" in config[config.index("mu = ") :].splitlines()[0]
    assert 'interpolation = "spline5"' in config


@pytest.mark.parametrize("q", ["1 + r/40", "-1 - r/40"])
def test_the_canonical_equilibrium_keeps_the_invariants(vlasta, q):
    """The field's energy swings by far more than the total may."""
    settings = points(r=49, theta=32, z=8, v=32, mu=12) | {
        "torus.equilibrium": "canonical",
        "torus.safety_factor": q,
        "initial.perturbation": "0.05*exp(-((r - 30)/6)^2)*cos(3*theta - n*z/R0)",
        "time.dt": 5,
    }
    rows = vlasta.run(CONFIG, SMALL | settings).diagnostics()
    assert np.ptp(rows["total_energy"]) < 0.1 * np.ptp(rows["field_energy"])
    for name, bound in {"mass": 1e-6, "toroidal_momentum": 1e-6, "l2_norm": 1e-5}.items():
        assert np.ptp(rows[name]) < bound * abs(rows[name][0]), name


def test_heating_gives_its_power_and_no_particles(vlasta):
    heating = {"torus.heating": "1e-5*exp(-((r - 30)/4)^2)", "initial.perturbation": "0"}
    rows = vlasta.run(CONFIG, SMALL | points(z=1, r=49, v=32) | heating).diagnostics()
    power = 1e-5 * 4 * np.sqrt(np.pi) * 2 * np.pi * 30 * (2 * np.pi * 60 / 0.36 / 2)
    assert rows["source_energy"] == pytest.approx(power * rows["time"], rel=1e-6)
    assert rows["total_energy"][-1] - rows["total_energy"][0] == pytest.approx(
        power * 300, rel=0.01
    )
    assert np.ptp(rows["mass"]) < 0.005 * power * 300


def test_the_heat_flux_carries_the_power_that_is_not_stored(vlasta):
    case = points(z=1, r=49, theta=32, v=24) | {
        "initial.perturbation": "0",
        "time.steps": 600,
        "output.moments_every": 300,
    }
    result = vlasta.run("torus_heated.toml", case)
    rows = result.diagnostics()
    r = rows["r"]

    def energy(step):
        moments = read_arrays(result.folder / f"moments/step_{step:06}.h5")
        return 1.5 * moments["ions/density"].mean(axis=(0, 1)) * rows["temperature_profile"][step]

    left = r * (1e-4 * np.exp(-(((r - 18) / 3.6) ** 2)) - (energy(600) - energy(300)) / 3000)
    within = (np.cumsum(left) - left / 2) * (r[1] - r[0])
    carried = r * rows["heat_flux_profile"][300:].mean(axis=0)
    unbuffered = (r > 12) & (r < 35)
    assert np.ptp((carried - within)[unbuffered]) < 0.05 * np.ptp(carried)


def test_a_heated_run_stops_only_when_its_error_outgrows_a_share_of_the_heat(vlasta):
    coarse = points(z=1, r=33, theta=16, v=20) | {"initial.perturbation": "0", "time.dt": 20}
    result = vlasta.run("torus_heated.toml", coarse, status=1)
    assert "energy_balance" in result.stderr
    rows = result.diagnostics()
    energy = rows["total_energy"] + rows["sink_energy"] - rows["source_energy"]
    allowed = 0.01 * energy[0] + 0.05 * rows["source_energy"][-1]
    assert np.ptp(energy) == pytest.approx(allowed, rel=0.1)
    assert np.ptp(rows["mass"]) < 1e-3 * rows["mass"][0] < 0.2 * rows["sink_mass"][-1]


def test_mass_that_the_walls_give_back_to_the_buffers_is_no_outflow(vlasta):
    coarse = points(z=1, r=33, theta=16, v=20) | {"initial.perturbation": "0", "time.dt": 20}
    heated = {"torus.heating": "5e-4*exp(-((r/a - 0.3)/0.06)^2)", "time.end": "120*R0"}
    settings = coarse | heated | {"checks.allow": ["energy_balance"]}
    rows = vlasta.run("torus_heated.toml", settings).diagnostics()
    assert np.ptp(rows["mass"]) < 0.002 * rows["mass"][0]
    assert rows["sink_mass"][-1] > 0.015 * rows["mass"][0]


def test_a_buffer_damps_at_its_rate(vlasta):
    hot = {"initial.perturbation": "0.01*(v^2 - 1)*exp(-((r - 30)/4)^2)", "torus.buffer": "0.004"}
    flat = {f"profiles.{name}": "1" for name in ("density", "ion_temperature")}
    rows = vlasta.run(CONFIG, SMALL | points(z=1, r=49, v=32) | hot | flat).diagnostics()
    first, later = (rows["sink_energy"][step] for step in (15, 30))
    assert later / first - 1 == pytest.approx(np.exp(-0.004 * 150), rel=0.01)
    assert np.ptp(rows["total_energy"] + rows["sink_energy"]) < 0.01 * later


def test_a_long_step_is_cut_into_substeps(vlasta):
    short = vlasta.run(CONFIG, SMALL, output="short").diagnostics()
    long = vlasta.run(CONFIG, SMALL | {"time.dt": 100, "time.steps": 3}).diagnostics()
    assert long["substeps"][-1] >= 8
    assert long["phi_fluctuation"] == pytest.approx(
        short["phi_fluctuation"][::10], abs=0.01 * short["phi_fluctuation"].max()
    )


def test_turbulence_on_a_coarse_grid_makes_no_noise(vlasta):
    """Without damping in r, the L2 norm has grown by 4% at the end."""
    settings = points(r=41, theta=48, z=6, v=16, mu=5) | {
        "grid.v.min": -4.5,
        "grid.v.max": 4.5,
        "grid.mu.max": 9,
        "checks.allow": ["mu_resolution", "velocity_edge"],
        "initial.perturbation": "0.03*exp(-((r/a - 0.5)/0.1)^2)*cos(7*theta - n*z/R0)",
        "time.dt": 15,
        "time.end": 5400,
    }
    rows = vlasta.run("torus_heated.toml", settings).diagnostics()
    assert rows["phi_fluctuation"].max() > 3 * rows["phi_fluctuation"][0]
    assert rows["l2_norm"][-1] < rows["l2_norm"][len(rows["time"]) // 2] < rows["l2_norm"][0]


def test_waves_that_vary_fast_along_the_field_do_not_grow(vlasta):
    """Without the filter along the field, this grows a hundred times."""
    thin = {
        "constants.a": 180,
        "constants.n": 10,
        "grid.r.min": 84,
        "grid.r.max": 96,
        "grid.mu.max": 7,
    }
    noisy = {
        "initial.perturbation": "1e-9*noise(r, theta, z)",
        "time.dt": 15,
        "time.steps": 300,
        "checks.allow": ["mu_resolution"],
    }
    rows = vlasta.run(CONFIG, points(r=13, theta=128, v=24, mu=3) | thin | noisy).diagnostics()
    assert rows["phi_fluctuation"][-1] < rows["phi_fluctuation"][0] / 3


REFUSED = [
    ({"torus.safety_factor": "(r - 30)/10"}, "q must not vanish or change sign"),
    ({"torus.safety_factor": "(r - 30.123)^2/100"}, "q must not vanish"),
    ({"torus.safety_factor": "0.01", "grid.r.min": 0.5}, "Jacobian of phase space is not positive"),
    ({"torus.major_radius": 50}, "more than the outer wall's radius"),
    ({"torus.buffer": "-1"}, "must not be negative"),
    ({"torus.equilibrium": "flat"}, "canonical"),
    ({"grid.r.min": 0}, "needs an inner wall"),
    ({"grid.mu": "{value = 1}"}, "needs all mu"),
    ({"grid.mu.points": 8}, "resonance with the magnetic drift"),
    ({"grid.theta.points": 30}, "the wave that follows the field"),
    ({"grid.theta.points": 24, "time.steps": 5}, "the initial state has 7 waves along theta"),
    ({"grid.z.points": 4, "time.steps": 5}, "1 waves along z"),
    ({"grid.z.points": 3000}, "2048"),
    ({"scheme.advection": "finite-difference"}, "semi-lagrangian"),
    ({"scheme.interpolation": "lagrange7"}, "in a torus"),
    ({"time.dt": 2e4, "time.steps": 1}, "substeps to follow the waves"),
    ({"model": "drift-kinetic"}, "torus"),
]


@pytest.mark.parametrize(("settings", "message"), REFUSED)
def test_refusals(vlasta, settings, message):
    result = vlasta.run(CONFIG, settings, status=2)
    assert message in result.error()
    assert not result.folder.exists()
    assert message in vlasta("check", CONFIGS / CONFIG, *set_options(settings), status=2).error()
