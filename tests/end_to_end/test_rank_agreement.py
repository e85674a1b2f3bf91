"""Several ranks against one, in f, diagnostics, moments and slices."""

import itertools
import math

import numpy as np
import pytest
from agreement import assert_runs_agree
from cases import SHAPES, rough_case, tiles

EXCHANGES = ["halo", "transpose"]


def compare(vlasta, case, ranks, exchange, settings):
    settings = {"output.snapshot_every": 1, "output.slices_every": 2, **settings}
    alone = case.run(vlasta, "alone", settings)
    shared = case.run(vlasta, "shared", settings | {"runtime.exchange": exchange}, ranks=ranks)
    assert shared.summary()["ranks"] == ranks
    assert_runs_agree(shared, alone)
    return shared


def slabs_crossed(case, result, ranks):
    """By the longest whole kick along the slowest velocity axis, which the ranks share out."""
    species, space_axis = case.species[0], case.space[-1]
    slowest = species.axes[-1]
    waves = 2 * np.pi * np.fft.fftfreq(space_axis.points, space_axis.spacing)
    phi = np.array([result.snapshot(step)["phi"].T for step in range(1, case.steps + 1)])
    field = np.fft.ifft(-1j * waves * np.fft.fft(phi)).real
    cells = np.abs(species.charge / species.mass * field * case.dt).max() / slowest.spacing
    return cells / math.ceil(slowest.points / ranks)


def wide_kick_cases():
    """Each interpolation meets every rank count, shape and edge, and both are fused and not."""
    schemes, rank_counts = ["lagrange5", "spline3", "spline5"], [2, 3, 5]
    for scheme, count, edge in itertools.product(range(3), range(3), range(2)):
        shape = list(SHAPES)[(scheme + count + edge) % 3]
        fuse = (scheme + 2 * count + edge) % 3 > 0
        yield rank_counts[count], schemes[scheme], ["open", "periodic"][edge], shape, fuse


@pytest.mark.parametrize("exchange", EXCHANGES)
@pytest.mark.parametrize(("ranks", "interpolation", "edges", "shape", "fuse"), wide_kick_cases())
def test_kicks_across_several_slabs(vlasta, ranks, interpolation, edges, shape, fuse, exchange):
    case = rough_case(*SHAPES[shape], interpolation, edges=edges, kick=2, drift=0.02, steps=2)
    result = compare(vlasta, case, ranks, exchange, {"granularity.fuse": fuse})
    assert result.summary()["exchange"] == exchange
    assert slabs_crossed(case, result, ranks) > min(2, ranks - 1)


@pytest.mark.parametrize(
    ("ranks", "exchange", "interpolation", "splitting"),
    [
        (2, "halo", "spline5", "strang"),
        (3, "halo", "spline3", "strang-xvx"),
        (3, "halo", "lagrange9", "strang"),
        (3, "transpose", "hermite5", "strang-xvx"),
    ],
)
def test_twenty_steps_of_two_species_in_wide_slabs(
    vlasta, ranks, exchange, interpolation, splitting
):
    case = rough_case(
        [7, 9], [5, 211], interpolation, splitting=splitting, species=2, kick=0.02, steps=20
    )
    output = {f"output.{kind}_every": 10 for kind in ("snapshot", "moments", "slices")}
    compare(vlasta, case, ranks, exchange, output | tiles(4, 7))


@pytest.mark.parametrize("exchange", EXCHANGES)
@pytest.mark.parametrize(
    ("space", "velocity"), [([3], [2]), ([4, 2], [7, 3]), ([1, 1], [2, 2])], ids=str
)
def test_more_ranks_than_slabs_or_tiles(vlasta, space, velocity, exchange):
    case = rough_case(space, velocity, kick=0.5, species=2, steps=2)
    compare(vlasta, case, 5, exchange, tiles(1, 1))


@pytest.mark.parametrize("interpolation", ["lagrange5", "spline3"])
def test_kicks_that_outgrow_the_halo(vlasta, interpolation):
    settings = {
        "constants.amplitude": 1e-3,
        "scheme.interpolation": interpolation,
        "time.dt": 1,
        "time.steps": 30,
        "grid.vx.points": 600,
        "granularity.velocity_blocks": 12,
        "runtime.exchange": "halo",
        "runtime.gpus": 0,
        "output.snapshot_every": 30,
    }
    alone = vlasta.run("two_stream.toml", settings, output="alone")
    assert_runs_agree(vlasta.run("two_stream.toml", settings, ranks=3), alone)
    box, cell = 2 * np.pi / 0.2, 20 / 600
    typical_kicks = np.sqrt(2 * alone.diagnostics()["field_energy"] / box) / cell
    assert typical_kicks[1] < 0.2
    assert typical_kicks[-1] > 4


@pytest.mark.parametrize("exchange", ["halo", "transpose"])
def test_large_tiles_that_workers_fetch_from_their_neighbours(vlasta, exchange):
    case = rough_case([48, 32], [24, 21], "spline3", steps=3, kick=0.05)
    settings = tiles(1, 3) | {"runtime.exchange": exchange}
    together = case.run(vlasta, "together", settings, "--trace", ranks=3)
    assert_runs_agree(together, case.run(vlasta, "alone"))
    assert "ranks" in vlasta("trace", together.folder).stdout


@pytest.mark.parametrize(
    ("interpolation", "kick", "rank_grid"),
    [("spline3", 0.6, "{vy = 4}"), ("lagrange5", 0.05, "{vx = 2, vy = 2}")],
)
def test_large_halos_have_the_same_bits_in_shared_pages(vlasta, interpolation, kick, rank_grid):
    case = rough_case([64, 48], [24, 21], interpolation, edges="periodic", steps=5, kick=kick)
    settings = tiles(1, 4) | {"runtime.rank_grid": rank_grid, "output.snapshot_every": 2}
    shared, copied = (
        case.run(vlasta, name, settings, ranks=4, wrapper=["env", f"VLASTA_WITHOUT={without}"])
        for name, without in (("shared", ""), ("copied", "shared_pages"))
    )
    assert_runs_agree(shared, copied, 0)
