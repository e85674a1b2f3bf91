"""Times what collisions add to a step, which should be no more than the step. Use an idle machine.

The exit status is 1 if they add more.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from programs import HEADLINE, ROOT, Programs, grid

SHAPES = ["1024x1024", "4000x3000", "8192x8192", "97x83x61x71", "128x128x128x128"]
CONFIGS = {2: ROOT / "configs/landau_k05.toml", 4: HEADLINE, 6: ROOT / "configs/landau_3d3v.toml"}
DEVICES = {"cpu": {"runtime.gpus": 0}, "gpu": {"runtime.gpus": 1, "runtime.cpus": 0}}


def collisions(operator: str) -> dict[str, object]:
    return {"species.electrons.collisions": f'{{operator = "{operator}", frequency = 0.1}}'}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("device", choices=DEVICES)
    parser.add_argument("shapes", nargs="*", default=SHAPES, help="space axes first")
    parser.add_argument("--steps", type=int, default=40)
    parser.add_argument("--interpolation", default="spline3")
    parser.add_argument("--binaries", type=Path, default=ROOT / "build/bin")
    options = parser.parse_args()
    worst = 0.0
    with tempfile.TemporaryDirectory() as output:
        programs = Programs(options.binaries, Path(output))
        for shape in options.shapes:
            points = [int(count) for count in shape.split("x")]
            settings = grid(*points) | DEVICES[options.device]
            settings |= {"time.steps": options.steps, "scheme.interpolation": options.interpolation}
            step, bgk, dougherty = (
                programs.run(settings | more, config=CONFIGS[len(points)]).seconds
                for more in ({}, collisions("bgk"), collisions("dougherty"))
            )
            worst = max(worst, bgk / step - 1, dougherty / step - 1)
            print(
                f"{options.device} {shape:<16} step {1e3 * step:8.3f} ms; "
                f"bgk adds {bgk / step - 1:.2f}, dougherty {dougherty / step - 1:.2f}",
                flush=True,
            )
    return int(worst > 1)


if __name__ == "__main__":
    sys.exit(main())
