"""What a run takes, against what `vlasta check` foretold and what it was given."""

import os
import re
from dataclasses import replace

import pytest
from cases import rough_case, tiles
from program import set_options

UNITS = {"B": 1, "KiB": 2**10, "MiB": 2**20}


def predicted(vlasta, case, settings, ranks):
    """Tasks and sent bytes, for a step of the busiest rank."""
    config = case.write(vlasta.cwd / "case.toml")
    report = vlasta("check", config, "--ranks", ranks, *set_options(settings)).stdout
    traffic = re.search(r"network traffic +([\d.]+) (\w+)", report)
    sent_bytes = float(traffic[1]) * UNITS[traffic[2]] if ranks > 1 else 0
    return int(re.search(r"# tasks +(\d+)", report)[1]), sent_bytes


def measured(vlasta, case, settings, ranks):
    """The same for the mean rank. Taking a shorter run from a longer one leaves out the start."""

    def totals(steps):
        quiet = settings | {"output.snapshot_every": 0}
        summary = replace(case, steps=steps).run(vlasta, str(steps), quiet, ranks=ranks).summary()
        tasks = sum(counts["cpu"] for counts in summary["tasks"].values())
        return tasks, summary["sent_bytes_per_step"] * steps

    return [(long - short) / 8 / ranks for short, long in zip(totals(4), totals(12), strict=True)]


@pytest.mark.parametrize("fuse", [True, False])
@pytest.mark.parametrize(
    "case",
    [
        rough_case([12, 10], [9, 12], "spline3", species=2),
        rough_case([4, 5, 6], [5, 4, 6], "lagrange5", edges="periodic", splitting="strang-xvx"),
    ],
    ids=["2d2v", "3d3v"],
)
def test_check_counts_the_tasks_of_one_rank(vlasta, case, fuse):
    settings = tiles(3, 4, fuse)
    assert measured(vlasta, case, settings, 1) == list(predicted(vlasta, case, settings, 1))


@pytest.mark.parametrize(
    ("exchange", "interpolation"),
    [("halo", "lagrange5"), ("halo", "spline3"), ("transpose", "spline3")],
)
def test_check_foretells_the_tasks_and_traffic_of_even_ranks(vlasta, exchange, interpolation):
    case = rough_case([16, 12], [16, 48], interpolation, edges="periodic", kick=0.002)
    settings = tiles(6, 6) | {"runtime.exchange": exchange, "runtime.cpus": 1}
    tasks, sent_bytes = predicted(vlasta, case, settings, 3)
    expected = [pytest.approx(tasks, rel=0.1), pytest.approx(sent_bytes, rel=0.05)]
    assert measured(vlasta, case, settings, 3) == expected


def test_default_workers_follow_the_affinity_mask(vlasta):
    case, cores = rough_case([8], [8]), sorted(os.sched_getaffinity(0))

    def workers(output, wrapper):
        return case.run(vlasta, output, wrapper=wrapper).summary()["cpu_workers"]

    unbound = workers("unbound", [])
    assert 1 <= unbound <= len(cores)
    for output, given in {"last": cores[-1:], "first_two": cores[:2]}.items():
        taskset = ["taskset", "-c", ",".join(map(str, given))]
        assert workers(output, taskset) == min(len(given), unbound)
