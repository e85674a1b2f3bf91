"""`scheme.precision = "float32"` against the reference solver, float64 and theory."""

import re
from dataclasses import replace

import numpy as np
import pytest
from agreement import assert_close, assert_runs_agree
from cases import INTERPOLATIONS, SHAPES, random_case, rough_case, tiles
from program import ROOT, read_arrays
from reference_solver import Reference
from small_case import SMALL, assert_same_run
from test_linear_theory import WAVES, assert_wave

FLOAT32 = {"scheme.precision": "float32"}
VIEWS = {"output.moments_every": 2, "output.slices_every": 2}
# Some hundred roundings of a float, which the hostile cases amplify.
ROUNDING = 2e-5


@pytest.mark.parametrize("seed", range(21))
def test_random_case_follows_the_reference(vlasta, seed):
    case, tiling = random_case(seed)
    result = case.run(vlasta, "out", FLOAT32 | tiling)
    diagnostics = result.diagnostics()
    reference = Reference(case, diagnostics.get("mode_numbers", []))
    assert_close(result.snapshot(case.steps), reference.last_snapshot, case, ROUNDING)
    assert_close(diagnostics, reference.diagnostics(), case, ROUNDING)


@pytest.mark.parametrize(
    ("ranks", "exchange", "interpolation", "shape", "edges", "fuse"),
    [
        (1, "auto", "hermite5", "2d2v", "open", True),
        (2, "halo", "lagrange5", "2d2v", "open", True),
        (3, "halo", "spline3", "2d2v", "periodic", False),
        (3, "halo", "spline5", "1d1v", "open", True),
        (2, "transpose", "spline3", "3d3v", "open", True),
        (3, "transpose", "lagrange7", "2d2v", "open", False),
    ],
)
def test_every_output_follows_float64(vlasta, ranks, exchange, interpolation, shape, edges, fuse):
    case = rough_case(*SHAPES[shape], interpolation, edges=edges, kick=0.3, species=2, steps=2)
    settings = FLOAT32 | VIEWS | tiles(3, 4, fuse) | {"runtime.exchange": exchange}
    single = case.run(vlasta, "single", settings, ranks=ranks)
    assert_runs_agree(single, case.run(vlasta, "double", VIEWS), ROUNDING)


def test_only_f_is_stored_in_float32(vlasta):
    result = rough_case(*SHAPES["1d1v"], steps=2).run(
        vlasta, "out", FLOAT32 | VIEWS | {"output.checkpoint_every": 2}
    )
    narrow = {
        (file.relative_to(result.folder).parts[0], name)
        for file in result.folder.rglob("*.h5")
        for name, values in read_arrays(file).items()
        if values.dtype == np.float32
    }
    assert narrow == {("snapshots", "species0/f"), ("checkpoint.h5", "species0/f")}
    index = (result.folder / "snapshots.xdmf").read_text()
    assert set(re.findall(r'Precision="4".*:/(.*)</', index)) == {"species0/f"}


def test_large_tiles_reach_the_files_whole(vlasta):
    case = rough_case([700], [1700], "lagrange3", steps=1, seed=1)
    settings = tiles(1, 1) | {"output.checkpoint_every": 1}
    case.run(vlasta, "single", FLOAT32 | settings)
    longer = replace(case, steps=2)
    single = longer.run(vlasta, "single", FLOAT32 | settings, "--resume")
    assert_close(single.snapshot(2), longer.run(vlasta, "double").snapshot(2), tolerance=ROUNDING)


@pytest.mark.parametrize("ranks", [1, 2])
def test_resume_keeps_the_bits(vlasta, ranks):
    settings = FLOAT32 | {"output.checkpoint_every": 3, "output.snapshot_every": 4, "time.steps": 8}
    vlasta.run(SMALL, settings | {"time.steps": 3}, output="resumed", ranks=ranks)
    resumed = vlasta.run(SMALL, settings, "--resume", output="resumed", ranks=ranks)
    assert resumed.summary()["first_step"] == 3
    assert_same_run(resumed, vlasta.run(SMALL, settings, ranks=ranks))


def test_resume_in_another_precision_is_refused(vlasta):
    saving = {"output.checkpoint_every": 2, "time.steps": 2}
    vlasta.run(SMALL, saving)
    assert "scheme.precision" in vlasta.run(SMALL, saving | FLOAT32, "--resume", status=2).error()


def test_check_reports_half_the_memory_and_traffic(vlasta):
    def figures(precision):
        settings = [f"scheme.precision={precision}", "runtime.gpus=0", "runtime.cpus=2"]
        options = (word for setting in settings for word in ("--set", setting))
        report = vlasta("check", ROOT / "perf/landau_128.toml", *options).stdout
        found = re.findall(r"# memory(?: traffic)? +([\d.]+) GiB", report)
        return np.array([float(figure) for figure in found])

    assert figures("float32") / figures("float64") == pytest.approx([0.5, 0.5], abs=0.015)


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
@pytest.mark.parametrize("amplitude", [1e-3, 0.3])
def test_mass_does_not_creep(vlasta, interpolation, amplitude):
    """Factors that were merely rounded would add some 1e-7 of the mass at each step."""
    steps = 4000
    settings = {"constants.amplitude": amplitude, "scheme.interpolation": interpolation}
    result = vlasta.run("landau_k05.toml", FLOAT32 | settings | {"time.steps": steps})
    diagnostics = result.diagnostics()
    kept = diagnostics["mass"] + diagnostics["outflow"]
    creep = np.abs(kept / kept[0] - 1).max() / steps
    print(f"{interpolation}: {creep:.1e} a step")
    assert creep < 6e-9


# The amplitude, and the times between which the wave is both linear and above the rounding.
WINDOWS = {
    "landau_k03.toml": (5e-4, 20, 100),
    "landau_k05.toml": (3e-3, 8, 40),
    "landau_2d2v.toml": (1e-2, 5, 16),
    "landau_3d3v.toml": (1e-2, 4, 12),
    "two_stream.toml": (1e-6, 30, 42),
    "bump_on_tail.toml": (1e-6, 35, 60),
    "ion_acoustic.toml": (3e-4, 100, 350),
}


@pytest.mark.parametrize("config", WINDOWS)
def test_frequency_and_rate(vlasta, config):
    mode, _, frequency, rate, _ = WAVES[config]
    amplitude, start, end = WINDOWS[config]
    settings = {"output.modes": [mode], "constants.amplitude": amplitude, "time.end": end}
    assert_wave(vlasta.run(config, FLOAT32 | settings), start, frequency, rate, 0.01)
