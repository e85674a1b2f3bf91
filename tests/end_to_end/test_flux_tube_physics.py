"""The flux tube against other codes' published values, against theory, and against itself."""

import numpy as np
import pytest
from flux_tube_case import (
    COARSE,
    COLLISIONS,
    KINETIC,
    LINEAR,
    MILLER,
    ROUGH,
    S_ALPHA,
    TURBULENCE,
    imbalance,
    root_error,
    roots,
)
from program import read_arrays

CONVERGED, STABLE = 1, 2


def last_structure(result):
    arrays = read_arrays(max((result.folder / "moments").iterdir()))
    return arrays["theta"], arrays["mode_phi_real"] + 1j * arrays["mode_phi_imag"]


@pytest.mark.parametrize(("shape", "table"), [("miller", MILLER), ("s-alpha", S_ALPHA)])
def test_cyclone_has_the_published_rates_and_stops_once_they_converge(vlasta, shape, table):
    case = {"geometry.shape": shape, "grid.ky": list(table), "grid.v.points": 16}
    result = vlasta.run(LINEAR, case | {"grid.theta.points": 16})
    rows = result.diagnostics()
    for ky, root in roots(rows).items():
        assert root_error(root, table[ky]) < (0.05 if ky == 0.1 else 0.03), ky
    assert (rows["verdict"][-1] == CONVERGED).all()
    assert not (rows["verdict"][-2] == CONVERGED).all()
    assert result.summary()["steps"] == len(rows["time"]) - 1 < 200

    theta, phi = last_structure(result)
    assert np.abs(phi).max(axis=(1, 2)) == pytest.approx(1)
    assert phi[2, 0, np.abs(theta).argmin()] == pytest.approx(1)
    assert np.abs(phi[2, 0, 1:] - phi[2, 0, :0:-1]).max() < 0.01


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, -2.920 + 0.866j),
        ({"plasma.beta": 0, "grid.v.points": 24}, -0.650 + 0.644j),
    ],
    ids=["ballooning", "electrostatic"],
)
def test_kinetic_electrons_give_the_published_modes(vlasta, settings, expected):
    rows = vlasta.run(KINETIC, COARSE | {"scheme.precision": "float32"} | settings).diagnostics()
    assert root_error(roots(rows)[0.3], expected) < 0.04
    ions, electrons = (rows[f"{name}/particle_flux"][-1] for name in ("ions", "electrons"))
    assert ions == pytest.approx(electrons, rel=1e-3)


def test_the_electrons_mode_mirrors_the_ions(vlasta):
    """With adiabatic ions, in units of the electrons' own radius and speed."""
    case = COARSE | {"grid.ky": [0.3], "time.end": 10, "scheme.precision": "float64"}
    ions = roots(vlasta.run(LINEAR, case, output="ions").diagnostics())[0.3]
    case |= {"species.ions.charge": -1, "species.ions.mass": 0.01, "grid.ky": [3]}
    electrons = roots(vlasta.run(LINEAR, case | {"time.dt": 0.1, "time.end": 1}).diagnostics())[3]
    assert electrons == pytest.approx(-10 * ions.conjugate(), rel=1e-9)


@pytest.mark.parametrize("shear", [0.8, -0.8])
def test_linked_waves_are_one_long_line(vlasta, shear):
    case = COARSE | {"geometry.shear": shear, "grid.ky": "{points = 2, step = 0.3}"}
    case |= {"plasma.nonlinear": False, "diagnostics.tolerance": 1e-4}
    line = vlasta.run(LINEAR, case, output="line")
    linked = vlasta.run(
        LINEAR, case | {"grid.kx": "{points = 3, links = 1}", "grid.theta.turns": 1}
    )
    assert roots(linked.diagnostics())[0.3] == pytest.approx(
        roots(line.diagnostics())[0.3], abs=1e-4
    )
    pieces = last_structure(linked)[1][1, :: int(np.sign(shear))]
    assert pieces.ravel() == pytest.approx(last_structure(line)[1][1, 0], abs=2e-3)


def test_a_linear_run_never_overflows(vlasta):
    case = {"grid.theta.points": 8, "grid.v.points": 8, "grid.mu.points": 8, "grid.ky": [0.3]}
    case |= {"time.dt": 250, "time.end": 3000, "diagnostics.stop_when_converged": False}
    rows = vlasta.run(LINEAR, case).diagnostics()
    assert rows["log_amplitude"][-1, 0] > 1000
    assert rows["growth_rate"][2:, 0] == pytest.approx(rows["growth_rate"][-1, 0], rel=1e-5)
    assert root_error(roots(rows)[0.3], MILLER[0.3]) < 0.06


def test_modes_under_the_threshold_are_called_stable(vlasta):
    case = COARSE | {"species.ions.temperature_gradient": 2, "grid.ky": [0.2, 0.4]}
    assert (vlasta.run(LINEAR, case).diagnostics()["verdict"][-1] == STABLE).all()
    short = vlasta.run(LINEAR, COARSE | {"grid.ky": [0.1], "time.end": 8}, output="short")
    assert "not converged" in short.stdout


def test_a_zonal_flow_rings_and_leaves_its_residual(vlasta):
    """Rosenbluth and Hinton's, with its terms of higher order, and Sugama and Watanabe's mode."""
    rows = vlasta.run("zonal_flow.toml", {"grid.v.points": 64, "time.end": 50}).diagnostics()
    time, phi = rows["time"], rows["zonal_potential"][:, 0] / rows["zonal_potential"][0, 0]
    window = np.hanning(301)
    assert window @ phi[200:] / window.sum() == pytest.approx(0.0711, rel=0.05)
    peaks = time[1:-1][(phi[1:-1] > phi[2:]) & (phi[1:-1] > phi[:-2])]
    assert 2 * np.pi / np.diff(peaks[:12]).mean() == pytest.approx(2.80, rel=0.05)


def test_time_stepping_is_fourth_order_beside_a_fast_drift(vlasta):
    def final(steps):
        case = ROUGH | {"time.dt": 0.08 / steps, "time.steps": steps}
        result = vlasta.run(TURBULENCE, case | {"species.electrons.mass": 0.2}, output=f"{steps}")
        assert result.diagnostics()["substeps"].max() == 1
        return result.snapshot(steps)["ions/f"]

    coarse, middle, fine = map(final, (8, 16, 32))
    order = np.log2(np.abs(coarse - middle).max() / np.abs(middle - fine).max())
    assert order == pytest.approx(4, abs=0.2)


def test_every_term_is_in_the_balance_and_no_charge_crosses_a_surface(vlasta):
    case = ROUGH | COLLISIONS | {"time.dt": 0.001, "time.steps": 200}
    rows = vlasta.run(TURBULENCE, case).diagnostics()
    assert imbalance(rows) < 1e-6
    assert rows["free_energy_spectrum_ky"][-1, 0] > 1e-3 * rows["free_energy"][-1]
    for part in ("phi", "apar"):
        ions, electrons = (rows[f"{it}/particle_flux_{part}"] for it in ("ions", "electrons"))
        assert np.abs(ions - electrons).max() < 1e-10 * np.abs(ions).max()
    assert rows["heat_flux"] == pytest.approx(rows["ions/heat_flux"] + rows["electrons/heat_flux"])
    assert rows["heat_flux_spectrum_kx"].sum(axis=1) == pytest.approx(rows["heat_flux"])


def test_turbulence_saturates_and_reports_its_mean_flux(vlasta):
    box = {"grid.kx.points": 21, "grid.ky": "{points = 7, step = 0.1}", "grid.theta.points": 12}
    case = box | {"initial.amplitude": 0.1, "scheme.precision": "float64", "time.end": 64}
    result = vlasta.run(TURBULENCE, case | {"diagnostics.average_from": 24})
    rows = result.diagnostics()
    assert imbalance(rows) < 1e-4
    mean, error = rows["mean_heat_flux"][-1], rows["mean_heat_flux_error"][-1]
    assert 15 < mean < 80
    assert mean == pytest.approx(rows["heat_flux"][rows["time"] > 24].mean(), rel=0.01)
    assert 0 < error < mean / 4
    assert f"heat {mean:.4g} +- {error:.2g}, from t = 24 to 64" in result.stdout

    waves = np.fft.rfft(rows["zonal_potential"][-1])
    slope = np.fft.irfft(1j * rows["kx"] * waves, len(rows["x"]))
    assert rows["zonal_flow"][-1] == pytest.approx(slope, abs=1e-10)
    assert np.abs(slope).max() > 1
