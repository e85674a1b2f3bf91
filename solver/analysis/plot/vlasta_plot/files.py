"""Opens a run's HDF5 files, and turns whatever is wrong with one into a message."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

Reals = NDArray[np.float64]
Complexes = NDArray[np.complex128]


class BadResults(Exception):
    """The folder does not hold readable results: exit status 2."""


@contextmanager
def open_results(path: Path) -> Iterator[h5py.File]:
    if not path.is_file():
        raise BadResults(f"{path} is missing. Name the output folder of a `vlasta run`.")
    if path.stat().st_size == 0:
        raise BadResults(f"{path} is empty. Run the case again.")
    try:
        with h5py.File(path, "r", locking=False) as file:
            yield file
    except PermissionError as error:
        raise BadResults(f"{path} cannot be read: check its permissions.") from error
    except (OSError, RuntimeError) as error:
        raise BadResults(f"{path} is truncated or damaged. HDF5 says: {error}") from error
    except (LookupError, ValueError) as error:
        raise BadResults(f"{path} is not as Vlasta writes it: {error}") from error


def species_groups(file: h5py.File) -> dict[str, h5py.Group]:
    return {name: item for name, item in file.items() if isinstance(item, h5py.Group)}
