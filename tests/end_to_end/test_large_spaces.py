"""Where space is large, CPU workers share the field, and long rows drift a window at a time."""

import numpy as np
import pytest
from agreement import assert_runs_agree
from cases import rough_case, tiles
from small_case import assert_same_run
from test_against_reference import check

# A prime, a length with small factors, a lone axis among others, a plane and a box.
SPACES = [[32771], [33075], [1, 32779], [211, 157], [29, 37, 31]]
STAGES = ["fft_poisson_charge", "fft_poisson_waves", "fft_poisson_field", "reduction_space"]


def case_on(space, interpolation="lagrange3", **more):
    velocities = [[5], [5, 2], [2, 2, 2]][len(space) - 1]
    return rough_case(space, velocities, interpolation, edges="periodic", steps=2, **more)


def counts(result):
    return {name: count["cpu"] for name, count in result.summary()["tasks"].items()}


@pytest.mark.parametrize("space", SPACES, ids=str)
def test_a_shared_field_against_the_reference(vlasta, space):
    modes = [[sign * (points > 1) for points in space] for sign in (1, -3, 0)]
    settings = tiles(5, 2) | {"runtime.cpus": 3, "output.modes": modes}
    tasks = counts(check(vlasta, case_on(space, species=len(space) % 2 + 1), settings))
    assert all(tasks[stage] >= 3 * 3 for stage in STAGES)
    assert "fft_poisson" not in tasks


@pytest.mark.parametrize("space", [SPACES[0], SPACES[3]], ids=str)
def test_any_workers_and_policy_give_the_same_bits(vlasta, space):
    case, settings = case_on(space), tiles(3, 4) | {"drive.ex": "0.1*cos(t)"}
    alone = case.run(vlasta, "alone", settings | {"runtime.cpus": 1})
    for workers, policy in ((2, "eager"), (5, "lws")):
        shared = case.run(
            vlasta, policy, settings | {"runtime.cpus": workers}, "--scheduler", policy
        )
        assert_same_run(shared, alone)


def test_ranks_share_a_field_among_their_workers(vlasta):
    case, settings = case_on(SPACES[0]), tiles(4, 4) | {"runtime.cpus": 2}
    assert_runs_agree(case.run(vlasta, "two", settings, ranks=2), case.run(vlasta, "one", settings))


def test_a_small_space_gains_no_tasks_from_workers(vlasta):
    case = case_on([128, 128])
    alone, shared = (
        counts(case.run(vlasta, str(workers), tiles(4, 4) | {"runtime.cpus": workers}))
        for workers in (1, 3)
    )
    assert shared == alone
    assert "fft_poisson" in shared


# The last window of 19,921 points has one node. A drift of 1 takes some feet half way round.
@pytest.mark.parametrize(
    ("interpolation", "drift", "settings"),
    [
        ("spline3", 1, tiles(7, 2)),
        ("spline5", 1e-4, tiles(1, 1)),
        ("lagrange9", 0.3, tiles(200, 3)),
        ("spline3", 0.02, tiles(3, 2, fuse=False)),
    ],
)
def test_long_rows_against_the_reference(vlasta, interpolation, drift, settings):
    check(vlasta, rough_case([19921], [9], interpolation, drift=drift, steps=2), settings)


def test_long_rows_in_float32(vlasta):
    case = rough_case([19921], [9], drift=0.7, steps=2)
    single = case.run(vlasta, "single", tiles(3, 2) | {"scheme.precision": "float32"})
    for name, values in case.run(vlasta, "double").snapshot(2).items():
        assert np.abs(single.snapshot(2)[name] - values).max() <= 1e-5 * np.abs(values).max(), name
