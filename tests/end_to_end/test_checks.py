"""Vlasov-Poisson cases that would be wrong are refused or stopped, and sound ones run."""

import re

import numpy as np
import pytest
from program import CONFIGS, set_options
from wall_cases import toml_of

CASE = "landau_k05.toml"
SHORT = {"time.steps": 2}
VELOCITY = "species.electrons.velocity"
DISTRIBUTION = "species.electrons.distribution"
FLOAT32 = {"scheme.precision": "float32"}
WALLS = {"grid.x.boundary": "wall", "walls.background_charge": 1}
PLANE = {
    "grid.y": "{ points = 4, min = 0, max = 1 }",
    "grid.vy": "{ points = 32, min = -6, max = 6 }",
}


def bell(width=1, centre=0, name="vx"):
    return f"exp(-(({name} - {centre})/{width})^2/2)/({width}*sqrt(2*pi))"


def source(shape, rate=1):
    return {"species.electrons.source": toml_of({"rate": rate, "velocity": shape})}


def collisions(frequency):
    return {"species.electrons.collisions": toml_of({"operator": "bgk", "frequency": frequency})}


UNSOUND = {
    "cold": ("velocity_resolution", {VELOCITY: bell(0.01)}),
    "cold, between nodes": ("velocity_resolution", {VELOCITY: bell(0.002, 0.03)}),
    "cold, with the right density": ("velocity_resolution", {VELOCITY: bell(0.025, 1 / 64)}),
    "a cold beam": ("velocity_resolution", {VELOCITY: f"{bell()} + 0.05*{bell(0.01, 4)}"}),
    "cold in places": ("velocity_resolution", {DISTRIBUTION: bell("(x < 6 ? 1 : 0.01)")}),
    "cold along vy": ("velocity_resolution", PLANE | {VELOCITY: f"{bell()}*{bell(0.1, 0, 'vy')}"}),
    "cold, uneven": ("velocity_resolution", {VELOCITY: bell(0.02, 6), "grid.vx.mapping": "exp(s)"}),
    "a cold source": ("velocity_resolution", source(bell(0.01))),
    "a cold inflow": (
        "velocity_resolution",
        WALLS | {"walls.left.inflow.electrons": bell(0.01, 1)},
    ),
    "a wave that passes for another": (
        "space_resolution",
        {"species.electrons.density": "1 + 0.01*cos(63*k*x)"},
    ),
    "a sawtooth along y": (
        "space_resolution",
        PLANE | {DISTRIBUTION: f"(1 + 0.1*vx*cos(4*pi*y)/9)*{bell()}*{bell(1, 0, 'vy')}"},
    ),
    "too short a drive": ("space_resolution", {"drive.ex": "0.01*sin(40*k*x - t)"}),
    "too short a source": ("space_resolution", source(bell(), "1 + cos(100*k*x)")),
    "cut off": ("velocity_edge", {"grid.vx.min": -3, "grid.vx.max": 3}),
    "cut off, periodic": ("velocity_edge", {VELOCITY: bell(4), "grid.vx.boundary": "periodic"}),
    "a beam outside": ("velocity_edge", {VELOCITY: f"{bell()} + 0.1*{bell(0.5, 12)}"}),
    "beams that collisions spread": (
        "velocity_edge",
        collisions(1) | {VELOCITY: f"{bell(0.4, 5)} + {bell(0.4, -5)}"},
    ),
    "a hot source": ("velocity_edge", source(bell(5))),
    "a negative density": ("negative_start", {"species.electrons.density": -1}),
    "too large a ripple": ("negative_start", {"constants.amplitude": 1.05}),
    "a negative tail": ("negative_start", {DISTRIBUTION: f"(1 + 0.5*vx*sin(k*x))*{bell()}"}),
    "a negative inflow": (
        "negative_start",
        WALLS | {"walls.right.inflow.electrons": "vx*exp(-vx^2)"},
    ),
    "a seed that decays": ("float32_noise", FLOAT32 | {"constants.amplitude": 1e-6}),
    "a seed that grows": (
        "float32_noise",
        FLOAT32 | {DISTRIBUTION: f"(1 + 1e-8*cos(k*x))*({bell(1, 2)} + {bell(1, -2)})"},
    ),
    "a weak drive": (
        "float32_noise",
        FLOAT32 | {"constants.amplitude": 0, "drive.ex": "1e-8*sin(x)"},
    ),
    "too few substeps": ("time_step", {"time.dt": 2.5, "time.substeps": 1}),
    "too many substeps": ("time_step", collisions(1e9)),
    "too fast a drive": ("time_step", {"drive.ex": "sin(k*x - 100*t)", "time.substeps": 2}),
}


def named_check(result):
    return re.search(r'checks.allow = \["(\w+)"\]', result.error())[1]


@pytest.mark.parametrize("name", UNSOUND)
def test_an_unsound_case_is_refused_until_its_check_is_waived(vlasta, name):
    check, settings = UNSOUND[name]
    result = vlasta.run(CASE, SHORT | settings, status=2)
    assert named_check(result) == check
    assert not result.folder.exists()
    assert (
        vlasta("check", CONFIGS / CASE, *set_options(SHORT | settings), status=2).error()
        == result.error()
    )
    vlasta("check", CONFIGS / CASE, *set_options(SHORT | settings | {"checks.allow": [check]}))


SOUND = {
    "strong Landau damping": {"constants.amplitude": 0.5, "time.end": 100},
    "a density that touches zero": {"constants.amplitude": 1, "time.end": 20},
    "a late vortex": {
        "constants.k": 0.2,
        "constants.amplitude": 0.01,
        VELOCITY: f"({bell(0.5, 2.4)} + {bell(0.5, -2.4)})/2",
        "time.dt": 0.2,
        "time.end": 400,
    },
    "a water bag": {VELOCITY: "(abs(vx) < 1)/2", "constants.amplitude": 0.1},
    "a soft water bag": {VELOCITY: "(1 - tanh((abs(vx) - 0.5)/0.01))/2"},
    "half a Maxwellian": {VELOCITY: f"2*(vx > 0)*{bell()}"},
    "a top hat in a plasma": {"species.electrons.density": "0.8 + 0.4*(abs(x - 6) < 2)"},
    "a top hat in a vacuum": {
        "species.electrons.density": "abs(x - 6) < 2",
        "species.electrons.charge": 0,
        "output.moments_every": 1,
        "time.end": 2,
    },
    "a noisy seed": {"species.electrons.density": "1 + 1e-6*sin(1000*x^2)"},
    "a coarse grid": {"grid.vx.points": 12, "time.end": 1},
    "a semicircle": {VELOCITY: "sqrt(64 - vx^2)/100", "time.end": 1},
    "a source that only heats": source(f"(vx^2 - 1)*{bell()}", 0.005),
    "collisions with nothing to carry": collisions(1e9) | {"species.electrons.density": 1},
}


@pytest.mark.parametrize("name", SOUND)
def test_a_hard_but_sound_case_runs(vlasta, name):
    assert vlasta.run(CASE, SOUND[name]).summary()["ending"] == "finished"


@pytest.mark.parametrize("config", sorted(file.name for file in CONFIGS.iterdir()))
def test_every_ready_case_is_sound(vlasta, config):
    assert "The case is valid" in vlasta("check", CONFIGS / config).stdout


GOING_BAD = {
    "outflow": {"drive.ex": 1, "time.end": 12},
    "negative_density": source(bell(), "-0.5*(x < 3)") | {"species.electrons.charge": 0},
    "negative_temperature": source(f"(1 - vx^2)*{bell()}", 0.5) | {"time.end": 3},
    # Wrapped round, the fastest particles keep the energy that the drive should have raised.
    "energy_balance": {"drive.ex": 1, "grid.vx.boundary": "periodic", "time.end": 12},
    "mass_balance": {
        "grid.vx.points": 12,
        "grid.vx.mapping": "sinh(6*s - 3)",
        "drive.ex": 1,
        "time.end": 4,
        "checks.allow": ["energy_balance", "negative_temperature"],
    },
}


@pytest.mark.parametrize(
    ("check", "ranks"), [*((it, 1) for it in GOING_BAD), ("negative_temperature", 2)]
)
def test_a_run_that_goes_bad_stops_and_goes_on_only_if_waived(vlasta, check, ranks):
    settings = {"grid.x.points": 16, "time.end": 5} | GOING_BAD[check]
    result = vlasta.run(CASE, settings, status=1, ranks=ranks)
    assert named_check(result) == check
    assert named_check(vlasta.run(CASE, settings, "--resume", status=1)) == check
    resumed = vlasta.run(CASE, settings | {"checks.allow": list(GOING_BAD)}, "--resume")
    assert resumed.summary()["first_step"] > 0


def test_no_check_refuses_a_resume(vlasta):
    check, cold = UNSOUND["cold"]
    vlasta.run(CASE, cold | SHORT | {"checks.allow": [check], "output.checkpoint_every": 2})
    assert vlasta.run(CASE, cold | {"time.steps": 4}, "--resume").summary()["first_step"] == 2


def test_an_unknown_check_is_refused(vlasta):
    assert "time_step" in vlasta.run(CASE, {"checks.allow": ["timestep"]}, status=2).error()


def test_the_closing_lines_say_what_was_lost(vlasta):
    result = vlasta.run(CASE, {"drive.ex": 1, "time.end": 6})
    rows = result.diagnostics()
    lost = re.search(r"lost +(\S+) of the mass of electrons through velocity edges", result.stdout)
    assert float(lost[1]) == pytest.approx(rows["outflow"][-1] / rows["mass"][0], rel=0.05)
    assert float(lost[1]) > 0.01


SINK = {"species.electrons.sink.rate": "0.2 + 0.2*cos(k*x)"}
SHEARED = PLANE | {
    "grid.x.points": 4,
    "grid.vx.points": 48,
    "grid.y.points": 16,
    "grid.y.max": "4*pi",
}
FLOATING = {"walls.left.potential": "floating", "walls.right.potential": "floating"}
LONE = source(bell(1.2, 0.5), "0.3*exp(-(x - 4)^2)")
FED = {
    "a drive": {"drive.ex": "0.3*sin(k*x - t) + 0.1"},
    "a shear": SHEARED | {"drive.ex": "0.3*sin(y/2)", VELOCITY: f"{bell()}*{bell(name='vy')}"},
    "a source and a sink": LONE | SINK,
    "a voltage": WALLS | {"walls.left.potential": 4},
    "a source beside a voltage": WALLS | LONE | SINK | {"walls.right.potential": -3},
    "a source between floating walls": WALLS | FLOATING | LONE,
    "an inflow": WALLS
    | {"walls.left.inflow.electrons": bell(1, 1), "walls.right.potential": "floating"},
}


@pytest.mark.parametrize(
    ("name", "splitting"),
    [(name, "strang") for name in FED]
    + [("a drive", "order4"), ("a source and a sink", "order4")]
    + [("a source beside a voltage", "strang-xvx")],
)
def test_the_energy_balance_counts_all_that_comes_and_goes(vlasta, name, splitting):
    result = vlasta.run(
        CASE, FED[name] | {"scheme.splitting": splitting, "time.end": 4, "time.dt": 0.02}
    )
    rows = result.diagnostics()
    terms = {"wall_energy": 1, "inflow_energy": -1, "sink_energy": 1, "source_energy": -1}
    signed = [
        sign * rows[term].reshape(len(rows["time"]), -1).sum(axis=1)
        for term, sign in (terms | {"total_energy": 1, "drive_work": -1}).items()
        if term in rows
    ]
    error = np.ptp(sum(signed)) / max(np.ptp(term) for term in signed)
    print(f"{name}, {splitting}: {error:.1e}")
    assert error < 0.01
    assert abs(float(re.search(r"energy .* changed by (\S+)", result.stdout)[1])) < 0.01
