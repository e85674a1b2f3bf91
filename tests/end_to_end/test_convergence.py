"""Orders of accuracy, from the errors at one resolution and at twice that."""

import numpy as np
import pytest
from cases import INTERPOLATIONS, SPLITTINGS, Axis, Case, Species

SHIFT_IN_CELLS = 2.3


def order_of(coarse_error, fine_error):
    order = np.log2(coarse_error / fine_error)
    print(f"order {order:.2f}")
    return order


def one_step(vlasta, x, v, species, dt, interpolation):
    case = Case([x], [species], dt, 1, interpolation, "strang")
    return case.run(vlasta, f"{x.points}x{v.points}").snapshot(1)["test/f"]


def drift_error(vlasta, interpolation, refinement):
    """Uncharged particles stream freely."""
    x, v = Axis(24 * refinement, 0, 2 * np.pi), Axis(2, -1, 3, "open")
    dt = SHIFT_IN_CELLS * x.spacing
    species = Species("test", 0, 1, [v], {"density": "sin(x + 1)", "velocity": "1"})
    exact = np.sin(x.nodes - v.nodes[:, None] * dt + 1)
    return np.abs(one_step(vlasta, x, v, species, dt, interpolation) - exact).max()


def kick_error(vlasta, interpolation, refinement):
    """In so short a time nothing drifts, but so light a particle is kicked by E = -cos(x) / 2."""
    x, v = Axis(4, 0, 2 * np.pi), Axis(144 * refinement, -10, 10, "open")
    dt, gain = 1e-20, SHIFT_IN_CELLS * v.spacing
    factors = {"density": "1 + sin(x)/2", "velocity": "exp(-vx^2/2)/sqrt(2*pi)"}
    species = Species("test", 1, dt / (2 * gain), [v], factors)
    feet = v.nodes[:, None] + gain * np.cos(x.nodes)
    exact = (1 + np.sin(x.nodes) / 2) * np.exp(-(feet**2) / 2) / np.sqrt(2 * np.pi)
    return np.abs(one_step(vlasta, x, v, species, dt, interpolation) - exact).max()


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
@pytest.mark.parametrize("error", [drift_error, kick_error])
def test_order_of_a_shift(vlasta, error, interpolation):
    order = 5 if interpolation == "hermite5" else int(interpolation[-1]) + 1
    errors = (error(vlasta, interpolation, refinement) for refinement in (1, 2))
    assert order_of(*errors) == pytest.approx(order, abs=0.3)


@pytest.mark.parametrize("splitting", SPLITTINGS)
def test_splitting_is_of_second_order(vlasta, splitting):
    def run(steps):
        settings = {
            "constants.amplitude": 0.3,
            "scheme.interpolation": "lagrange9",
            "scheme.splitting": splitting,
            "time.dt": 2 / steps,
            "time.steps": steps,
            "output.snapshot_every": steps,
        }
        result = vlasta.run("landau_k05.toml", settings, output=str(steps))
        last_energy = result.diagnostics()["kinetic_energy"][-1]
        return result.snapshot(steps) | {"kinetic_energy": last_energy}

    runs = [run(steps) for steps in (10, 20, 40)]
    for name in ("electrons/f", "phi", "kinetic_energy"):
        coarse, middle, fine = (values[name] for values in runs)
        changes = np.abs(coarse - middle).max(), np.abs(middle - fine).max()
        assert order_of(*changes) == pytest.approx(2, abs=0.05), name
