"""The command: read a run's folder, draw every picture, write them."""

import json
import multiprocessing
import os
import sys
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any

from . import flux_tube, pca, polar, processes, slab, vlasov_poisson, walls
from .diagnostics import has_quantity, read_diagnostics
from .files import BadResults
from .mode_fit import ModeFit, Outline, fit_run
from .picture import Picture, use_style

SUBJECTS = (
    polar.draw,
    vlasov_poisson.draw,
    processes.draw,
    walls.draw,
    slab.draw,
    flux_tube.draw,
    pca.draw,
)
"""Each yields pictures and lines to print, or nothing for a run that is not its own."""


_inherited: list[Picture] = []


def _png_of(index: int) -> bytes:
    return _inherited[index].png()


def rendered(pictures: list[Picture]) -> list[bytes]:
    """Laying figures out takes most of the time, so forked processes share them."""
    _inherited[:] = pictures
    workers = min(len(os.sched_getaffinity(0)), len(pictures))
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(_png_of, range(len(pictures))))


def main(folder: Path, outline: dict[str, Any] | None) -> int:
    use_style()
    try:
        # All are drawn before any is written, so that bad results leave nothing behind.
        if not has_quantity(folder, "field_energy"):
            raise BadResults(f"{folder / 'diagnostics.h5'} is not as Vlasta writes it.")
        case = Outline(**outline) if outline else None
        fit = flux_tube.read_rates(folder) or fit_run(read_diagnostics(folder), case)
        shown = fit if isinstance(fit, ModeFit) else None
        drawn = [item for draw in SUBJECTS for item in draw(folder, shown)]
        pictures = [item for item in drawn if isinstance(item, Picture)]
        if not pictures:
            raise BadResults(f"{folder / 'diagnostics.h5'} is not as Vlasta writes it.")
    except BadResults as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    images = rendered(pictures)
    plots = folder / "plots"
    try:
        plots.mkdir(exist_ok=True)
        for picture, png in zip(pictures, images, strict=True):
            (plots / picture.file_name).write_bytes(png)
        (plots / "fit.json").write_text(json.dumps(fit.record(), indent=2) + "\n")
    except OSError as error:
        print(f"error: cannot write into {plots}: {error.strerror}", file=sys.stderr)
        return 1
    print(fit)
    print(plots / "fit.json")
    for item in drawn:
        print(plots / item.file_name if isinstance(item, Picture) else item)
    return 0
