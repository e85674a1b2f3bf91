"""float32 together with the other parts of the Vlasov-Poisson model."""

import numpy as np
import pytest
from agreement import assert_runs_agree
from cases import SHAPES, rough_case, tiles
from principal_components import Components, assert_is_a_good_pca, sampling
from processes import Processes
from small_case import SMALL, assert_same_run
from test_collisions import OPERATOR, OPERATORS, error_at
from test_float32 import FLOAT32, ROUNDING, VIEWS


def with_processes(case, operator):
    return case, Processes(operator, supply=True, drive=True).settings(case)


# A case, its settings, and more for the float32 run alone, with its ranks.
COMBINED = {
    "bgk-1d": (*with_processes(rough_case([37], [45], species=2), "bgk"), tiles(2, 5), 1),
    "bgk-3d": (*with_processes(rough_case(*SHAPES["3d3v"], steps=2), "bgk"), tiles(3, 4, False), 1),
    "dougherty-order4": (
        *with_processes(rough_case(*SHAPES["2d2v"], splitting="order4", steps=2), "dougherty"),
        {},
        2,
    ),
    "order6": (rough_case(*SHAPES["2d2v"], "lagrange5", splitting="order6", steps=2), {}, {}, 1),
}


@pytest.mark.parametrize("name", COMBINED)
def test_follows_float64(vlasta, name):
    case, settings, own, ranks = COMBINED[name]
    single = case.run(vlasta, "single", FLOAT32 | VIEWS | settings | own, ranks=ranks)
    assert_runs_agree(single, case.run(vlasta, "double", VIEWS | settings), ROUNDING)


@pytest.mark.parametrize("name", ["bgk-1d"])
def test_resume_keeps_the_bits(vlasta, name):
    case, settings, own, _ = COMBINED[name]
    settings = FLOAT32 | settings | own | {"output.checkpoint_every": 1}
    case.run(vlasta, "resumed", settings | {"time.steps": 1})
    resumed = case.run(vlasta, "resumed", settings, "--resume")
    assert_same_run(resumed, case.run(vlasta, "unbroken", settings))


@pytest.mark.parametrize("operator", OPERATORS)
def test_collisions_relax_and_keep_the_mass(vlasta, operator):
    result = vlasta.run("relaxation.toml", FLOAT32 | {OPERATOR: operator, "time.end": 64})
    mass = result.diagnostics()["mass"]
    assert error_at(result, 1280, operator, 32) < ROUNDING
    assert np.abs(mass / mass[0] - 1).max() < 6e-9 * len(mass)


def test_a_snapshot_starts_a_run_of_the_other_precision(vlasta):
    settings = {"scheme.splitting": "strang-xvx", "output.snapshot_every": 2, "time.steps": 2}
    for first, second in [(FLOAT32, {}), ({}, FLOAT32)]:
        before = vlasta.run(SMALL, settings | first, "--overwrite", output="before")
        start = {"species.electrons.file": "before/snapshots/step_000002.h5"}
        after = vlasta.run(SMALL, settings | start | second, "--overwrite")
        expected = before.snapshot(2)["electrons/f"].astype(np.float32)
        assert np.array_equal(after.snapshot(0)["electrons/f"], expected)


def test_pca_is_as_good_as_a_batch_svd(vlasta):
    settings = {"grid.x.points": 32, "grid.vx.points": 128, "constants.amplitude": 1e-3}
    result = vlasta.run("two_stream.toml", FLOAT32 | settings | sampling(6, 20))
    assert_is_a_good_pca(Components(result.folder, "electrons"))
