"""Drives, sources, sinks, collisions and high orders together: against the plain solver, across
ranks, and through a resume."""

import numpy as np
import pytest
from agreement import assert_close, assert_runs_agree
from cases import SHAPES, rough_case, tiles
from processes import Processes, ProcessReference
from small_case import assert_same_bits, assert_same_run
from test_resources import measured, predicted

VIEWS = {"output.moments_every": 2, "output.slices_every": 2}
SMALL_3D = ([3, 2, 4], [6, 5, 7])


def everything(operator):
    return Processes(operator, supply=True, drive=True)


CASES = {
    "drive": (rough_case(*SHAPES["2d2v"], species=2), Processes(drive=True), {}),
    "supply": (rough_case(*SHAPES["1d1v"], species=2), Processes(supply=True), tiles(3, 4)),
    "order4": (rough_case(*SHAPES["1d1v"], splitting="order4"), Processes(drive=True), {}),
    "bgk-1d": (rough_case(*SHAPES["1d1v"], species=2), Processes("bgk"), tiles(2, 5)),
    "bgk-2d": (
        rough_case(*SHAPES["2d2v"], splitting="strang-xvx"),
        everything("bgk"),
        tiles(3, 19),
    ),
    "bgk-3d": (rough_case(*SMALL_3D, splitting="order4", steps=2), everything("bgk"), {}),
    "dougherty-1d": (rough_case(*SHAPES["1d1v"], splitting="order4"), everything("dougherty"), {}),
    "dougherty-2d": (rough_case(*SHAPES["2d2v"]), everything("dougherty"), tiles(3, 4, False)),
    "dougherty-3d": (rough_case(*SMALL_3D, edges="periodic"), Processes("dougherty"), tiles(2, 9)),
}


@pytest.mark.parametrize("name", CASES)
def test_against_the_plain_solver(vlasta, name):
    case, processes, tiling = CASES[name]
    result = case.run(vlasta, "out", processes.settings(case) | tiling)
    reference = ProcessReference(case, processes)
    assert_close(result.snapshot(case.steps), reference.last_snapshot)
    rows = reference.diagnostics()
    if processes.operator and not processes.supply:
        # The program sums f² after the drift that follows the collisions, and that smooths it.
        assert result.diagnostics()["l2_norm"] == pytest.approx(rows.pop("l2_norm"), rel=0.01)
    assert_close(result.diagnostics(), rows)


@pytest.mark.parametrize("splitting", ["strang", "strang-xvx", "order6"])
def test_each_particle_balance_closes(vlasta, splitting):
    case = rough_case([16], [24], splitting=splitting, species=2, steps=200)
    rows = case.run(vlasta, "out", everything("dougherty").settings(case)).diagnostics()
    for group in ("", "species0/", "species1/"):
        mass, outflow, source, sink = (
            rows[group + name] for name in ("mass", "outflow", "source_mass", "sink_mass")
        )
        error = np.abs((mass + outflow + sink - source) / mass[0] - 1).max()
        print(f"{splitting} {group} balance {error:.1e}")
        assert error < 1e-12
    assert min(rows[name][-1] for name in ("outflow", "source_mass", "sink_mass")) > 0.1


def test_a_source_and_a_sink_follow_their_exact_solution(vlasta):
    settings = {
        "grid.x.points": 2,
        "species.electrons.density": 1,
        "species.electrons.source": '{rate = "2*t", velocity = "exp(-vx^2/2)/sqrt(2*pi)"}',
        "species.electrons.sink.rate": 0.5,
        "time.end": 4,
    }
    rows = vlasta.run("landau_k05.toml", settings).diagnostics()
    time, length = rows["time"], 4 * np.pi
    density = 4 * time - 8 + 9 * np.exp(-time / 2)
    assert rows["mass"] == pytest.approx(length * density, rel=3e-5)
    assert rows["kinetic_energy"] == pytest.approx(length * density / 2, rel=3e-5)
    assert rows["source_mass"] == pytest.approx(length * time**2, rel=1e-12)


@pytest.mark.parametrize(
    ("processes", "splitting", "exchange"),
    [
        (everything(None), "order4", "halo"),
        (everything(None), "strang-xvx", "transpose"),
        (everything("bgk"), "strang", "transpose"),
        (everything("dougherty"), "order6", "auto"),
    ],
)
def test_ranks_agree_with_one(vlasta, processes, splitting, exchange):
    case = rough_case([7, 5], [9, 14], splitting=splitting, species=2, steps=2)
    settings = processes.settings(case) | VIEWS | tiles(4, 5)
    ranks = case.run(vlasta, "ranks", settings | {"runtime.exchange": exchange}, ranks=3)
    assert ranks.summary()["exchange"] == exchange.replace("auto", "transpose")
    assert_runs_agree(ranks, case.run(vlasta, "one", settings))


@pytest.mark.parametrize(
    ("processes", "splitting"),
    [
        (everything("dougherty"), "strang"),
        (everything("bgk"), "strang-xvx"),
        (everything("bgk"), "order4"),
        (Processes(drive=True), "order6"),
    ],
)
def test_neither_a_resume_nor_output_changes_a_bit(vlasta, processes, splitting):
    case = rough_case([7, 5], [9, 8], splitting=splitting, species=2, steps=5)
    settings = processes.settings(case) | tiles(2, 3)
    whole = case.run(vlasta, "whole", settings | {"output.snapshot_every": 3})
    settings |= VIEWS | {"output.checkpoint_every": 100, "output.snapshot_every": 1}
    case.run(vlasta, "out", settings | {"time.steps": 0})
    case.run(vlasta, "out", settings | {"time.steps": 3}, "--resume")
    resumed = case.run(vlasta, "out", settings, "--resume")
    assert_same_run(resumed, whole)
    assert_same_bits(resumed.snapshot(3), whole.snapshot(3))


@pytest.mark.parametrize("splitting", ["strang", "strang-xvx", "order4"])
def test_check_counts_the_tasks(vlasta, splitting):
    case = rough_case([12], [16], splitting=splitting, species=2)
    settings = everything("bgk").settings(case) | tiles(3, 4)
    assert measured(vlasta, case, settings, 1) == list(predicted(vlasta, case, settings, 1))


COLLISIONS = {"species.electrons.collisions": '{operator = "bgk", frequency = 1}'}
FREQUENCY = "species.electrons.collisions.frequency"


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (COLLISIONS | {FREQUENCY: -1}, [FREQUENCY, "negative"]),
        (COLLISIONS | {FREQUENCY: "20 - t"}, [FREQUENCY, "negative", "t = 20.05"]),
        (COLLISIONS | {FREQUENCY: "vx^2"}, [FREQUENCY, '"vx"']),
        (COLLISIONS | {"grid.vx.points": 3}, ["collisions", "vx has 3 points"]),
        ({"species.electrons.collisions.operator": "bkg"}, ["operator", "bgk"]),
        ({"species.electrons.collisions.operator": "bgk"}, [FREQUENCY, "missing"]),
        ({"species.electrons.sink.rate": "sin(x)"}, ["sink.rate", "negative", "x = "]),
        ({"species.electrons.source.rate": 1}, ["source.velocity", "missing"]),
        ({"species.electrons.source": '{rate = 1, velocity = "1/vx"}'}, ["velocity", "vx = 0"]),
        ({"drive.ey": 1}, ["drive.ey", "unknown key"]),
        ({"drive.ex": "sqrt(30 - t)"}, ["drive.ex", "not finite", "t = 30.05"]),
        ({"drive.ex": "t", "constants.t": 1}, ["drive.ex", "rename the constant"]),
    ],
)
def test_refusals(vlasta, settings, words):
    refused = vlasta.run("landau_k05.toml", settings, status=2)
    assert [word for word in words if word not in refused.error()] == []
    assert not refused.folder.exists()


def test_a_constant_may_still_be_named_t(vlasta):
    named = {"constants.t": 1, "species.electrons.mass": "t"}
    vlasta.run("landau_k05.toml", named | {"drive.ex": "0.1*sin(x)", "time.steps": 1})


def test_a_drive_that_fails_between_whole_steps_ends_the_run(vlasta):
    settings = {"drive.ex": "1/(t - 0.375)", "time.dt": 0.25, "scheme.splitting": "strang-xvx"}
    assert "drive.ex" in vlasta.run("landau_k05.toml", settings, status=1).error()
