"""Pictures of the potential, the moments and phase space on a Cartesian grid."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from ..files import open_results, text_of
from .films import MOST_FRAMES, Film, Frames, draw_plane, with_cuts
from .frames import read_frame, species_arrays, spread
from .picture import Picture, file_stem, panels, plain, symbol
from .view import View

MOST_HISTORY_FRAMES = 400
SPACE_PLANE = ("x", "y")


def read_arrays(labels: Mapping[str, str], along: Collection[str], path: Path) -> Frames:
    return {label: read_frame(path, name, along) for name, label in labels.items()}


def read_distribution(name: str, along: Collection[str], path: Path) -> Frames:
    """Also f less its mean across space, without which a small wave is invisible."""
    frame = read_frame(path, name, along)
    across = list(frame.axes)[-1]
    if across.startswith("v"):
        return {"$f$": frame}
    ripple = replace(frame, values=frame.values - frame.values.mean(axis=-1, keepdims=True))
    return {"$f$": frame, rf"$f - \langle f \rangle_{{{symbol(across).strip('$')}}}$": ripple}


def slice_title(path: Path, species: str, name: str) -> str:
    with open_results(path) as file:
        return f"{plain(species)}: {text_of(file[species][name].attrs['long_name'])}"


def potential_history(files: list[Path]) -> Figure:
    lines = [read_frame(path, "phi", ["x"]) for path in spread(files, MOST_HISTORY_FRAMES)]
    figure, (axes,) = panels(1, 1, (7, 3.4))
    nodes = {"x": lines[0].axes["x"], "time": np.array([line.time for line in lines])}
    draw_plane(axes, np.array([line.values for line in lines]).T, nodes, symbol("phi"))
    axes.set_title(with_cuts("Potential", lines[0]))
    return figure


def fields(files: list[Path]) -> Iterator[Picture | Film]:
    with open_results(files[0]) as file:
        names = [kind + axis for kind in "ebj" for axis in "xyz" if kind + axis in file]
        if "phi" not in file:
            return
    yield Film(
        "potential", "Potential", files, partial(read_arrays, {"phi": symbol("phi")}, SPACE_PLANE)
    )
    if len(files) > 2 * MOST_FRAMES:
        yield Picture("potential_history", partial(potential_history, files))
    if "bz" in names:
        labels = {name: symbol(name) for name in names}
        yield Film("fields", "Fields", files, partial(read_arrays, labels, SPACE_PLANE))


def moments(files: list[Path]) -> Iterator[Film]:
    by_species: dict[str, dict[str, str]] = {}
    for species, name in species_arrays(files[0]):
        by_species.setdefault(species, {})[f"{species}/{name}"] = name.replace("_", " ")
    for species, labels in by_species.items():
        read = partial(read_arrays, labels, SPACE_PLANE)
        yield Film(file_stem("moments", species), f"Moments of {plain(species)}", files, read)


def phase_space(files: list[Path]) -> Iterator[Film]:
    for (species, name), axes in species_arrays(files[0]).items():
        planes = [(axis, f"v{axis}") for axis in sorted(axes) if f"v{axis}" in axes]
        if name == "f" and any(axis.startswith("v") and axis[1:] not in axes for axis in axes):
            planes += [("vy", "vz")] if "vz" in axes else [("vx", "vy")] if "vy" in axes else []
        for plane in planes:
            read = partial(read_distribution, f"{species}/{name}", plane)
            yield Film(
                file_stem("phase_space", species, "_".join(plane)), plain(species), files, read
            )


def slices(files: list[Path]) -> Iterator[Film]:
    for (species, name), axes in species_arrays(files[0]).items():
        stem = file_stem("slice", species, name.removeprefix("f_"))
        read = partial(read_distribution, f"{species}/{name}", axes)
        yield Film(stem, slice_title(files[0], species, name), files, read)


def pictures(view: View) -> Iterator[Picture | Film | str]:
    for draw, files in (
        (fields, view.field_files),
        (moments, view.moments),
        (phase_space, view.snapshots),
        (slices, view.slices),
    ):
        if files:
            yield from draw(files)
    if not view.moments:
        yield "To draw fields and moments, run with output.moments_every."
    if not view.snapshots and not view.slices:
        yield "To draw phase space, run with output.slices_every or output.snapshot_every."
