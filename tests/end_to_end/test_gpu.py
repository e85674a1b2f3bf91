"""Whole runs on a GPU against the same runs on the CPU."""

import json
import re
from dataclasses import replace

import pytest
from agreement import assert_runs_agree
from cases import SHAPES, rough_case, tiles
from small_case import assert_same_run

GPU = {"runtime.cpus": 0, "runtime.gpus": 1}
BOTH = {"runtime.cpus": 2, "runtime.gpus": 1}
VIEWS = {"output.moments_every": 2, "output.slices_every": 2}
WIDE = ([70, 36], [33, 40])
LARGE = rough_case([64, 64], [56, 56], "lagrange5", steps=6)  # f takes 98 MiB.
HALF_OF_LARGE = {"runtime.gpu_memory_mib": 50}
BGK = {
    "species.species0.collisions": '{operator = "bgk", frequency = 0.5}',
    "scheme.limiter": "positive",
}
XVX = {"splitting": "strang-xvx"}


@pytest.fixture(scope="module", autouse=True)
def needs_gpu(module_vlasta):
    if re.search(r"Workers:.* (\d+) GPU", module_vlasta("info").stdout)[1] == "0":
        pytest.skip("no GPU")


def count(result, device, prefix=""):
    tasks = result.summary()["tasks"]
    return sum(counts[device] for name, counts in tasks.items() if name.startswith(prefix))


def compare(vlasta, case, settings, ranks=1):
    """Runs the case with the settings, and checks it against one rank on the CPU."""
    result = case.run(vlasta, "gpu", VIEWS | settings, ranks=ranks)
    assert_runs_agree(result, case.run(vlasta, "cpu", VIEWS | {"runtime.cpus": 2}))
    return result


FUSED = {
    "spline3-2d2v": (rough_case(*WIDE, "spline3"), {}),
    "spline3-3d3v": (rough_case(*SHAPES["3d3v"], "spline3", edges="periodic"), tiles(3, 4)),
    "spline5-1d1v": (rough_case([301], [517], "spline5", species=2, **XVX), tiles(3, 5)),
    "spline5-2d2v": (rough_case(*SHAPES["2d2v"], "spline5", kick=1, drift=2), tiles(14, 19)),
    "lagrange3-1d1v": (rough_case(*SHAPES["1d1v"], "lagrange3", kick=1, drift=2, seed=1), {}),
    "lagrange5-2d2v": (rough_case(*WIDE, "lagrange5", species=2), tiles(5, 3)),
    "lagrange7-3d3v": (rough_case(*SHAPES["3d3v"], "lagrange7", **XVX), tiles(9, 13)),
    "lagrange9-2d2v": (rough_case([33, 1], [9, 21], "lagrange9", edges="periodic", kick=2), {}),
    "hermite5-2d2v": (rough_case(*WIDE, "hermite5", edges="periodic", **XVX), {}),
}


@pytest.mark.parametrize("name", FUSED)
def test_fused_sweeps(vlasta, name):
    case, tiling = FUSED[name]
    result = compare(vlasta, case, GPU | tiling)
    for step in ("sweep", "fft", "reduction"):
        assert count(result, "cuda", step) > 0
    assert count(result, "cpu") == 0


@pytest.mark.parametrize(
    ("shape", "interpolation", "edges"),
    [("1d1v", "spline5", "periodic"), ("2d2v", "spline3", "open"), ("3d3v", "lagrange5", "open")],
)
def test_unfused_steps(vlasta, shape, interpolation, edges):
    case = rough_case(*SHAPES[shape], interpolation, edges=edges, species=2)
    result = compare(vlasta, case, GPU | tiles(3, 4, fuse=False))
    for step in ("displacement", "interpolation", "transpose", "fft", "reduction"):
        assert count(result, "cuda", step) > 0
    assert (count(result, "cuda", "spline") > 0) == interpolation.startswith("spline")
    assert count(result, "cpu") == count(result, "cuda", "sweep") == 0


@pytest.mark.parametrize(
    ("ranks", "exchange", "interpolation"),
    [
        (2, "halo", "lagrange5"),
        (3, "halo", "spline3"),
        (2, "transpose", "spline5"),
        (3, "transpose", "lagrange7"),
    ],
)
def test_ranks(vlasta, ranks, exchange, interpolation):
    case = rough_case(*SHAPES["2d2v"], interpolation, kick=1)
    result = compare(vlasta, case, GPU | {"runtime.exchange": exchange}, ranks)
    assert result.summary()["exchange"] == exchange
    assert count(result, "cuda", "sweep") > 0
    assert count(result, "cpu") == 0


@pytest.mark.parametrize(
    ("grid", "shape", "interpolation", "more"),
    [
        ("{vx = 2, vy = 2}", ([96, 64], [40, 44]), "lagrange5", {}),
        ("{vx = 2, vy = 2}", WIDE, "spline3", BGK),
        ("{vy = 2, vz = 2}", ([5, 4, 7], [18, 21, 20]), "spline3", {}),
        ("{species = 2, vy = 2}", ([96, 64], [40, 44]), "spline3", {}),
    ],
)
def test_grids_of_ranks(vlasta, grid, shape, interpolation, more):
    case = rough_case(*shape, interpolation, kick=0.1, species=2, steps=3)
    shared = case.run(vlasta, "gpu", VIEWS | GPU | more | {"runtime.rank_grid": grid}, ranks=4)
    assert_runs_agree(shared, case.run(vlasta, "cpu", VIEWS | more), 1e-11)
    assert count(shared, "cpu") == 0
    assert shared.summary()["gpu_messages"] in ("mapped", "direct")


@pytest.mark.parametrize("policy", ["dmdas", "lws", "eager"])
def test_cpu_and_gpu_together(vlasta, policy):
    case = rough_case(*WIDE, species=2)
    result = compare(vlasta, case, BOTH | tiles(12, 12) | {"runtime.scheduler": policy})
    assert count(result, "cuda", "sweep") > 0
    # A policy with cost models may rightly keep everything on the GPU.
    assert policy == "dmdas" or count(result, "cpu", "sweep") > 0


def test_capped_gpu_shares_the_sweeps_with_the_cpu(vlasta):
    result = compare(vlasta, LARGE, BOTH | HALF_OF_LARGE)
    assert count(result, "cuda", "sweep") > 0
    assert count(result, "cpu", "sweep") > 0


def test_capped_gpu_alone(vlasta):
    result = compare(vlasta, LARGE, GPU | HALF_OF_LARGE)
    assert count(result, "cuda", "sweep") > 0
    assert count(result, "cpu") == 0


@pytest.mark.parametrize("policy", ["auto", "dmdas"])
def test_tight_cap_is_met_with_finer_tiles(vlasta, policy):
    settings = {"runtime.gpu_memory_mib": 24, "runtime.scheduler": policy}
    result = compare(vlasta, replace(LARGE, steps=2), GPU | settings)
    assert result.summary()["f_exceeds_gpu"]


@pytest.mark.parametrize("settings", [GPU, BOTH | HALF_OF_LARGE], ids=["alone", "with-cpus"])
def test_trace_has_every_task_after_those_it_waits_for(vlasta, settings):
    result = LARGE.run(vlasta, "gpu", settings, "--trace")
    events = json.loads((result.folder / "trace.json").read_text())["traceEvents"]
    tasks = [event for event in events if event["ph"] == "X"]
    assert len(tasks) == count(result, "cpu") + count(result, "cuda")
    clock_error = 20  # Microseconds, between host and device.
    for task in tasks:
        for before in (tasks[index] for index in task["args"]["predecessors"]):
            assert before["ts"] + before["dur"] < task["ts"] + clock_error


def test_cap_too_small_for_any_task_is_refused(vlasta):
    # One plane of space takes 2 MiB.
    case = rough_case([512, 512], [2, 2])
    result = case.run(vlasta, "gpu", GPU | {"runtime.gpu_memory_mib": 1}, status=2)
    assert "gpu_memory_mib" in result.error()
    assert not result.folder.exists()


def resumed(vlasta, case, second_half):
    """The first half of the case runs on the GPU."""
    saving = {"output.checkpoint_every": case.steps, "output.snapshot_every": case.steps // 2}
    replace(case, steps=case.steps // 2).run(vlasta, "resumed", GPU | saving)
    result = case.run(vlasta, "resumed", second_half | saving, "--resume")
    assert result.summary()["first_step"] == case.steps // 2
    return result


def test_resume_on_the_gpu_keeps_the_bits(vlasta):
    case = rough_case(*WIDE, species=2, steps=6)
    result = resumed(vlasta, case, GPU)
    assert count(result, "cuda", "sweep") > 0
    assert_same_run(result, case.run(vlasta, "unbroken", GPU))


def test_resume_from_gpu_to_cpu(vlasta):
    case = rough_case(*WIDE, species=2, steps=6)
    result = resumed(vlasta, case, {})
    assert count(result, "cuda") == 0
    assert_runs_agree(result, case.run(vlasta, "cpu", {"output.snapshot_every": 3}))
