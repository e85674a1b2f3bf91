"""Magnetic fields, Maxwell's equations and Boltzmann electrons, with each way to run and look."""

import numpy as np
import pytest
from agreement import assert_runs_agree
from cases import tiles
from electromagnetic_cases import ROUGH, run_rough
from program import CONFIGS, read_arrays


@pytest.mark.parametrize("name", ROUGH)
def test_tiles_stages_and_ranks_agree(vlasta, name):
    plain = run_rough(vlasta, name, "plain", tiles(1, 1))
    assert_runs_agree(run_rough(vlasta, name, "stages", tiles(3, 4, fuse=False)), plain, 1e-11)
    assert_runs_agree(run_rough(vlasta, name, "ranks", ranks=2 + len(name) % 2), plain, 1e-11)


@pytest.mark.parametrize("name", ["1D2V Maxwell", "2D3V Maxwell", "2D3V Boltzmann between walls"])
def test_float32_agrees(vlasta, name):
    single = run_rough(vlasta, name, "single", {"scheme.precision": "float32"})
    assert_runs_agree(single, run_rough(vlasta, name, "double"), 1e-4)


@pytest.mark.parametrize("name", list(ROUGH)[2:])
def test_a_resume_and_outputs_leave_the_bits(vlasta, name):
    steps = {
        "time.steps": 4,
        "time.substeps": 2,
        "output.snapshot_every": 4,
        "output.checkpoint_every": 9,
    }
    whole = run_rough(
        vlasta, name, "whole", steps | {"output.moments_every": 0, "output.slices_every": 0}
    )
    run_rough(vlasta, name, "parts", steps | {"time.steps": 1})
    parts = run_rough(vlasta, name, "parts", steps, "--resume")
    for file in "diagnostics.h5", "snapshots/step_000004.h5":
        expected, found = (read_arrays(it.folder / file) for it in (whole, parts))
        assert not [it for it in expected if not np.array_equal(found[it], expected[it])]


@pytest.mark.parametrize("name", ["1D3V between walls", "2D3V Maxwell", "2D2V Boltzmann"])
def test_trace_and_plot(vlasta, name):
    result = run_rough(vlasta, name, "out", {}, "--trace")
    assert "sweep_kick" in vlasta("trace", result.folder).stdout
    vlasta("plot", result.folder)
    assert (result.folder / "plots/moments-species0.png").exists()


def test_check_and_tune(vlasta):
    assert "is valid" in vlasta("check", CONFIGS / "whistler_damped.toml", "--ranks", 4).stdout
    vlasta("tune", CONFIGS / "weibel.toml", "--write", "tuned.toml", "--budget", 2)
    assert vlasta.run(vlasta.cwd / "tuned.toml", {"time.steps": 2}).summary()["steps"] == 2
