"""The polar models give the same whatever runs them, and refuse what they cannot run."""

import re

import pytest
from polar_cases import DIFFERENCES, ROUGH, STEPS, assert_same_state, ions, points, run_rough
from program import CONFIGS, set_options


def blocks(space, velocity=1, **more):
    more = {f"granularity.{key}": value for key, value in more.items()}
    return {"granularity.space_blocks": space, "granularity.velocity_blocks": velocity} | more


@pytest.fixture(scope="module")
def whole(module_vlasta):
    return {name: run_rough(module_vlasta, name, blocks(1), output=name) for name in ROUGH}


@pytest.mark.parametrize("name", ROUGH)
@pytest.mark.parametrize("cut", [blocks(4, 3), blocks(24, 11), blocks(2, 2, fuse=False)])
def test_any_tiles(vlasta, whole, name, cut):
    assert_same_state(run_rough(vlasta, name, cut), whole[name])


def test_each_stage_of_a_block_of_lines_is_a_task(vlasta):
    result = run_rough(vlasta, "drift-kinetic", blocks(18, fuse=False))
    counts = {name: count["cpu"] for name, count in result.summary()["tasks"].items()}
    substeps = result.diagnostics()["substeps"].sum()
    assert counts["reduction_planes"] == 2 * counts["interpolation_balance"] == 2 * 18 * substeps
    for stage in ("displacement_polar", "spline_radial", "spline_poloidal", "interpolation_polar"):
        assert counts[stage] == substeps * (18 + 6)  # The 6 layers' densities predict the field.
    assert not [name for name in counts if name.startswith("sweep")]


@pytest.mark.parametrize("name", ["annulus", "disc"])
def test_workers_share_the_field_of_a_plane(vlasta, name):
    fine = points(r=139, theta=126) | {"time.dt": 0.05}
    alone = run_rough(vlasta, name, fine | blocks(1) | {"runtime.cpus": 1}, output="alone")
    shared = run_rough(vlasta, name, fine | blocks(6) | {"runtime.cpus": 3})
    assert_same_state(shared, alone)
    for stage in ("fft_charge", "fft_flow", "reduction_profiles", "reduction_velocities"):
        counts = [result.summary()["tasks"][stage]["cpu"] for result in (shared, alone)]
        assert counts[0] == 6 * counts[1], stage


ON_RANKS = [
    ("annulus", 3, {}),
    ("disc", 2, blocks(5)),
    ("drift-kinetic", 3, blocks(12, 4) | {"runtime.exchange": "halo"}),
    ("drift-kinetic", 2, blocks(4, 3, fuse=False) | {"runtime.exchange": "transpose"}),
    ("gyrokinetic", 2, {}),
    ("differences", 3, blocks(3, 7)),
    ("mapped", 3, {}),
    ("torus", 2, {}),
    ("torus", 6, {}),
    ("torus", 3, blocks(2, 4, fuse=False) | {"runtime.exchange": "halo"}),
    ("torus", 3, blocks(4, 3) | {"runtime.exchange": "transpose"}),
]


@pytest.mark.parametrize(("name", "ranks", "settings"), ON_RANKS)
def test_ranks(vlasta, whole, name, ranks, settings):
    assert_same_state(run_rough(vlasta, name, settings, ranks=ranks), whole[name])


@pytest.mark.parametrize(
    ("name", "ranks", "later_ranks"),
    [("disc", 6, 12), ("drift-kinetic", 4, 6), ("drift-kinetic", 12, 4)],
)
def test_many_ranks_resume_on_others(vlasta, whole, name, ranks, later_ranks):
    run_rough(vlasta, name, {"time.steps": 7, "output.checkpoint_every": 7}, ranks=ranks)
    assert_same_state(run_rough(vlasta, name, {}, "--resume", ranks=later_ranks), whole[name])


@pytest.mark.parametrize("name", ["mapped", "torus"])
def test_a_field_with_a_history_resumes_on_other_ranks(vlasta, whole, name):
    run_rough(vlasta, name, {"time.steps": 7, "output.checkpoint_every": 7}, ranks=4)
    assert_same_state(run_rough(vlasta, name, blocks(3, 3), "--resume", ranks=3), whole[name])


@pytest.mark.parametrize("name", ["drift-kinetic", "differences"])
def test_more_ranks_than_velocities(vlasta, name):
    waived = ["negative_density", "negative_temperature", "outflow", "energy_balance"]
    settings = points(v=2) | {"checks.allow": ions()["checks.allow"] + waived}
    alone = run_rough(vlasta, name, settings, output="alone")
    assert_same_state(run_rough(vlasta, name, settings, ranks=3), alone)


def test_policies(vlasta, whole):
    for index, policy in enumerate(vlasta.policies()[::3]):
        name = list(ROUGH)[index % len(ROUGH)]
        result = run_rough(vlasta, name, blocks(3, 2), "--scheduler", policy, output=policy)
        assert_same_state(result, whole[name])


@pytest.mark.parametrize("name", ROUGH)
def test_a_resumed_run_has_the_same_bits(vlasta, whole, name):
    run_rough(vlasta, name, blocks(1) | {"time.steps": 7, "output.checkpoint_every": 7})
    assert_same_state(run_rough(vlasta, name, blocks(1), "--resume"), whole[name], tolerance=0)


@pytest.mark.parametrize("name", ["disc", "gyrokinetic", "differences", "torus", "mapped"])
def test_check_and_trace(vlasta, name):
    result = run_rough(vlasta, name, blocks(2, 2) | {"output.moments_every": 0}, "--trace")
    report = vlasta("check", result.folder / "config.toml").stdout
    tasks = sum(count["cpu"] for count in result.summary()["tasks"].values())
    a_step = tasks / (result.diagnostics()["substeps"].sum() if name == "mapped" else STEPS)
    # The first step of a torus also moves its equilibrium.
    tolerance = 0.15 if name == "torus" else 0.1
    assert int(re.search(r"# tasks +(\d+)", report)[1]) == pytest.approx(a_step, rel=tolerance)
    assert ("fft_mapped_solve" if name == "mapped" else "fft_flow") in vlasta(
        "trace", result.folder
    ).stdout


@pytest.mark.parametrize("name", ["drift-kinetic", "torus", "mapped"])
def test_tune(vlasta, whole, name):
    source = whole[name].folder / "config.toml"
    vlasta("tune", source, "--write", "tuned.toml", "--budget", 2)
    assert_same_state(vlasta.run(vlasta.cwd / "tuned.toml"), whole[name])


@pytest.mark.parametrize(
    ("name", "own"),
    [
        ("disc", {"density"}),
        ("gyrokinetic", {"heat_flux", "moments-ions", "phase_space-ions-r_v"}),
        ("mapped", {"density"}),
        ("torus", {"heat_flux", "zonal_flow", "temperature"}),
    ],
)
def test_plot(vlasta, whole, name, own):
    vlasta("plot", whole[name].folder)
    drawn = {file.stem for file in (whole[name].folder / "plots").iterdir()}
    assert own | {"growth", "conservation", "potential", "modes"} <= drawn
    run_rough(vlasta, name, {"time.steps": 0}, "--overwrite", output=str(whole[name].folder))
    assert not (whole[name].folder / "plots").exists()


REFUSED = [
    ({"profiles.density": "1 - r/10"}, "profiles.density: a profile must be positive"),
    ({"profiles.ion_temperature": "0*r"}, "must be positive, but this is 0 at r = 2"),
    ({"profiles.electron_temperature": "1 + theta"}, '"theta", which is not known here'),
    ({"grid.r.min": -1}, "grid.r.min"),
    ({"grid.r.min": 0, "grid.theta.points": 9}, "an even number on a full disc"),
    ({"grid.mu": "{points = 4}"}, "grid.mu"),
    ({"model": "gyrokinetic", "grid.mu": "{value = -1}"}, "grid.mu.value"),
    ({"grid.theta.points": 9000}, "8192"),
    ({"scheme.interpolation": "lagrange9", "grid.r.points": 8}, "at least 10 points"),
    ({"initial.perturbation": "log(v)"}, "not finite"),
    (DIFFERENCES | {"grid.r.min": 0}, "need an inner wall"),
    (DIFFERENCES | {"runtime.exchange": "transpose"}, 'only "halo"'),
]


@pytest.mark.parametrize(("settings", "message"), REFUSED)
def test_refusals(vlasta, settings, message):
    result = vlasta.run("itg.toml", ions() | settings, status=2)
    assert message in result.error()
    assert not result.folder.exists()
    assert (
        message
        in vlasta("check", CONFIGS / "itg.toml", *set_options(ions() | settings), status=2).error()
    )


@pytest.mark.parametrize(
    ("config", "settings", "expected"),
    [
        (
            "diocotron.toml",
            points(r=37, theta=128) | {"initial.density": "(r > 4)*(1 + 1e-9*cos(21*theta))"},
            [[m] for m in [*range(1, 17), 21]],
        ),
        (
            "itg.toml",
            points(r=8, theta=8, z=8)
            | {"initial.perturbation": "1e-6*(v*sin(3*theta - 2*z/R) + cos(z/R))"},
            [[1, 1], [2, 1], [3, 1], [4, 1], [0, 1], [3, -2]],
        ),
    ],
)
def test_the_seeded_modes_are_recorded(vlasta, config, settings, expected):
    settings = settings | {"output.modes": "auto", "output.checkpoint_every": 1}
    vlasta.run(config, settings | {"time.steps": 1})
    rows = vlasta.run(config, settings | {"time.steps": 2}, "--resume").diagnostics()
    assert rows["mode_numbers"].tolist() == expected
