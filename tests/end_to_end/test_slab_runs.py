"""The gyrokinetic slab on ranks, under other policies, resumed, and through the other commands."""

import json
import re
import tomllib

import numpy as np
import pytest
from program import CONFIGS, read_arrays, set_options
from slab_case import CONFIG, assert_slabs_agree, rough
from small_case import assert_same_bits

# Its steps are subdivided, which the ranks must do alike.
CASE = rough((9, 10, 5, 5, 3), steps=20, dt=0.3, amplitude=10)
TILES = {"granularity.space_blocks": 3, "granularity.batch": 2}
TRANSPOSE = {"runtime.exchange": "transpose"}
HALO = {"runtime.exchange": "halo"}
UNFUSED = {"granularity.fuse": False}


@pytest.fixture(scope="module")
def alone(module_vlasta):
    result = module_vlasta.run(CONFIG, CASE | {"runtime.cpus": 1})
    assert result.diagnostics()["substeps"].max() > 1
    return result


@pytest.mark.parametrize(
    ("ranks", "settings"),
    [
        (2, {}),
        (4, TRANSPOSE | TILES),
        (3, TRANSPOSE | UNFUSED | {"granularity.pipeline": False}),
        (2, HALO | TILES | UNFUSED),
        (4, HALO),  # More ranks than mu,
        (6, TRANSPOSE),  # and than modes of y.
        (12, {}),
    ],
)
def test_ranks_agree_with_one(vlasta, alone, ranks, settings):
    assert_slabs_agree(vlasta.run(CONFIG, CASE | settings, ranks=ranks), alone)


def test_no_policy_or_tiling_changes_a_bit(vlasta, alone):
    for policy in vlasta.policies()[1::3]:
        result = vlasta.run(CONFIG, CASE | TILES, "--scheduler", policy, output=policy)
        assert_slabs_agree(result, alone, tolerance=0)


@pytest.mark.parametrize("blocks", [2, 5])
def test_no_width_of_a_block_changes_a_bit(vlasta, alone, blocks):
    """Blocks of one and of three rows fill no whole number of vectors."""
    result = vlasta.run(CONFIG, CASE | {"granularity.space_blocks": blocks})
    assert_slabs_agree(result, alone, tolerance=0)


@pytest.mark.parametrize(
    ("before", "after", "tolerance"),
    [((1, {}), (1, TILES), 0), ((3, TRANSPOSE), (2, TRANSPOSE), 0), ((1, {}), (2, HALO), 1e-11)],
)
def test_a_resumed_run_has_the_bits_of_one_never_stopped(vlasta, alone, before, after, tolerance):
    ranks, settings = before
    stopped = {"time.steps": 7, "output.checkpoint_every": 5}
    folder = vlasta.run(CONFIG, CASE | settings | stopped, ranks=ranks).folder
    for file in folder.glob("*/step_000007.h5"):
        file.unlink()
    ranks, settings = after
    resumed = vlasta.run(CONFIG, CASE | settings, "--resume", ranks=ranks)
    assert_slabs_agree(resumed, alone, tolerance)


@pytest.mark.parametrize(("ranks", "settings"), [(1, {}), (2, TRANSPOSE)])
def test_stops_between_substeps_keep_the_bits(vlasta, ranks, settings):
    case = CASE | settings | {"time.dt": 3, "time.steps": 2, "pca.components": 2, "pca.every": 1}
    whole = vlasta.run(CONFIG, case, output="whole", ranks=ranks)
    assert whole.diagnostics()["substeps"][1:].min() > 5
    for step in (0, 0, 1):
        if step == 1:
            vlasta.run(CONFIG, case | {"time.steps": 1}, "--resume", ranks=ranks)
        # A limit that has passed already stops the run after one substep.
        stop = case | {"time.wall_limit": 1e-9}
        stopped = vlasta.run(CONFIG, stop, "--resume", ranks=ranks, status=3)
        assert len(stopped.diagnostics()["time"]) == step + 1
        assert "begun_step" in read_arrays(stopped.folder / "checkpoint.h5")
    resumed = vlasta.run(CONFIG, case, "--resume", ranks=ranks)
    for file in resumed.folder.glob("*/step_000001.h5"):
        file.unlink()
    assert_slabs_agree(resumed, whole, tolerance=0)
    assert_same_bits(*(read_arrays(run.folder / "pca.h5") for run in (resumed, whole)))


def test_output_leaves_the_trajectory_alone(vlasta, alone):
    often = {f"output.{kind}_every": 3 for kind in ("snapshot", "slices", "checkpoint")}
    result = vlasta.run(CONFIG, CASE | often)
    assert np.array_equal(result.snapshot(20)["ions/f"], alone.snapshot(20)["ions/f"])


@pytest.mark.parametrize(("ranks", "settings"), [(1, UNFUSED), (2, TRANSPOSE), (2, HALO)])
def test_check_foresees_the_tasks_and_messages(vlasta, ranks, settings):
    quiet = {f"output.{kind}_every": 0 for kind in ("snapshot", "slices", "moments")}
    even = {"granularity.space_blocks": 2, "granularity.batch": 2}
    case = rough((8, 8, 4, 4, 2), steps=50, dt=0.01) | quiet | even | settings
    summary = vlasta.run(CONFIG, case, ranks=ranks).summary()
    tasks = sum(counts["cpu"] for counts in summary["tasks"].values()) / 50 / ranks
    assert summary["predicted"]["tasks"] == pytest.approx(tasks, rel=0.03)
    sent = summary["sent_bytes_per_step"] / ranks
    assert summary["predicted"]["sent_bytes"] == pytest.approx(sent, rel=0.03)
    assert summary["batch"] == 2


def test_check_gives_the_stable_step_and_the_recurrence(vlasta):
    printed = vlasta("check", CONFIGS / "slab_itg.toml", "--set", "time.dt=8").stdout
    assert tomllib.loads(printed)["plasma"]["tau"] == 1
    recurrence = float(re.search(r"recurrence +t = (\S+)", printed)[1])
    assert recurrence == pytest.approx(2 * np.pi / 0.1 / (12 / 64), rel=1e-3)
    parts = int(re.search(r"cut into at least (\d+)", printed)[1])
    rows = vlasta.run("slab_itg.toml", {"time.dt": 8, "time.steps": 1}).diagnostics()
    assert rows["substeps"][1] == parts


@pytest.mark.parametrize("pipeline", [True, False])
def test_batches_overlap_unless_barriers_part_them(vlasta, pipeline):
    settings = {"granularity.batch": 1, "granularity.pipeline": pipeline, "runtime.cpus": 1}
    case = rough((48, 48, 32, 4, 2), steps=1, dt=1e-5) | TRANSPOSE | settings
    result = vlasta.run(CONFIG, case, "--trace", ranks=2)
    paje = result.folder / "paje.trace"  # Its converter must cope with tasks of 300 buffers.
    assert not paje.exists() or '"sweep_stage"' in paje.read_text()
    report = vlasta("trace", result.folder).stdout
    assert "fft_bracket" in report
    assert re.search(r"^\s+ranks .*%$", report, re.MULTILINE)

    events = json.loads((result.folder / "trace.json").read_text())["traceEvents"]
    brackets = sorted(e["ts"] for e in events if e["name"] == "fft_bracket" and e["pid"] == 0)
    stages = np.reshape(brackets, (4, 32))
    arrivals = np.array([e["ts"] for e in events if e["ph"] == "e" and e["pid"] == 0])
    overlaps = any(((first < arrivals) & (arrivals < last)).any() for first, *_, last in stages)
    assert overlaps == pipeline


def test_tune_searches_the_batch_size(vlasta):
    case = rough((16, 16, 8, 4, 2)) | {"granularity.velocity_blocks": 4}
    words = ["tune", CONFIGS / CONFIG, *set_options(case), "--write", "tuned.toml", "--budget", 3]
    assert "granularity.batch=" in vlasta(*words).stdout
    vlasta.run(vlasta.cwd / "tuned.toml")


def test_the_pca_sees_g_and_rebuilds_it(vlasta, alone):
    """With as many components as velocities, nothing is lost."""
    settings = {"pca.components": 15, "pca.every": 10}
    result = vlasta.run(CONFIG, CASE | TRANSPOSE | settings, ranks=2)
    vlasta("rebuild", result.folder, "--write", "rebuilt.h5")
    rebuilt, expected = read_arrays(vlasta.cwd / "rebuilt.h5"), alone.snapshot(20)
    for name in ("ions/f", "phi"):
        assert np.abs(rebuilt[name] - expected[name]).max() < 1e-8 * np.abs(expected[name]).max()


def test_plot_draws_the_balance_the_spectra_and_the_fields(vlasta, alone):
    vlasta("plot", alone.folder)
    drawn = {file.stem for file in (alone.folder / "plots").iterdir()}
    assert drawn >= {"energies", "spectra", "modes", "potential", "moments-ions", "slice-ions-z_v"}


def test_plot_fits_the_linear_mode(vlasta):
    printed = vlasta("plot", vlasta.run("slab_itg.toml").folder).stdout
    rate, frequency = re.search(r"\(0, 1, 1\): rate (\S+), frequency (\S+)", printed).groups()
    assert (float(rate), abs(float(frequency))) == pytest.approx((0.150370, 0.175441), rel=0.01)


@pytest.mark.parametrize(
    ("settings", "named"),
    [
        ({"plasma.tau": 0}, "plasma.tau"),
        ({"plasma.hyperviscosity": -1}, "plasma.hyperviscosity"),
        ({"plasma.hyperviscosity": 1e9}, "plasma.hyperviscosity"),
        ({"time.dt": 1e7}, "time.dt"),
        ({"grid.z.points": 5000}, "grid.z.points"),
        ({"grid.x.boundary": "wall"}, "grid.x.boundary"),
        ({"grid.x.points": 4096, "grid.y.points": 4096, "grid.z.points": 64}, "not enough memory"),
        ({"initial.perturbation": "1/x"}, "initial.perturbation"),
        ({"initial.perturbation": "log(v)"}, "initial.perturbation"),
        ({"initial.perturbation": "vx"}, "initial.perturbation"),
        ({"granularity.batch": 0}, "granularity.batch"),
        ({"granularity": "{batch = 2, velocity_blocks = 2}"}, "granularity.batch"),
        ({"scheme.interpolation": "spline3"}, "scheme.interpolation"),
        ({"scheme.precision": "float16"}, "scheme.precision"),
        ({"output.vlp4d_energy": True}, "output.vlp4d_energy"),
    ],
)
def test_bad_input_is_status_2_and_writes_nothing(vlasta, settings, named):
    for command in ("check", "run"):
        assert named in vlasta(command, CONFIGS / CONFIG, *set_options(settings), status=2).error()
    assert list(vlasta.cwd.iterdir()) == []


def test_a_flow_too_fast_to_follow_ends_the_run(vlasta):
    result = vlasta.run(CONFIG, rough((6, 6, 2, 4, 2), amplitude=1e12), status=1)
    assert "substeps" in result.error()
    assert '"time_step"' in result.error()
    assert len(result.diagnostics()["time"]) == 1
    assert (result.folder / "checkpoint.h5").exists()
