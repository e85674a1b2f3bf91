"""Gives arrays their xarray form, whether they come from files or from a running simulation."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import xarray as xr

from .files import Reals
from .units import Units


@dataclass(frozen=True)
class Array:
    path: str
    """Such as "phi" or "electrons/f"."""
    description: str
    axes: dict[str, Reals]
    """The nodes of each, slowest first."""
    values: Any


def dataset(arrays: list[Array], units: Units) -> xr.Dataset:
    """Where species have different nodes on an axis, it is named after each, as in `vx_ions`."""
    first = {axis: nodes for array in arrays for axis, nodes in array.axes.items()}
    differing = {
        axis
        for array in arrays
        for axis, nodes in array.axes.items()
        if not np.array_equal(nodes, first[axis])
    }
    variables, coordinates = {}, {}
    for array in arrays:
        species = array.path.rpartition("/")[0]
        names = [f"{it}_{species}" if it in differing and species else it for it in array.axes]
        for name, (axis, nodes) in zip(names, array.axes.items(), strict=True):
            coordinates[name] = (name, nodes, {"units": units.of(axis)})
        attributes = {"long_name": array.description, "units": units.of(array.path)}
        variables[array.path] = xr.Variable(names, array.values, attributes)
    return xr.Dataset(variables, coordinates)
