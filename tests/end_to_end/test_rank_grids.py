"""Ranks that share out species and several velocity axes, against one rank."""

import re

import pytest
from agreement import assert_runs_agree
from cases import SHAPES, rough_case, tiles
from program import CONFIGS, set_options
from small_case import assert_same_run
from test_processes import everything
from wall_cases import LIMITED, MIXED, STRETCH, axis, plasma, run_case, velocities

VIEWS = {f"output.{kind}_every": 2 for kind in ("snapshot", "moments", "slices")}
TOLERANCE = 1e-11
DOUGHERTY = '{operator = "dougherty", frequency = 0.01}'


def grid(**counts):
    table = ", ".join(f"{name} = {count}" for name, count in counts.items())
    return {"runtime.rank_grid": "{" + table + "}"}


def cut_axes(result):
    return {name: count for name, count in result.summary()["rank_grid"].items() if count > 1}


@pytest.mark.parametrize(
    ("ranks", "counts", "shape", "interpolation", "edges"),
    [
        (4, {"vx": 2, "vy": 2}, "2d2v", "lagrange5", "open"),
        (4, {"vx": 4}, "2d2v", "spline5", "periodic"),
        (6, {"vx": 3, "vy": 2}, "2d2v", "spline3", "open"),
        (6, {"species": 2, "vx": 3}, "1d1v", "spline3", "open"),
        (6, {"vy": 2, "vz": 3}, "3d3v", "lagrange3", ["periodic", "open", "open"]),
        (4, {"vx": 2, "vz": 2}, "3d3v", "lagrange5", "open"),
        (12, {"species": 2, "vx": 2, "vy": 3}, "2d2v", "hermite5", ["open", "periodic"]),
        (12, {"vx": 3, "vy": 2, "vz": 2}, "3d3v", "spline3", "open"),
    ],
)
def test_kicks_that_cross_several_boxes(vlasta, ranks, counts, shape, interpolation, edges):
    case = rough_case(*SHAPES[shape], interpolation, edges=edges, kick=1.2, species=2, steps=2)
    shared = case.run(vlasta, "shared", VIEWS | grid(**counts), ranks=ranks)
    assert cut_axes(shared) == counts
    assert_runs_agree(shared, case.run(vlasta, "alone", VIEWS), TOLERANCE)


def test_moments_and_slices_that_need_no_copy_of_f(vlasta):
    case = rough_case([12, 9], [70, 66], kick=0.03, steps=2)
    settings = VIEWS | {"output.slices": '[{axes = ["x", "vy"]}, {axes = ["vx", "vy"]}]'}
    shared = case.run(vlasta, "shared", settings | grid(vx=2, vy=2), ranks=4)
    assert {"reduction_lines", "copy_points"} <= shared.summary()["tasks"].keys()
    assert_runs_agree(shared, case.run(vlasta, "alone", settings), TOLERANCE)


@pytest.mark.parametrize(
    ("counts", "more"),
    [
        ({"vx": 2, "vy": 2}, {"scheme.limiter": "positive"}),
        ({"species": 2, "vy": 2}, {"scheme.splitting": "order4"}),
    ],
)
def test_bgk_sources_and_a_drive(vlasta, counts, more):
    case = rough_case([7, 5], [9, 14], species=2, steps=2)
    settings = everything("bgk").settings(case) | VIEWS | tiles(3, 8) | more
    shared = case.run(vlasta, "shared", settings | grid(**counts), ranks=4)
    assert_runs_agree(shared, case.run(vlasta, "alone", settings), TOLERANCE)


def test_species_with_dougherty_collisions_get_a_rank_each(vlasta):
    case = rough_case([7, 5], [19, 24], species=2, steps=2)
    settings = everything("dougherty").settings(case) | VIEWS
    shared = case.run(vlasta, "shared", settings, ranks=2)
    assert cut_axes(shared) == {"species": 2}
    assert_runs_agree(shared, case.run(vlasta, "alone", settings), TOLERANCE)


def uneven(scheme, **axes):
    return plasma({"x": axis(9, 0, 4)} | axes, scheme, None)


@pytest.mark.parametrize(
    ("tables", "counts"),
    [
        (MIXED["absorbing-2d2v"], {"vx": 2, "vy": 2}),
        (MIXED["closed-2d2v"], {"species": 2, "vy": 2}),
        (LIMITED["periodic-3d3v"], {"vy": 2, "vz": 2}),
        (uneven("spline3", vx=velocities(400, mapping=STRETCH)), {"vx": 4}),
        (
            uneven(
                "spline5", y=axis(3, 0, 2), vx=velocities(17), vy=velocities(350, mapping=STRETCH)
            ),
            {"vy": 4},
        ),
    ],
)
def test_walls_the_limiter_and_uneven_nodes(vlasta, tables, counts):
    shared = run_case(vlasta, tables, grid(**counts), output="shared", ranks=4)
    assert_runs_agree(shared, run_case(vlasta, tables), TOLERANCE)


@pytest.mark.parametrize("precision", ["float64", "float32"])
def test_a_run_resumes_on_other_grids(vlasta, precision):
    case = rough_case(*SHAPES["2d2v"], kick=0.3, species=2, steps=6, seed=1)
    settings = VIEWS | {"output.checkpoint_every": 2, "scheme.precision": precision}
    case.run(vlasta, "out", settings | grid(vx=2, vy=2) | {"time.steps": 2}, ranks=4)
    case.run(
        vlasta, "out", settings | grid(species=2, vx=3) | {"time.steps": 4}, "--resume", ranks=6
    )
    resumed = case.run(vlasta, "out", settings, "--resume")
    assert resumed.summary()["first_step"] == 4
    tolerance = TOLERANCE if precision == "float64" else 1e-4
    assert_runs_agree(resumed, case.run(vlasta, "alone", settings), tolerance)


@pytest.mark.parametrize(("ranks", "space"), [(4, [33_001]), (6, [190, 181]), (12, [33, 32, 35])])
def test_ranks_share_the_field_of_a_large_space(vlasta, ranks, space):
    case = rough_case(space, [2] * (len(space) - 1) + [12], kick=0.05, drift=0.001, steps=2)
    settings = VIEWS | {"runtime.exchange": "halo"}
    shared, alone = (case.run(vlasta, f"on{it}", settings, ranks=it) for it in (ranks, 1))
    assert "copy_parts" in shared.summary()["tasks"]
    assert_runs_agree(shared, alone, TOLERANCE)


GYROKINETIC = {
    **{f"grid.{name}.points": count for name, count in {"r": 24, "theta": 16, "v": 18}.items()},
    "constants.epsilon": 0.05,
    "constants.m": 2,
    "output.modes": "[[2, 1]]",
    "time.steps": 4,
    "runtime.gpus": 0,
    **VIEWS,
}


@pytest.mark.parametrize(
    ("ranks", "counts", "advection"),
    [
        (4, {"mu": 4}, "semi-lagrangian"),
        (6, {"mu": 2, "v": 3}, "semi-lagrangian"),
        (12, {"mu": 6, "v": 2}, "finite-difference"),
    ],
)
def test_groups_of_ranks_share_out_mu_and_resume_on_others(vlasta, ranks, counts, advection):
    settings = GYROKINETIC | {"scheme.advection": advection, "output.checkpoint_every": 2}
    alone = vlasta.run("itg_gyrokinetic.toml", settings, output="alone")
    first = settings | grid(**counts) | {"time.steps": 2}
    assert cut_axes(vlasta.run("itg_gyrokinetic.toml", first, ranks=ranks)) == counts
    resumed = vlasta.run("itg_gyrokinetic.toml", settings, "--resume", ranks=3)
    assert_runs_agree(resumed, alone, TOLERANCE)


def test_the_ready_gyrokinetic_case_sends_a_tenth_of_f_at_most(vlasta):
    settings = {"time.steps": 4, "output.moments_every": 0, "runtime.gpus": 0}
    summary = vlasta.run("itg_gyrokinetic.toml", settings, ranks=4).summary()
    assert 0 < summary["sent_bytes_per_step"] <= 0.1 * 8 * summary["points"]


def test_a_field_that_changes_slowly_gives_the_bits_of_one_that_is_waited_for(vlasta):
    """A resumed run knows no bound on the field's change, and so waits for it at each kick."""
    settings = {"runtime.exchange": "halo", "runtime.gpus": 0, "output.checkpoint_every": 100}
    settings |= {"constants.amplitude": 0.5, "grid.vx.points": 96, "time.dt": 0.05}
    settings |= {"output.snapshot_every": 60}
    whole = vlasta.run("landau_k05.toml", settings | {"time.steps": 60}, output="whole", ranks=2)
    vlasta.run("landau_k05.toml", settings | {"time.steps": 1}, ranks=2)
    resumed = vlasta.run("landau_k05.toml", settings | {"time.steps": 60}, "--resume", ranks=2)
    assert_same_run(resumed, whole)


@pytest.mark.parametrize(
    "distribution",
    [
        "(1 + 0.4*cos(x/2)) * exp(-vx^2/0.0008)/0.05",
        "exp(-(vx - 0.6*exp(-(x - 6)^2))^2/0.0008)/0.05",
    ],
    ids=["at rest", "one moving spot"],
)
def test_halos_follow_a_cold_plasma_whose_currents_outgrow_its_mean_speed(vlasta, distribution):
    case = rough_case([64], [400], "lagrange5", steps=70)
    settings = {
        "grid.x": '{points = 64, min = 0, max = "4*pi"}',
        "species.species0.vx": "{points = 400, min = -2, max = 2}",
        "species.species0.distribution": distribution,
        "species.species0.charge": -1,
        "species.species0.mass": 1,
        "time.dt": 0.1,
    }
    shared = case.run(vlasta, "shared", settings | grid(vx=3), ranks=3)
    assert_runs_agree(shared, case.run(vlasta, "alone", settings), 1e-10)


def checked(vlasta, points, *options, status=0, **settings):
    sizes = {f"grid.{name}.points": points for name in ("x", "y", "vx", "vy")}
    words = set_options(sizes | {"scheme.interpolation": "lagrange5"} | settings)
    return vlasta("check", CONFIGS / "landau_2d2v.toml", *words, *options, status=status)


def test_many_gpus_send_under_half_of_their_share(vlasta):
    report = checked(vlasta, 512, "--ranks", 256, "--gpus-per-host", 4).stdout
    assert "16 along vx x 16 along vy" in report
    sent = float(re.search(r"network traffic +([\d.]+) MiB", report)[1])
    assert 4 * 3 / 32 <= sent / 2048 <= 0.45


def test_each_rank_of_a_cluster_gets_a_whole_gpu(vlasta):
    cluster = ["--gpus-per-host", 4, "--ranks"]
    assert "ms a step" in checked(vlasta, 512, *cluster, 16).stdout
    assert "f does not fit on the GPUs" in checked(vlasta, 512, *cluster, 4).stdout


def test_the_prediction_follows_the_slowest_link(vlasta):
    def milliseconds(rate):
        options = ["--ranks", 8, "--gpus-per-host", 1, "--network-rate", rate]
        report = checked(vlasta, 128, *options, **grid(vy=8)).stdout
        return float(re.search(r"prediction +([\d.]+) ms", report)[1])

    halos = 2 * 3 * 128**3 * 8
    assert milliseconds(0.5) - milliseconds(1) == pytest.approx(halos / 1e6, rel=0.05)
    assert milliseconds(1e5) == milliseconds(1e6) < 2


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (grid(vx=2), "it is for 2 ranks, but there are 4"),
        (grid(x=4), "there is no axis x; use species, vx, vy"),
        (grid(species=2, vy=2), "species can be cut into at most 1"),
        (grid(vx=4) | {"pca.every": 1}, "the PCA needs vx whole"),
        (grid(vx=4) | {"runtime.exchange": "transpose"}, "a transpose has no grid"),
        (
            {"runtime.exchange": "halo", "species.electrons.collisions": DOUGHERTY},
            "species.electrons.collisions needs them whole",
        ),
        (grid(vx=0), "rank_grid.vx"),
        ({"runtime.rank_grid": 4}, "rank_grid"),
    ],
)
def test_a_grid_that_cannot_be_is_refused(vlasta, settings, words):
    assert words in checked(vlasta, 32, "--ranks", 4, status=2, **settings).error()
