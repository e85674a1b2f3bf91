"""The program against the plain NumPy solver, in f, phi and every diagnostic."""

import pytest
from agreement import assert_close
from cases import INTERPOLATIONS, SHAPES, random_case, rough_case, tiles
from reference_solver import Reference


def check(vlasta, case, settings):
    result = case.run(vlasta, "out", settings)
    diagnostics = result.diagnostics()
    reference = Reference(case, diagnostics.get("mode_numbers", []))
    assert_close(result.snapshot(case.steps), reference.last_snapshot, case)
    assert_close(diagnostics, reference.diagnostics(), case)
    return result


@pytest.mark.parametrize("seed", range(63))
def test_random_case(vlasta, seed):
    check(vlasta, *random_case(seed))


@pytest.mark.parametrize("interpolation", INTERPOLATIONS)
def test_twenty_steps_on_lines_longer_than_any_vector(vlasta, interpolation):
    check(vlasta, rough_case([203], [331], interpolation, kick=0.01, drift=0.03, steps=20), {})


@pytest.mark.parametrize("shape", ["2d2v", "3d3v"])
@pytest.mark.parametrize("fuse", [True, False])
def test_more_blocks_than_the_slowest_axes_have_nodes(vlasta, shape, fuse):
    space, velocity = SHAPES[shape]
    case = rough_case(space, velocity, "spline5", kick=0.5, steps=2)
    summary = check(vlasta, case, tiles(3 * space[-1], 2 * velocity[-1], fuse)).summary()
    assert summary["space_blocks"] > space[-1]
    assert summary["velocity_blocks"] > velocity[-1]


@pytest.mark.parametrize("space", [[1], [1, 9], [9, 1], [4, 1, 3], [1, 1, 1]], ids=str)
def test_space_axes_of_one_point(vlasta, space):
    check(vlasta, rough_case(space, [7] * len(space), steps=2), tiles(4, 4))


def test_negative_and_nyquist_modes(vlasta):
    modes = [[4, 3], [-4, 1], [-1, 2], [0, -3], [0, 0], [3, -2]]
    result = check(vlasta, rough_case([8, 6], [7, 9]), {"output.modes": modes})
    assert result.diagnostics()["mode_numbers"].tolist() == modes
