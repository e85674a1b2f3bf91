"""The command: read a run's folder, draw every picture, write them."""

import sys
from pathlib import Path

from . import pca, polar, processes, slab, vlasov_poisson, walls
from .files import BadResults
from .picture import Picture, use_style

SUBJECTS = (
    polar.draw,
    vlasov_poisson.draw,
    processes.draw,
    walls.draw,
    slab.draw,
    pca.draw,
)
"""Each yields pictures and lines to print, or nothing for a run that is not its own."""


def main(folder: Path) -> int:
    use_style()
    try:
        # All are drawn before any is written, so that bad results leave nothing behind.
        drawn = [item for draw in SUBJECTS for item in draw(folder)]
        pictures = [item for item in drawn if isinstance(item, Picture)]
        if not pictures:
            raise BadResults(f"{folder / 'diagnostics.h5'} is not as Vlasta writes it.")
    except BadResults as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    plots = folder / "plots"
    try:
        plots.mkdir(exist_ok=True)
        for picture in pictures:
            (plots / picture.file_name).write_bytes(picture.png)
    except OSError as error:
        print(f"error: cannot write into {plots}: {error.strerror}", file=sys.stderr)
        return 1
    for item in drawn:
        print(plots / item.file_name if isinstance(item, Picture) else item)
    return 0
