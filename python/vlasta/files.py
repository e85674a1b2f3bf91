"""Opens a run's HDF5 files, and turns whatever is wrong with one into a message."""

import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from .errors import InputError

Reals = NDArray[np.float64]
Complexes = NDArray[np.complex128]


class BadResults(InputError):
    """The folder does not hold readable results."""


@contextmanager
def open_results(path: Path) -> Iterator[h5py.File]:
    if not path.is_file():
        raise BadResults(f"{path} is missing. Name the output folder of a `vlasta run`.")
    if path.stat().st_size == 0:
        raise BadResults(f"{path} is empty. Run the case again.")
    try:
        with h5py.File(path, "r", locking=False) as file:
            yield file
    except InputError:
        raise
    except PermissionError as error:
        raise BadResults(f"{path} cannot be read: check its permissions.") from error
    except (OSError, RuntimeError) as error:
        raise BadResults(f"{path} is truncated or damaged. HDF5 says: {error}") from error
    except (LookupError, ValueError) as error:
        raise BadResults(f"{path} is not as Vlasta writes it: {error}") from error


def species_groups(file: h5py.File) -> dict[str, h5py.Group]:
    return {name: item for name, item in file.items() if isinstance(item, h5py.Group)}


def step_files(folder: Path) -> list[Path]:
    return sorted(folder.glob("step_*.h5"), key=lambda path: (len(path.name), path.name))


def time_of(path: Path) -> float:
    with open_results(path) as file:
        return float(file.attrs["time"])


def axes_of(array: h5py.Dataset) -> dict[str, Reals]:
    return {PurePosixPath(dimension[0].name).name: dimension[0][:] for dimension in array.dims}


def text_of(attribute: str | bytes) -> str:
    return attribute if isinstance(attribute, str) else attribute.decode()


def config_of(folder: Path) -> dict[str, Any]:
    """Version 0.1 kept it in config.toml alone. Empty if that is then missing or damaged."""
    with open_results(folder / "diagnostics.h5") as file:
        if "config" in file.attrs:
            return tomllib.loads(text_of(file.attrs["config"]))
    try:
        return tomllib.loads((folder / "config.toml").read_text(encoding="utf-8-sig"))
    except (OSError, ValueError):
        return {}
