"""Lines and planes, cut from the arrays that a run writes at some of its steps."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from ..files import Reals, axes_of, open_results, species_groups

MOST_CELLS = 600
"""Along each axis of a plane. A panel has fewer pixels, and each cell takes its time to draw."""


@dataclass(frozen=True)
class Frame:
    time: float
    description: str
    values: Reals
    axes: dict[str, Reals]
    """The nodes of each axis of `values`, slowest first."""
    cut_at: dict[str, float]
    mesh: tuple[Reals, Reals] | None = None
    """x and y at each node, on a mapped disc."""


def spread(files: list[Path], most: int) -> list[Path]:
    """The first, the last, and others evenly between them."""
    return [files[round(i)] for i in np.linspace(0, len(files) - 1, min(most, len(files)))]


def species_arrays(path: Path) -> dict[tuple[str, str], list[str]]:
    """The names of the axes of each (species, array) in the file."""
    with open_results(path) as file:
        return {
            (species, name): list(axes_of(array))
            for species, group in species_groups(file).items()
            for name, array in group.items()
            if not h5py.h5ds.is_scale(array.id)
        }


def read_frame(path: Path, name: str, along: Collection[str]) -> Frame:
    """Reads only the cut that lies nearest to zero on the other axes: f may not fit in memory."""
    with open_results(path) as file:
        axes = axes_of(file[name])
        cuts = {axis: int(np.abs(axes[axis]).argmin()) for axis in axes if axis not in along}
        steps = {
            it: -(-len(axes[it]) // MOST_CELLS) if len(axes) - len(cuts) > 1 else 1 for it in axes
        }
        kept = {axis: slice(None, None, steps[axis]) for axis in axes if axis in along}
        part = tuple(kept[axis] if axis in kept else cuts[axis] for axis in axes)
        is_mapped = "x" in file and file["x"].ndim == 2
        return Frame(
            mesh=(file["x"][part], file["y"][part]) if is_mapped else None,
            time=float(file.attrs["time"]),
            description=file[name].attrs["long_name"].decode(),
            values=file[name][part],
            axes={axis: axes[axis][nodes] for axis, nodes in kept.items()},
            cut_at={axis: float(axes[axis][cuts[axis]]) for axis in reversed(cuts)},
        )
