"""What a PCA of every tenth step adds to a drift-kinetic run, with features (theta, v).

Times are `seconds_per_step`, which includes writing pca.h5. The run is nonlinear from its start.
Use an idle machine. The exit status is 1 if a case adds more than 25%.
"""

import argparse
import sys
import tempfile
from pathlib import Path

from programs import ROOT, Programs

CONFIG = ROOT / "configs/itg_pca.toml"
AXES = ("r", "theta", "z", "v")
MOST_ADDED = 0.25


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("grids", nargs="*", default=["64x64x16x64"], help="r, theta, z and v")
    parser.add_argument("--components", type=int, nargs="+", default=[72])
    parser.add_argument("--steps", type=int, default=300)
    parser.add_argument("--repeats", type=int, default=2, help="the best one counts")
    parser.add_argument("--gpus", type=int, default=0)
    parser.add_argument("--ranks", type=int, default=1)
    parser.add_argument("--binaries", type=Path, default=ROOT / "build/bin")
    asked = parser.parse_args()
    most = 0.0
    with tempfile.TemporaryDirectory() as folder:
        programs = Programs(asked.binaries, Path(folder))

        def seconds(grid: str, components: int) -> float:
            settings: dict[str, object] = {
                f"grid.{axis}.points": points
                for axis, points in zip(AXES, grid.split("x"), strict=True)
            }
            settings |= {
                "constants.epsilon": 0.03,
                "time.steps": asked.steps,
                "output.moments_every": 0,
                "runtime.gpus": asked.gpus,
                "pca.every": 10 if components else 0,
                "pca.components": components or 1,
            }
            return min(
                programs.run(settings, config=CONFIG, ranks=asked.ranks).seconds
                for _ in range(asked.repeats)
            )

        print(f"{'grid':>16} components  ms a step  with PCA  added")
        for grid in asked.grids:
            plain = seconds(grid, 0)
            for components in asked.components:
                sampled = seconds(grid, components)
                most = max(most, added := sampled / plain - 1)
                print(
                    f"{grid:>16} {components:10} {1e3 * plain:10.3f} {1e3 * sampled:9.3f} {added:6.1%}",
                    flush=True,
                )
    return int(most > MOST_ADDED)


if __name__ == "__main__":
    sys.exit(main())
