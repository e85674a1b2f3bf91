"""The polar models against theory, and against a NumPy solver."""

import numpy as np
import pytest
from polar_cases import DIFFERENCES, DIOCOTRON, ITG, QUIET, RINGS, fitted, ions, points, run_rough
from polar_reference import Cylinder
from program import read_arrays


@pytest.mark.parametrize("name", DIOCOTRON)
def test_diocotron_rates(vlasta, name):
    config, settings, start, rate = DIOCOTRON[name]
    coarse = {} if name == "disc" else points(theta=32) | {"time.dt": 0.2}
    result = vlasta.run(config, settings | QUIET | coarse)
    assert fitted(result, start).imag == pytest.approx(rate, rel=0.02)


@pytest.mark.parametrize("name", ITG)
def test_itg_rates(vlasta, name):
    config, settings, start, root = ITG[name]
    coarse = points(r=48, theta=2 * settings["constants.m"] + 2, z=8, v=32)
    result = vlasta.run(config, settings | QUIET | coarse)
    assert fitted(result, start).imag == pytest.approx(root.imag, rel=0.03)
    assert fitted(result, start).real == pytest.approx(root.real, rel=0.03)


def test_differences_give_the_itg_rate_too(vlasta):
    config, settings, start, root = ITG["mode 5"]
    result = vlasta.run(config, settings | QUIET | DIFFERENCES | points(r=32, theta=48, z=8, v=32))
    assert fitted(result, start).imag == pytest.approx(root.imag, rel=0.03)


@pytest.mark.parametrize("differences", [False, True])
@pytest.mark.parametrize("rings", [False, True])
def test_against_numpy(vlasta, rings, differences):
    settings = ions() | (RINGS if rings else {}) | (DIFFERENCES if differences else {})
    views = {"output.snapshot_every": 3, "output.moments_every": 3}
    result = vlasta.run(
        "itg.toml", settings | views | {"time.steps": 3, "field.zonal_response": rings}
    )
    first, last = result.snapshot(0), result.snapshot(3)
    nodes, weights = np.polynomial.laguerre.laggauss(3)
    model = Cylinder(first, weights * np.exp(nodes) if rings else [1], rings, differences)
    f = first["ions/f"].reshape(-1, *first["ions/f"].shape[-4:])
    angle = model.theta[:, None]
    waves = np.cos(2 * angle + model.z[:, None, None] / 3) + np.sin(angle + model.speed / 3)
    np.testing.assert_allclose(
        f, model.equilibrium * (1 + 0.4 * np.exp(-((model.r - 7) ** 2) / 12) * waves), 1e-12
    )
    # Sound at this R needs two substeps, unless they are of fourth order.
    substeps = 1 if differences else 2
    assert list(result.diagnostics()["substeps"]) == [0] + 3 * [substeps]
    for _ in range(3 * substeps):
        f = model.step(f, 0.4 / substeps)
    np.testing.assert_allclose(last["ions/f"].reshape(f.shape), f, atol=1e-10, rtol=0)
    phi = model.potential(f)
    np.testing.assert_allclose(last["phi"], phi, atol=1e-10)

    energy = model.speed**2 / 2 + model.mu[:, None, None, None, None]
    flux = model.moment(energy * f * model.flow(f)[0])
    psi = np.array([[model.gyroaverage(phi, mu)] for mu in model.mu])
    amplitude = (phi * np.exp(-2j * angle - 1j * model.z[:, None, None] / 3)).mean(axis=(0, 1))
    volume = model.integral(np.ones_like(phi))
    expected = {
        "mass": model.integral(model.moment(f)),
        "l2_norm": np.sqrt(model.integral(model.moment(f**2))),
        "kinetic_energy": model.integral(model.moment(model.speed**2 / 2 * f)),
        "field_energy": model.integral(model.moment(psi * (f - model.equilibrium))) / 2,
        "phi_fluctuation": np.sqrt(model.integral((phi - phi.mean(axis=1, keepdims=True)) ** 2)),
        "heat_flux": model.integral(flux) / volume,
        "heat_flux_profile": flux.mean(axis=(0, 1)),
    }
    rows = result.diagnostics()
    for name, value in expected.items():
        np.testing.assert_allclose(rows[name][3], value, 1e-8, 1e-11, err_msg=name)
    mode = rows["mode_real"][3, 0] + 1j * rows["mode_imag"][3, 0]
    assert mode == pytest.approx(model.integral(amplitude + 0 * phi) / volume, 1e-8)
    moments = read_arrays(result.folder / "moments/step_000003.h5")
    np.testing.assert_allclose(moments["ions/energy_density"], model.moment(energy * f), 1e-8)


# A potential that meets the walls' conditions, and minus its Laplacian.
MANUFACTURED = {
    "disc": (
        {"grid.r.min": 0, "grid.r.max": 1},
        lambda r, angle: (1 - r**2) * (1 + r**2 + r * np.cos(angle) + r**2 * np.sin(2 * angle)),
        "16*r^2 + 8*r*cos(theta) + 12*r^2*sin(2*theta)",
    ),
    "grounded": (
        {"grid.r.min": 1, "grid.r.max": 2},
        lambda r, angle: np.sin(np.pi * r) * (1 + np.cos(3 * angle)),
        "(pi^2*sin(pi*r) - pi*cos(pi*r)/r)*(1 + cos(3*theta)) + 9*sin(pi*r)*cos(3*theta)/r^2",
    ),
    "floating": (
        {"grid.r.min": 1, "grid.r.max": 2, "field.inner_wall": "floating"},
        lambda r, angle: np.sin(np.pi * r / 2) + 0 * angle,
        "pi^2/4*sin(pi*r/2) - pi/2*cos(pi*r/2)/r",
    ),
}


@pytest.mark.parametrize("name", MANUFACTURED)
def test_the_field_is_of_second_order(vlasta, name):
    walls, exact, density = MANUFACTURED[name]
    errors = []
    for cells in (32, 64):
        settings = walls | points(r=cells + 1, theta=8) | {"initial.density": density}
        settings |= {"time.steps": 0, "output.modes": "auto"}
        got = vlasta.run("diocotron.toml", settings, output=str(cells)).snapshot(0)
        errors.append(np.abs(got["phi"] - exact(got["r"], got["theta"][:, None])).max())
    assert errors[0] < 5e-3
    assert np.log2(errors[0] / errors[1]) == pytest.approx(2, abs=0.2)


@pytest.mark.parametrize("scheme", ["spline3", "spline5", "lagrange3", "lagrange9"])
def test_a_vortex_crosses_the_centre_of_a_disc(vlasta, scheme):
    """A round vortex drifts along a circle, at the speed that its image in the wall gives it."""
    settings = points(r=49, theta=48) | {
        "scheme.interpolation": scheme,
        "output.snapshot_every": 400,
    }
    settings |= {"initial.density": "exp(-((r*cos(theta) - 0.1)^2 + (r*sin(theta))^2)/0.04)"}
    result = vlasta.run("diocotron_disc.toml", settings | {"time.dt": 0.2, "time.steps": 400})
    last = result.snapshot(400)
    weights = last["density"] * last["r"]
    centre = (weights * last["r"] * np.exp(1j * last["theta"][:, None])).sum() / weights.sum()
    assert centre == pytest.approx(0.1 * np.exp(-1j * 80 * 0.02 / (1 - 0.1**2)), abs=4e-3)
    assert np.ptp(last["density"][:, 0]) < 1e-12
    assert -1e-3 < last["density"].min() < last["density"].max() < 1.01


@pytest.mark.parametrize("settings", [{}, RINGS, DIFFERENCES, {"grid.r.min": 0}])
def test_the_equilibrium_stays_put_on_8_by_8_points(vlasta, settings):
    settings = settings | points(r=8, theta=8, z=4, v=16) | {"constants.epsilon": 0}
    result = vlasta.run(
        "itg.toml",
        settings | {"time.steps": 50, "output.snapshot_every": 50, "output.modes": "auto"},
    )
    assert np.abs(result.snapshot(50)["ions/f"] - result.snapshot(0)["ions/f"]).max() < 1e-13
    assert result.diagnostics()["phi_fluctuation"].max() < 1e-11


def test_differences_conserve_mass_and_l2_in_space(vlasta):
    """What is left of the error in L2 is the time integrator's, and falls with its step."""
    changes = []
    for dt in (0.2, 0.1, 0.002):
        settings = {"grid.v.min": -12, "grid.v.max": 12, "grid.v.points": 64, "time.dt": dt}
        rows = run_rough(
            vlasta, "differences", settings | {"time.steps": 4}, output=str(dt)
        ).diagnostics()
        assert np.ptp(rows["mass"]) < 1e-14 * rows["mass"][0]
        changes.append(abs(rows["l2_norm"][-1] / rows["l2_norm"][0] - 1))
    assert changes[0] > 2**4.8 * changes[1]
    assert changes[2] < 2e-15
