"""The command: read a run's folder, draw every picture, write them."""

import sys
from collections.abc import Iterator
from pathlib import Path

from . import histories, maps
from .diagnostics import Diagnostics, read_diagnostics
from .files import BadResults
from .histories import ModeFit
from .picture import Picture, use_style


def draw(folder: Path, diagnostics: Diagnostics, fit: ModeFit | None) -> Iterator[Picture]:
    yield histories.energies(diagnostics, fit)
    yield histories.conservation(diagnostics)
    if diagnostics.modes:
        yield histories.modes(diagnostics, fit)
    yield from maps.pictures(folder)


def main(folder: Path) -> int:
    use_style()
    try:
        diagnostics = read_diagnostics(folder)
        fit = histories.fit_strongest_mode(diagnostics)
        # All are drawn before any is written, so that bad results leave nothing behind.
        pictures = list(draw(folder, diagnostics, fit))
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
    print(fit or "No rate is fitted: no mode follows one exponential for long enough.")
    print(*(plots / picture.file_name for picture in pictures), *maps.hints(folder), sep="\n")
    return 0
