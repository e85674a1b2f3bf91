"""Whole float32 runs on a GPU against float64 runs on the CPU."""

from dataclasses import replace

import pytest
from agreement import assert_runs_agree
from cases import SHAPES, rough_case, tiles
from small_case import assert_same_run
from test_float32 import FLOAT32, ROUNDING, VIEWS
from test_gpu import BOTH, GPU, LARGE, WIDE, count, needs_gpu  # noqa: F401

CASES = {
    "spline3": (rough_case(*WIDE, "spline3"), {}, 1),
    "lagrange5": (rough_case(*WIDE, "lagrange5", species=2), tiles(5, 3), 1),
    "3d3v": (rough_case(*SHAPES["3d3v"], "lagrange7", seed=1), tiles(9, 13), 1),
    "unfused": (rough_case(*SHAPES["2d2v"], "spline5"), tiles(3, 4, fuse=False), 1),
    "halo": (rough_case(*SHAPES["2d2v"], "spline3"), {"runtime.exchange": "halo"}, 2),
    "transpose": (rough_case(*SHAPES["2d2v"], "hermite5"), {"runtime.exchange": "transpose"}, 2),
    "streamed": (replace(LARGE, steps=2), BOTH | {"runtime.gpu_memory_mib": 30}, 1),
}


@pytest.mark.parametrize("name", CASES)
def test_follows_float64_on_the_cpu(vlasta, name):
    case, settings, ranks = CASES[name]
    result = case.run(vlasta, "gpu", FLOAT32 | VIEWS | GPU | settings, ranks=ranks)
    assert count(result, "cuda", "interpolation" if name == "unfused" else "sweep") > 0
    assert result.summary()["f_exceeds_gpu"] == (name == "streamed")
    assert_runs_agree(result, case.run(vlasta, "cpu", VIEWS | {"runtime.cpus": 2}), ROUNDING)


def test_resume_keeps_the_bits(vlasta):
    case = rough_case(*WIDE, steps=6)
    settings = FLOAT32 | GPU | {"output.checkpoint_every": 3, "output.snapshot_every": 6}
    replace(case, steps=3).run(vlasta, "resumed", settings)
    resumed = case.run(vlasta, "resumed", settings, "--resume")
    assert_same_run(resumed, case.run(vlasta, "unbroken", settings))
