"""Cases with walls and uneven nodes give one result however they are run, or are refused."""

import numpy as np
import pytest
from agreement import assert_runs_agree, result_files
from program import read_arrays
from wall_cases import LIMITED, MIXED, TILES, run_case

ONE_TILE = {"granularity.space_blocks": 1, "granularity.velocity_blocks": 1}


@pytest.mark.parametrize("name", MIXED)
def test_tiles_stages_and_precision(vlasta, name):
    whole = run_case(vlasta, MIXED[name], ONE_TILE)
    assert_runs_agree(run_case(vlasta, MIXED[name], TILES, output="tiled"), whole, 1e-11)
    unfused = run_case(vlasta, MIXED[name], TILES | {"granularity.fuse": False}, output="unfused")
    assert_runs_agree(unfused, whole, 1e-11)
    assert not any(task.startswith("sweep") for task in unfused.summary()["tasks"])
    single = run_case(vlasta, MIXED[name], {"scheme.precision": "float32"}, output="single")
    assert single.snapshot(6)["ions/f"].dtype == np.float32
    assert_runs_agree(single, whole, 1e-4)


@pytest.mark.parametrize("fuse", [True, False])
@pytest.mark.parametrize("cases", [MIXED, LIMITED], ids=["plain", "limited"])
@pytest.mark.parametrize("name", ["closed-planes", "stretched-half-planes"])
def test_a_block_that_holds_its_opposite_velocities_copies_no_edges(vlasta, name, cases, fuse):
    rows = {"granularity.space_blocks": 4, "granularity.velocity_blocks": 3}
    paired = run_case(vlasta, cases[name], rows | {"granularity.fuse": fuse})
    copied = run_case(vlasta, cases[name], TILES, output="copied")
    assert_runs_agree(paired, copied, 1e-11)
    assert "copy_edges" in set(copied.summary()["tasks"]) - set(paired.summary()["tasks"])


@pytest.mark.parametrize(
    ("name", "exchange"),
    [
        ("half-flipped", "halo"),
        ("closed-2d2v", "transpose"),
        ("closed-planes", "auto"),
        ("stretched-closed", "auto"),
        ("stretched-vx-2d2v", "halo"),
    ],
)
def test_ranks(vlasta, name, exchange):
    shared = run_case(vlasta, MIXED[name], {"runtime.exchange": exchange}, output="three", ranks=3)
    assert_runs_agree(shared, run_case(vlasta, MIXED[name]), 1e-11)


@pytest.mark.parametrize("splitting", ["strang", "strang-xvx"])
@pytest.mark.parametrize("name", ["half-flipped", "stretched-absorbing-2d2v"])
def test_a_resumed_run_has_the_same_bits(vlasta, name, splitting):
    settings = {"scheme.splitting": splitting, "output.checkpoint_every": 3}
    whole = run_case(vlasta, MIXED[name], settings, output="whole")
    run_case(vlasta, MIXED[name], settings | {"time.steps": 3})
    resumed = run_case(vlasta, MIXED[name], settings, "--resume")
    for file in result_files(whole):
        np.testing.assert_equal(
            read_arrays(resumed.folder / file), read_arrays(whole.folder / file)
        )


STRETCHED = {"grid.vx.mapping": "sinh(s)"}
MIRROR = {"walls.left": '{ particles = "reflecting" }'}
REFUSALS = {
    "grid.y.boundary: the field solve": {"grid.y.boundary": "wall"},
    "grid.y.mapping: the field solve": {"grid.y.mapping": "sinh(s)"},
    "grid.vx.boundary: unknown value": {"grid.vx.boundary": "wall"},
    "walls: there are none": {"grid.x.boundary": "periodic"},
    "grid.x.points: expected 16 or more": {"grid.x.points": 12},
    'grid.vx.mapping: scheme.interpolation = "lagrange5"': STRETCHED,
    "grid.x.mapping: the nodes must rise": {"grid.x.mapping": "sin(2*s)"},
    "grid.x.mapping: it has the same value": {"grid.x.mapping": 3},
    'grid.x.mapping: "log(s)" is not finite at s = 0': {"grid.x.mapping": "log(s)"},
    "grid.x.mapping: the cells on the two sides": {"grid.x.mapping": "s + 9*(s > 0.5)"},
    "grid.x.points: expected 3, the length": {"grid.x.nodes": [0, 1, 4]},
    "grid.x.max: expected 18": {"grid.x.nodes": list(range(19))},
    "grid.x.nodes: expected a list of rising": {"grid.x.nodes": []},
    'walls.left.particles: scheme.splitting = "order6"': {"scheme.splitting": "order6"},
    "walls.left.inflow: a reflecting wall": {"walls.left.particles": "reflecting"},
    "walls.left.particles: a reflecting wall turns": MIRROR | {"grid.vx.max": 5},
    "walls.left.particles: the fastest of electrons": MIRROR | {"time.dt": 0.7},
    "walls.left.inflow.ion: unknown key": {"walls.left.inflow.ion": 1},
    'walls.left.inflow.ions: "x" uses': {"walls.left.inflow.ions": "x"},
    "walls.right.potential": {"walls.right.potential": "float"},
    'walls.background_charge: "1/x" is not finite': {"walls.background_charge": "1/x"},
    "species.wall: with walls": {"species.wall": "{ charge = 1, mass = 1, distribution = 1 }"},
}


@pytest.mark.parametrize("message", REFUSALS)
def test_what_makes_no_sense_is_refused_by_name(vlasta, message):
    result = run_case(vlasta, MIXED["absorbing-2d2v"], REFUSALS[message], status=2)
    assert message in result.error()
    assert not result.folder.exists()
