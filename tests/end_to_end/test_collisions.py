"""Collisions against their exact solutions, and what they conserve."""

import numpy as np
import pytest
from cases import CHECKS

OPERATORS = ["bgk", "dougherty"]
BEAMS = [(0.625, -2, 0.25), (0.375, 2, 0.75)]
FLOW, TEMPERATURE = -0.5, 4.1875
OPERATOR = "species.electrons.collisions.operator"
FREQUENCY = "species.electrons.collisions.frequency"


def maxwellian(v, flow, temperature):
    return np.exp(-((v - flow) ** 2) / (2 * temperature)) / np.sqrt(2 * np.pi * temperature)


def exact(operator, v, s):
    """The beams of relaxation.toml after s collision times."""
    left = np.exp(-s)
    if operator == "bgk":
        beams = sum(share * maxwellian(v, flow, spread) for share, flow, spread in BEAMS)
        return left * beams + (1 - left) * maxwellian(v, FLOW, TEMPERATURE)
    return sum(
        share
        * maxwellian(v, FLOW + left * (flow - FLOW), TEMPERATURE + left**2 * (spread - TEMPERATURE))
        for share, flow, spread in BEAMS
    )


def error_at(result, step, operator, s):
    snapshot = result.snapshot(step)
    expected = exact(operator, snapshot["electrons/vx"], s)
    return np.abs(snapshot["electrons/f"] - expected[:, None]).max() / expected.max()


def worst_change(rows):
    """In one step, of any of the mass, the momenta and the energy."""
    names = [name for name in rows if name.startswith(("mass", "kinetic", "electrons/momentum"))]
    return max(np.abs(np.diff(rows[name])).max() for name in names) / rows["mass"][0]


@pytest.mark.parametrize("operator", OPERATORS)
def test_beams_relax_as_in_theory(vlasta, operator):
    result = vlasta.run("relaxation.toml", {OPERATOR: operator, "time.end": 64})
    early, late = error_at(result, 20, operator, 0.5), error_at(result, 1280, operator, 32)
    change = worst_change(result.diagnostics())
    print(f"{operator}: error {early:.1e} on the way, {late:.1e} at the end; change {change:.1e}")
    assert early < (1e-10 if operator == "bgk" else 1e-3)
    assert late < 1e-10
    assert change < 1e-13


@pytest.mark.parametrize("operator", OPERATORS)
def test_beams_relax_on_stretched_nodes(vlasta, operator):
    settings = {OPERATOR: operator, "grid.vx.mapping": "sinh(4*s - 2)", "time.end": 64}
    result = vlasta.run("relaxation.toml", settings)
    assert error_at(result, 20, operator, 0.5) < 1e-3
    assert error_at(result, 1280, operator, 32) < 1e-6
    assert worst_change(result.diagnostics()) < 1e-13


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("frequency", [0, 1e-9, 30, 1e4, 1e300])
def test_any_frequency_is_stable(vlasta, operator, frequency):
    settings = {OPERATOR: operator, FREQUENCY: frequency, "time.steps": 20}
    result = vlasta.run("relaxation.toml", settings)
    assert error_at(result, 20, operator, frequency) < 1e-9
    assert worst_change(result.diagnostics()) < 1e-13
    assert result.diagnostics()["electrons/min_f"].min() > -1e-12


@pytest.mark.parametrize(("operator", "rate"), [("bgk", 1), ("dougherty", 2)])
def test_unequal_temperatures_even_out_at_the_exact_rate(vlasta, operator, rate):
    settings = {
        "grid.x.points": 3,
        "grid.y.points": 2,
        "grid.vx": "{points = 50, min = -9, max = 10}",
        "grid.vy": "{points = 41, min = -9, max = 9}",
        "species.electrons.density": 1,
        "species.electrons.velocity": "exp(-(vx - 0.5)^2/3 - vy^2)/(pi*sqrt(3))",
        OPERATOR: operator,
        FREQUENCY: 0.4,
        "time.dt": 0.5,
        "time.steps": 4,
        "output.snapshot_every": 4,
    }
    result = vlasta.run("landau_2d2v.toml", settings)
    snapshot = result.snapshot(4)
    along_y = snapshot["electrons/f"].sum(axis=(1, 2, 3))
    temperature = along_y @ snapshot["electrons/vy"] ** 2 / along_y.sum()
    assert temperature == pytest.approx(1 - 0.5 * np.exp(-rate * 0.8), rel=1e-8)
    assert worst_change(result.diagnostics()) < 1e-13


@pytest.mark.parametrize("operator", OPERATORS)
@pytest.mark.parametrize("seed", range(6))
def test_rough_cold_and_empty_states_keep_their_moments(vlasta, operator, seed):
    """With no charge, nothing else changes them."""
    rng = np.random.default_rng(seed)
    centre, width = rng.uniform(-12, 12), 10 ** rng.uniform(-1.3, 0.7)
    shape = rng.choice(
        [f"exp(-((vx - {centre})/{width})^2)", f"(abs(vx - {centre}) < 1 + {width})"]
    )
    settings = {
        "grid.x.points": 19,
        "grid.vx.points": int(rng.integers(30, 300)),
        "species.electrons.charge": 0,
        "species.electrons.distribution": f"{shape}*(1 + 0.9*sin(37*vx + x))*(x < 0.5)",
        OPERATOR: operator,
        FREQUENCY: 10 ** rng.uniform(1, 7),
        "scheme.limiter": "none",
        "checks.allow": CHECKS,
        "time.substeps": 1,
        "time.dt": 1e-4,
        "time.steps": 30,
    }
    result = vlasta.run("relaxation.toml", settings)
    assert worst_change(result.diagnostics()) < 1e-12
    first, last = (result.snapshot(step)["electrons/f"] for step in (0, 30))
    assert np.abs(last).sum() < 1.5 * first.sum()
