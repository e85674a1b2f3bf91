"""A run's HDF5 files as arrays that are read only where they are used."""

from pathlib import Path
from typing import Any

import h5py
import numpy as np
import xarray as xr
from numpy.typing import NDArray
from xarray.backends import BackendArray
from xarray.core import indexing

from .datasets import Array, dataset
from .files import axes_of, open_results, text_of, time_of
from .units import Units

Key = tuple[int | slice, ...]


def runs_backwards(part: object) -> bool:
    return isinstance(part, slice) and (part.step or 1) < 0


class StoredArray(BackendArray):
    """One dataset of a file. Of a list of files, it has a first axis that runs over them."""

    def __init__(self, files: Path | list[Path], array: h5py.Dataset) -> None:
        self.files, self.name, self.dtype = files, array.name, array.dtype
        self.own_shape = array.shape
        self.shape = (len(files), *array.shape) if isinstance(files, list) else array.shape

    def __getitem__(self, key: Any) -> Any:
        # xarray before 2023.3 reads the wrong values for a slice that runs backwards.
        if not isinstance(key, indexing.VectorizedIndexer):
            parts = zip(key.tuple, self.shape, strict=True)
            key = indexing.OuterIndexer(
                tuple(np.arange(size)[it] if runs_backwards(it) else it for it, size in parts)
            )
        return indexing.explicit_indexing_adapter(
            key, self.shape, indexing.IndexingSupport.BASIC, self.read
        )

    def read(self, key: Key) -> NDArray[Any]:
        if isinstance(self.files, Path):
            return self.read_from(self.files, key)
        if not isinstance(key[0], slice):
            return self.read_from(self.files[key[0]], key[1:])
        files = self.files[key[0]]
        values = np.empty((len(files), *self.blank(key[1:]).shape), self.dtype)
        for index, path in enumerate(files):
            values[index] = self.read_from(path, key[1:])
        return values

    def blank(self, key: Key) -> NDArray[Any]:
        return np.asarray(np.broadcast_to(np.nan, self.own_shape)[key])

    def read_from(self, path: Path, key: Key) -> NDArray[Any]:
        # The diagnostics of a run that goes on have grown since they were opened.
        bounded = tuple(
            slice(*part.indices(size)) if isinstance(part, slice) else part
            for part, size in zip(key, self.own_shape, strict=True)
        )
        with open_results(path) as file:
            # A resumed run may write more than it began with.
            return np.asarray(file[self.name][bounded]) if self.name in file else self.blank(key)


def open_dataset(files: Path | list[Path], units: Units) -> xr.Dataset:
    """Several files are the steps of one series, and the last says what they hold."""
    if not files:
        return xr.Dataset()
    times = {"time": np.array([time_of(it) for it in files])} if isinstance(files, list) else {}
    arrays = []

    def add(path: str, item: h5py.HLObject) -> None:
        if isinstance(item, h5py.Dataset) and not h5py.h5ds.is_scale(item.id):
            values = indexing.LazilyIndexedArray(StoredArray(files, item))
            description = text_of(item.attrs.get("long_name", path))
            arrays.append(Array(path, description, times | axes_of(item), values))

    with open_results(files[-1] if isinstance(files, list) else files) as file:
        file.visititems(add)
        return dataset(arrays, units)
