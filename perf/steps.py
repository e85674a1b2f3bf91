"""Times Vlasta against its targets. Use an idle machine.

Every time is `seconds_per_step`, with default settings unless a row says otherwise. The exit status
is 1 if a target is missed.
"""

import argparse
import sys
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import electromagnetic
import flux_tube
import landau
import outputs
import package
import parts
import polar
import scaling
import scheduling
import slab
import survey
from bench import DEVICES, Bench
from programs import ROOT

ON_EACH_DEVICE = [
    *(survey.shapes, survey.features, survey.models, survey.growth, survey.commands),
    *(parts.float32, parts.walls, parts.limiter, parts.collisions, parts.sources, parts.advection),
    *(polar.polar_kernels, polar.polar_steps, polar.pca, slab.bracket, slab.slab_steps),
    *(polar.torus, polar.mapped_disc, electromagnetic.fields),
    *(outputs.outputs, flux_tube.tube_turbulence, flux_tube.tube_modes, flux_tube.tube_boxes),
]
OTHERS = [
    *(landau.cpu, landau.cpu_overheads, landau.cpu_policies),
    *(scaling.ranks, scaling.gpu_ranks, scaling.two_hosts),
    *(landau.gpu, landau.gpu_splines, landau.gpu_overheads, landau.mixed_policies, landau.devices),
    *(scheduling.shortcuts, scheduling.placement, slab.pipeline, polar.mapped_solve, survey.survey),
    *(package.python, package.scan_and_plot),
]
GROUPS: dict[str, Callable[[Bench], None]] = {it.__name__: it for it in OTHERS} | {
    f"{device}_{it.__name__}": partial(it, device=device)
    for device in DEVICES
    for it in ON_EACH_DEVICE
}


def main() -> bool:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("groups", nargs="+", choices=GROUPS, metavar="GROUP", help="%(choices)s")
    parser.add_argument("--bin", type=Path, default=ROOT / "build/bin", help="the programs")
    parser.add_argument("--repeats", type=int, default=3, help="runs to take the best of")
    parser.add_argument("--seed", type=int, default=0, help="of the random grids")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        bench = Bench(arguments.bin, Path(folder) / "run", arguments.repeats, arguments.seed)
        for group in arguments.groups:
            GROUPS[group](bench)
    return bench.all_met


if __name__ == "__main__":
    sys.exit(0 if main() else 1)
