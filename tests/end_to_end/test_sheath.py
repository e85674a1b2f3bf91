"""configs/sheath.toml against the theory of a floating wall."""

import numpy as np
import pytest
from program import read_arrays

ION_MASS = 400
PAIRS = 0.028


@pytest.fixture(scope="module")
def sheath(module_vlasta):
    return module_vlasta.run("sheath.toml", {"runtime.cpus": 1})


def test_the_fluxes_settle_to_the_source(sheath):
    rows = sheath.diagnostics()
    late = slice(-2001, None, 1000)
    electrons, ions = (
        np.diff(rows[f"{name}/wall_particles"][late, 1]) / np.diff(rows["time"][late])
        for name in ("electrons", "ions")
    )
    print(f"fluxes: electrons {electrons[-1]:.6f}, ions {ions[-1]:.6f}, source {PAIRS}")
    assert electrons == pytest.approx(ions, rel=1e-4)
    assert ions == pytest.approx(PAIRS, rel=5e-3)
    assert np.ptp(rows["wall_potential"][late, 1]) < 2e-3


def test_the_wall_floats_where_theory_puts_it(sheath):
    moments = read_arrays(sheath.folder / "moments/step_028000.h5")
    hot, cold = moments["electrons/temperature"], moments["ions/temperature"]
    excess = moments["ions/flow_x"] - np.sqrt((hot + 3 * cold) / ION_MASS)
    cell = slice(np.argmax(excess > 0) - 1, np.argmax(excess > 0) + 1)
    edge, phi, hot, cold = (
        np.interp(0, excess[cell], it[cell]) for it in (moments["x"], moments["phi"], hot, cold)
    )
    drop = moments["phi"][-1] - phi
    estimate = hot / 2 * np.log(2 * np.pi / ION_MASS * (1 + cold / hot))
    print(f"edge at x = {edge:.2f}, Te {hot:.3f}, Ti {cold:.3f}: {drop:.4f} against {estimate:.4f}")
    assert drop == pytest.approx(estimate, rel=0.06)


def test_the_particles_of_each_species_balance(sheath):
    rows = sheath.diagnostics()
    for name in ("electrons", "ions"):
        held = rows[f"{name}/mass"] + rows[f"{name}/outflow"] - rows[f"{name}/source_mass"]
        held += rows[f"{name}/wall_mass"].sum(axis=1)
        print(f"{name}: balance within {np.ptp(held) / held[0]:.0e}")
        assert np.ptp(held) < 1e-10 * held[0]
    assert "mass + outflow + wall_mass - inflow_mass + sink_mass - source_mass" in sheath.stdout


def test_it_is_plotted(sheath, module_vlasta):
    module_vlasta("plot", sheath.folder)
    for name in ("walls.png", "sheath.png"):
        assert (sheath.folder / "plots" / name).read_bytes().startswith(b"\x89PNG")
