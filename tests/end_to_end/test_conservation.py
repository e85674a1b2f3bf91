"""What the equations conserve, and how nearly the program does."""

import numpy as np
import pytest
from cases import INTERPOLATIONS, SHAPES, SPLITTINGS, rough_case


def largest_change(values):
    change = np.abs(values / values[0] - 1).max()
    print(f"largest change {change:.1e}")
    return change


def assert_lost_mass_is_counted(result):
    diagnostics = result.diagnostics()
    mass, outflow = diagnostics["mass"], diagnostics["outflow"]
    assert outflow[-1] > 0.01 * mass[0]
    assert largest_change(mass + outflow) <= 1e-12


@pytest.mark.parametrize(("index", "interpolation"), list(enumerate(INTERPOLATIONS)))
@pytest.mark.parametrize("shape", ["2d2v", "3d3v"])
def test_mass_with_outflow(vlasta, shape, index, interpolation):
    splitting = SPLITTINGS[(index + (shape == "3d3v")) % 2]
    case = rough_case(
        *SHAPES[shape], interpolation, splitting=splitting, species=2, kick=0.5, steps=20
    )
    assert_lost_mass_is_counted(case.run(vlasta, "out"))


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_mass_with_outflow_over_thousands_of_steps(vlasta, interpolation):
    case = rough_case(*SHAPES["1d1v"], interpolation, steps=5000)
    assert_lost_mass_is_counted(case.run(vlasta, "out"))


def test_nothing_leaves_through_periodic_edges(vlasta):
    case = rough_case(*SHAPES["2d2v"], edges="periodic", kick=0.5, steps=200)
    diagnostics = case.run(vlasta, "out").diagnostics()
    assert not diagnostics["outflow"].any()
    assert largest_change(diagnostics["mass"]) <= 1e-12


def test_momentum_and_energy_while_a_beam_is_trapped(vlasta):
    settings = {"constants.amplitude": 0.01, "grid.vx": "{points=384, min=-12, max=12}"}
    diagnostics = vlasta.run("bump_on_tail.toml", settings).diagnostics()
    assert largest_change(diagnostics["kinetic_energy"]) > 0.03
    assert largest_change(diagnostics["total_energy"]) < 1e-3
    assert largest_change(diagnostics["electrons/momentum_x"]) < 1e-10
