"""Runs Vlasta under hard conditions. Name some of the checks to run only those."""

import itertools
import os
import random
import subprocess
import tempfile
from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from flux_tube_case import ROUGH, ROUGH_LINEAR, TURBULENCE
from program import Job, Program
from slab_case import ANY_GRID

SMALL_CASES: dict[str, dict[str, object]] = {
    "landau_k05.toml": {"grid.x.points": 16, "grid.vx.points": 32},
    "diocotron.toml": {"grid.r.points": 12, "grid.theta.points": 16, "time.dt": 0.0002},
    "slab_itg.toml": ANY_GRID | {"grid.v.points": 12, "grid.mu.points": 3, "time.dt": 0.0001},
}


KILLED_CASES: dict[str, tuple[str, dict[str, object]]] = {
    "Maxwell": ("whistler_unstable.toml", {"time.steps": 60}),
    "Bernstein": ("bernstein.toml", {"time.dt": 2, "time.steps": 100}),
    "Boltzmann": ("ion_sheath.toml", {"walls.right.potential": "-4 + sin(t/9)", "time.steps": 600}),
    "presheath": ("magnetic_presheath.toml", {"time.steps": 40}),
    "mapped disc": ("disc_shafranov.toml", {"time.steps": 200}),
    "torus": ("torus_zonal_flow.toml", {"time.steps": 120}),
    "linear flux tube": (TURBULENCE, ROUGH_LINEAR | {"time.steps": 300}),
    "flux tube": (TURBULENCE, ROUGH | {"time.steps": 200}),
}


def peak_bytes(job: Job) -> int:
    _, status, usage = os.wait4(job.process.pid, 0)
    assert status == 0, job.wait(None)
    return 1024 * usage.ru_maxrss


def flat_memory(vlasta: Program) -> Iterator[Finding]:
    for config, settings in SMALL_CASES.items():
        quiet = settings | {"output.snapshot_every": 0, "output.moments_every": 0}
        short, long = (
            peak_bytes(vlasta.start(config, quiet | {"time.steps": steps}, "--overwrite"))
            for steps in (20_000, 400_000)
        )
        text = f"{config}: {short / 2**20:.1f} MiB at 20,000 steps, {long / 2**20:.1f} at 400,000"
        # The peak varies by a few MiB from run to run.
        yield text, long - short < 8 * 2**20


def policies_from_cold(vlasta: Program) -> Iterator[Finding]:
    settings = {"time.steps": 5, "granularity.space_blocks": 4, "granularity.velocity_blocks": 4}
    usual = vlasta.run("landau_2d2v.toml", settings, "--overwrite").diagnostics()["field_energy"]
    policies = vlasta.policies()
    worst = 0.0
    for policy in policies:
        with tempfile.TemporaryDirectory() as home:
            options = ("--overwrite", "--scheduler", policy)
            run = vlasta.run(
                "landau_2d2v.toml", settings, *options, wrapper=["env", f"HOME={home}"]
            )
        worst = max(worst, np.abs(run.diagnostics()["field_energy"] / usual - 1).max())
    yield f"{len(policies)} policies with an empty home agree to {worst:.0e}", worst < 1e-11


def huge_tiles(vlasta: Program) -> Iterator[Finding]:
    """As asked for, each of the four tiles would take 2.1 GiB. It needs 18 GiB."""
    settings = {f"grid.{axis}.points": 182 for axis in ("x", "y", "vx", "vy")}
    settings |= {"granularity.space_blocks": 2, "granularity.velocity_blocks": 2, "time.steps": 1}
    case = settings | {"runtime.gpus": 0, "scheme.interpolation": "lagrange3"}
    alone = vlasta.run("landau_2d2v.toml", case, "--overwrite").diagnostics()
    for exchange in ("transpose", "halo"):
        run = vlasta.run(
            "landau_2d2v.toml", case | {"runtime.exchange": exchange}, "--overwrite", ranks=2
        )
        gap = np.abs(run.diagnostics()["field_energy"] / alone["field_energy"] - 1).max()
        tiles = "{space_blocks} x {velocity_blocks}".format(**run.summary())
        yield f"{exchange}, in {tiles} tiles: {gap:.0e} from one rank", gap < 1e-11


def random_kills(vlasta: Program) -> Iterator[Finding]:
    """Each model is killed again and again at any moment, also within a checkpoint."""
    draw = random.Random(1)
    for name, (config, own) in KILLED_CASES.items():
        settings = own | {"output.checkpoint_every": 3, "output.snapshot_every": 10**6}
        whole = vlasta.run(config, settings, "--overwrite", output="whole")
        seconds = whole.summary()["seconds_per_step"] * whole.summary()["steps"]
        for kills in itertools.count():
            job = vlasta.start(config, settings, "--resume", output=name)
            try:
                job.process.wait(draw.uniform(0.1, 0.4 + seconds / 4 + 0.02 * kills))
                break
            except subprocess.TimeoutExpired:
                job.kill()
        resumed, last = job.wait(), whole.summary()["steps"]
        pairs = (
            (resumed.diagnostics(), whole.diagnostics()),
            (resumed.snapshot(last), whole.snapshot(last)),
        )
        is_same = all(
            np.array_equal(ours[it], theirs[it]) for ours, theirs in pairs for it in theirs
        )
        yield (
            f"{name}: killed {kills} times, {'the same' if is_same else 'other'} bits",
            is_same and kills > 0,
        )


if __name__ == "__main__":
    run_checks(random_kills, flat_memory, policies_from_cold, huge_tiles)
