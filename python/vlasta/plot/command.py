"""The command: read runs' folders, draw their pictures, write them."""

import io
import json
import multiprocessing
import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure
from PIL import Image

from ..diagnostics import has_quantity
from ..errors import InputError
from ..files import BadResults
from ..fit import fit_outlined
from . import cartesian, flux_tube, pca, polar, processes, slab, walls
from .films import Film
from .frames import spread
from .overlay import overlay
from .picture import Picture, add_units, use_style
from .scales import use_log_scales
from .view import View

SUBJECTS = (polar, cartesian, processes, walls, slab, flux_tube, pca)
"""The `draw` of each yields pictures and lines to print, or nothing for a run not its own."""
MOST_MOVIE_FRAMES = 200
FRAME_MILLISECONDS = 80

Drawing = Picture | Film
Job = Callable[[], bytes]


@dataclass(frozen=True)
class Options:
    only: list[str]
    times: list[float]
    format: str
    dpi: int
    log: bool
    movie: bool
    window: list[float]
    mode: list[float]

    def wants(self, drawing: Drawing) -> bool:
        return not self.only or drawing.name.startswith(tuple(self.only))

    def figure_of(self, drawing: Drawing) -> Figure:
        return drawing.picture(self.times) if isinstance(drawing, Film) else drawing.draw()

    def encoded(self, figure: Figure | None, view: View, format: str) -> bytes:
        if figure is None:
            return b""
        if self.log:
            use_log_scales(figure)
        add_units(figure, view.units)
        content = io.BytesIO()
        figure.savefig(content, format=format, dpi=self.dpi)
        return content.getvalue()


_inherited: list[Job] = []


def _do(index: int) -> bytes:
    return _inherited[index]()


def done_in_parallel(jobs: Sequence[Job]) -> list[bytes]:
    """Laying figures out takes most of the time, so forked processes share them."""
    _inherited[:] = jobs
    workers = max(min(len(os.sched_getaffinity(0)), len(jobs)), 1)
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        return list(pool.map(_do, range(len(jobs))))


def movie(film: Film, view: View, options: Options) -> bytes:
    files = spread(film.files, MOST_MOVIE_FRAMES)
    scales = film.whole_scales(files)

    def frame(path: Path) -> bytes:
        return options.encoded(film.still(film.read(path), scales), view, "png")

    pngs = done_in_parallel([partial(frame, path) for path in files])
    first, *rest = (Image.open(io.BytesIO(png)).convert("RGB").quantize() for png in pngs)
    content = io.BytesIO()
    first.save(
        content, "GIF", save_all=True, append_images=rest, duration=FRAME_MILLISECONDS, loop=0
    )
    return content.getvalue()


def view_of(folder: Path, outline: dict[str, Any] | None, options: Options) -> View:
    if not has_quantity(folder, "field_energy"):
        raise BadResults(f"{folder / 'diagnostics.h5'} is not as Vlasta writes it.")
    return View(folder, fit_outlined(folder, outline, options.window or None, options.mode or None))


def drawings_of(view: View, options: Options) -> tuple[dict[str, Drawing], list[str]]:
    """Those that are wanted, and the remarks that come with them."""
    items = [item for subject in SUBJECTS for item in subject.draw(view)]
    drawings = [it for it in items if not isinstance(it, str)]
    if not drawings:
        raise BadResults(f"{view.folder / 'diagnostics.h5'} is not as Vlasta writes it.")
    for start in options.only:
        if not any(it.name.startswith(start) for it in drawings):
            names = ", ".join(it.name for it in drawings)
            raise InputError(f"--only {start}: the pictures of {view.folder} are {names}")
    remarks = [it for it in items if isinstance(it, str) and not options.only]
    return {it.name: it for it in drawings if options.wants(it)}, remarks


def files_of_run(view: View, drawings: dict[str, Drawing], options: Options) -> dict[str, bytes]:
    films = [it for it in drawings.values() if isinstance(it, Film) and it.files[1:]]
    if options.movie and not films:
        raise InputError(
            "--movie needs fields or f at several times. Run with output.moments_every, "
            "output.slices_every or output.snapshot_every"
        )

    def encode(drawing: Drawing) -> bytes:
        return options.encoded(options.figure_of(drawing), view, options.format)

    contents = done_in_parallel([partial(encode, it) for it in drawings.values()])
    files = {"fit.json": json.dumps(view.fit.record(), indent=2).encode() + b"\n"}
    files |= {f"{name}.{options.format}": it for name, it in zip(drawings, contents, strict=True)}
    return files | {f"{it.name}.gif": movie(it, view, options) for it in films if options.movie}


def overlaid_files(views: list[View], options: Options) -> dict[str, bytes]:
    if options.movie:
        raise InputError("--movie takes one run")
    parent = os.path.commonpath([view.folder.absolute().parent for view in views])
    runs = {os.path.relpath(view.folder, parent): drawings_of(view, options)[0] for view in views}
    names = [
        name for name in next(iter(runs.values())) if sum(name in it for it in runs.values()) > 1
    ]
    if not names:
        raise InputError("these runs have no picture in common")

    def encode(name: str) -> bytes:
        figures = {
            run: options.figure_of(it[name]) if name in it else None for run, it in runs.items()
        }
        return options.encoded(overlay(figures), views[0], options.format)

    contents = done_in_parallel([partial(encode, name) for name in names])
    return {
        f"overlay-{name}.{options.format}": content
        for name, content in zip(names, contents, strict=True)
        if content
    }


def plot_runs(
    runs: list[tuple[Path, dict[str, Any] | None]], output: Path, options: Options
) -> int:
    """Each run comes with its case's outline. Returns the exit status, or raises InputError."""
    use_style()
    views = [view_of(folder, outline, options) for folder, outline in runs]
    # All are drawn before any is written, so that bad results leave nothing behind.
    if len(views) == 1:
        drawings, remarks = drawings_of(views[0], options)
        files, fits = files_of_run(views[0], drawings, options), [str(views[0].fit)]
    else:
        files, remarks = overlaid_files(views, options), []
        fits = [f"{view.folder}: {view.fit}" for view in views]
    try:
        output.mkdir(parents=True, exist_ok=True)
        for name, content in files.items():
            (output / name).write_bytes(content)
    except OSError as error:
        print(f"error: cannot write into {output}: {error.strerror}", file=sys.stderr)
        return 1
    print(*fits, *(output / name for name in files), *remarks, sep="\n")
    return 0
