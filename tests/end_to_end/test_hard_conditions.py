"""Runs on machines that give little. validation/stress.py has the long ones."""

import os

import pytest
from small_case import SMALL, assert_same_run

SETTINGS = {"time.steps": 3, "output.snapshot_every": 3}


@pytest.mark.parametrize("home", ["HOME=/proc", "HOME=/nowhere", "HOME=", "--unset=HOME"])
def test_a_home_that_cannot_be_written_is_no_obstacle(vlasta, home):
    result = vlasta.run(SMALL, SETTINGS, wrapper=["env", home])
    assert result.stderr == ""
    assert_same_run(result, vlasta.run(SMALL, SETTINGS, output="usual"))


def test_more_workers_than_cores(vlasta):
    one_core = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]
    result = vlasta.run(SMALL, SETTINGS | {"runtime.cpus": 8}, wrapper=one_core)
    assert_same_run(result, vlasta.run(SMALL, SETTINGS, output="usual"))
