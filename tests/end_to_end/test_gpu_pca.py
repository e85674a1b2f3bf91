"""The PCA on a GPU against that on the CPU."""

import pytest
from cases import rough_case, tiles
from principal_components import Components, assert_is_a_good_pca, assert_same_pca, sampling
from program import read_arrays
from small_case import assert_same_bits, assert_same_run
from test_gpu import BOTH, GPU, count, needs_gpu  # noqa: F401

CASE = rough_case([38, 12], [17, 20], "lagrange5", steps=6)
SPECIES = "species0"


@pytest.mark.parametrize(
    ("features", "settings", "ranks"),
    [
        (["y", "vy"], GPU | tiles(7, 3), 1),
        (["x", "vx", "vy"], GPU, 1),
        ("auto", BOTH | tiles(20, 4) | {"runtime.scheduler": "lws"}, 1),
        (["x", "vy"], GPU | {"runtime.exchange": "halo"}, 2),
    ],
)
def test_it_agrees_with_the_cpu(vlasta, features, settings, ranks):
    asked = sampling(4, 1, features)
    result = CASE.run(vlasta, "gpu", asked | settings, ranks=ranks)
    assert count(result, "cuda", "reduction_pca_multiply") > 0
    pca = Components(result.folder, SPECIES)
    assert_is_a_good_pca(pca)
    assert_same_pca(pca, Components(CASE.run(vlasta, "cpu", asked).folder, SPECIES))


def test_moments_agree_with_the_cpu(vlasta):
    asked = sampling(12, 1, ["y", "vx", "vy"]) | {"pca.moments": ["1", "vx^2"]}
    runs = CASE.run(vlasta, "gpu", asked | GPU | tiles(3, 2)), CASE.run(vlasta, "cpu", asked)
    on_gpu, on_cpu = (Components(run.folder, SPECIES) for run in runs)
    assert_same_pca(on_gpu, on_cpu)
    assert on_gpu.arrays["error"] == pytest.approx(on_cpu.arrays["error"], rel=1e-6)


def test_neither_it_nor_a_resume_changes_a_bit(vlasta):
    asked = GPU | sampling(4, 2) | {"output.checkpoint_every": 3}
    whole = CASE.run(vlasta, "whole", asked)
    assert_same_run(whole, CASE.run(vlasta, "plain", asked | {"pca.every": 0}))
    CASE.run(vlasta, "resumed", asked | {"time.steps": 3})
    resumed = CASE.run(vlasta, "resumed", asked, "--resume")
    assert_same_bits(*(read_arrays(run.folder / "pca.h5") for run in (resumed, whole)))
