"""A run across hosts leaves the files of one rank."""

import time

import pytest
from agreement import assert_runs_agree
from hosts import Hosts, HostsUnavailable
from program import IS_OPEN_MPI, Program, Result

pytestmark = pytest.mark.skipif(not IS_OPEN_MPI, reason="the hosts are set up for Open MPI")

CASE = "landau_2d2v.toml"
SETTINGS = {"time.steps": 6, "output.snapshot_every": 3, "runtime.gpus": 0}


def make_hosts(*arguments: float) -> Hosts:
    try:
        return Hosts(*arguments)
    except (HostsUnavailable, FileNotFoundError) as error:
        pytest.skip(f"cannot make network namespaces: {error}")


@pytest.fixture(scope="module")
def alone(module_vlasta: Program) -> Result:
    return module_vlasta.run(CASE, SETTINGS)


@pytest.mark.parametrize("exchange", ["halo", "transpose"])
def test_two_hosts_of_two_ranks(vlasta: Program, alone: Result, exchange: str) -> None:
    with make_hosts(2) as hosts:
        spread = vlasta.run(
            CASE, SETTINGS | {"runtime.exchange": exchange}, wrapper=hosts.mpirun(2)
        )
        crossed = hosts.sent_bytes(0) + hosts.sent_bytes(1)
    assert spread.summary()["ranks"] == 4
    assert_runs_agree(spread, alone, tolerance=1e-11)
    # MPI's own start takes some kilobytes.
    assert crossed > 2**20


def test_a_slow_link_only_takes_longer(vlasta: Program, alone: Result) -> None:
    bytes_per_second = 2e6
    with make_hosts(2, bytes_per_second) as hosts:
        start = time.monotonic()
        spread = vlasta.run(CASE, SETTINGS, wrapper=hosts.mpirun())
        assert hosts.sent_bytes(0) / (time.monotonic() - start) < bytes_per_second
    assert_runs_agree(spread, alone, tolerance=1e-11)
