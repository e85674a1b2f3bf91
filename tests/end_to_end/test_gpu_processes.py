"""Collisions, sources and drives on a GPU against the same runs on the CPU."""

import pytest
from agreement import assert_runs_agree
from cases import SHAPES, rough_case, tiles
from processes import Processes
from small_case import assert_same_run
from test_all_parts import run, tolerance
from test_gpu import BOTH, GPU, VIEWS, count, needs_gpu  # noqa: F401

# Lines for one warp, one block, a cluster of blocks, and more than a cluster holds.
CASES = {
    "1d1v": (rough_case([37], [45], species=2), tiles(2, 3)),
    "1d1v-block": (rough_case([21], [500], splitting="strang-xvx"), {}),
    "1d1v-cluster": (rough_case([11], [2900]), tiles(1, 7)),
    "1d1v-longest": (rough_case([5], [33000], "lagrange3", steps=2), {}),
    "2d2v": (rough_case([70, 9], [33, 40], "lagrange5", splitting="order4", steps=2), {}),
    "2d2v-tiled": (rough_case([13, 10], [130, 17]), tiles(3, 23)),
    "3d3v": (rough_case(*SHAPES["3d3v"], steps=2), tiles(3, 4, fuse=False)),
}


def compare(vlasta, case, settings, device, ranks=1):
    result = case.run(vlasta, "gpu", VIEWS | settings | device, ranks=ranks)
    assert_runs_agree(result, case.run(vlasta, "cpu", VIEWS | settings | {"runtime.cpus": 1}))
    return result


@pytest.mark.parametrize("operator", ["bgk", "dougherty"])
@pytest.mark.parametrize("name", CASES)
def test_all_processes(vlasta, name, operator):
    case, tiling = CASES[name]
    settings = Processes(operator, supply=True, drive=True).settings(case) | tiling
    result = compare(vlasta, case, settings, GPU)
    assert count(result, "cuda", "collision") > 0
    assert count(result, "cuda", "source") + count(result, "cuda", "sweep_source") > 0
    assert count(result, "cpu") == 0


@pytest.mark.parametrize("name", ["absorbing", "mirrors-order4-float32"])
def test_with_walls_uneven_nodes_and_float32(vlasta, name):
    assert_runs_agree(run(vlasta, name, GPU), run(vlasta, name, {}, output="cpu"), tolerance(name))


def test_two_ranks_with_both_kinds_of_worker(vlasta):
    case = rough_case([13, 10], [11, 17], species=2)
    compare(vlasta, case, Processes("dougherty", supply=True, drive=True).settings(case), BOTH, 2)


def test_a_resume_is_exact(vlasta):
    case = rough_case([13, 10], [11, 17], splitting="order4")
    settings = Processes("dougherty", supply=True, drive=True).settings(case) | GPU
    case.run(vlasta, "out", settings | {"time.steps": 2, "output.checkpoint_every": 2})
    assert_same_run(
        case.run(vlasta, "out", settings, "--resume"), case.run(vlasta, "all", settings)
    )
