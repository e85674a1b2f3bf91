"""A case that its user steps."""

import math
import operator
import os
import sys
import tomllib
import weakref
from typing import Any, Self

import numpy as np
import xarray as xr
from numpy.typing import ArrayLike

from . import _core
from .cases import Case, Config, FilePath, Settings, earlier_results, ranks_of
from .datasets import Array, dataset
from .errors import InputError
from .files import Reals
from .units import Units


def shape_of(axes: dict[str, Reals]) -> tuple[int, ...]:
    return tuple(len(nodes) for nodes in axes.values())


class Simulation:
    """A case at step 0, to be stepped, looked at and changed.

    Looking never changes the result. With `comm`, every rank makes the same calls, and gets whole
    arrays.

    Args:
        config: A TOML file or a deck, or a dict with the same tables.
        set: Values for dotted keys, such as `{"time.dt": 0.05}`.
        output: A folder for the files that the config asks for. They are complete after `close`,
            which also comes by itself. By default nothing is written.
        overwrite: Replace the results that are in that folder.
        comm: An mpi4py communicator.

    Raises:
        InputError: The case or the folder is refused.
    """

    def __init__(
        self,
        config: Config,
        set: Settings | None = None,
        output: FilePath | None = None,
        *,
        overwrite: bool = False,
        comm: Any = None,
    ) -> None:
        self._stepper = _core.Stepper(
            Case.of(config, set).for_solver(),
            os.fsencode(output or ""),
            earlier_results(overwrite=overwrite),
            ranks_of(comm),
        )
        self._finalizer = weakref.finalize(self, self._stepper.close)
        self._units = Units(tomllib.loads(self._stepper.config()))
        self.species: list[str] = self._stepper.species()
        """The names that `f` takes."""
        self._f_axes: dict[int, dict[str, Reals]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Completes the files, and frees the memory and the workers."""
        self._finalizer()

    def step(self, count: int = 1, *, progress: bool = True) -> None:
        """Takes `count` steps of `time.dt`, past the config's end if you like.

        After Ctrl-C the simulation is at a whole step, and can go on.

        Raises:
            RunFailed: A check has failed, or the values are no longer finite.
        """
        if operator.index(count) < 0:
            raise InputError(f"cannot take {count} steps")
        self._stepper.step(count, sys.stderr if progress else None)

    @property
    def steps(self) -> int:
        """How many have been taken."""
        return self._stepper.steps()

    @property
    def time(self) -> float:
        return self.steps * self._stepper.dt()

    @property
    def diagnostics(self) -> xr.Dataset:
        """One row for each step so far, as in diagnostics.h5."""
        rows = self._stepper.rows()
        arrays, first = [], 1
        for path, description, own in self._stepper.quantities()[1:]:
            axes = {"time": rows[:, 0], **own}
            columns = rows[:, first : (first := first + math.prod(shape_of(own)))]
            arrays.append(Array(path, description, axes, columns.reshape(shape_of(axes))))
        labels = next((it.axes["mode"] for it in arrays if "mode" in it.axes), None)
        if labels is not None and (numbers := np.array(self._stepper.modes(), np.int32)).size:
            axes = {"mode": labels, "direction": np.arange(numbers.shape[1], dtype=float)}
            arrays.append(Array("mode_numbers", "the numbers of each mode", axes, numbers))
        return dataset(arrays, self._units)

    @property
    def moments(self) -> xr.Dataset:
        """The fields and each species' moments now, as in a file of `moments/`."""
        return self._now(self._stepper.moments())

    @property
    def fields(self) -> xr.Dataset:
        """The potential, and the model's other fields, now."""
        return self._now([it for it in self._stepper.moments() if "/" not in it[0]])

    def f(self, species: str | None = None) -> xr.DataArray:
        """A copy of the distribution function at this step. A lone species needs no name."""
        index = self._index_of(species)
        array = self._stepper.f(index)
        self._f_axes[index] = array[2]
        return self._now([array])[array[0]].rename(array[0].rpartition("/")[2])

    def set_f(self, species: str | None, f: xr.DataArray | ArrayLike) -> None:
        """Goes on with this f. The field is solved anew, and the balances restart here.

        A DataArray may have its axes in any order, and lack some. Its nodes must be the grid's.
        """
        index = self._index_of(species)
        if index not in self._f_axes:
            self.f(species)
        axes = self._f_axes[index]
        if isinstance(f, xr.DataArray):
            f = self._in_order(f, axes)
        values = np.asarray(f)
        if values.shape != shape_of(axes) or values.dtype.kind not in "fiu":
            raise InputError(
                f"f must be real, and of shape {shape_of(axes)} over ({', '.join(axes)}); "
                f"this is {values.dtype} of shape {values.shape}"
            )
        self._stepper.set_f(index, values)

    @staticmethod
    def _in_order(f: xr.DataArray, axes: dict[str, Reals]) -> ArrayLike:
        for name in map(str, f.dims):
            if name not in axes or f.sizes[name] != len(axes[name]):
                sizes = ", ".join(f"{axis}: {len(nodes)}" for axis, nodes in axes.items())
                raise InputError(
                    f"f has {f.sizes[name]} points along {name}; the grid is ({sizes})"
                )
            close = 1e-6 * np.abs(axes[name]).max()
            if name in f.coords and not np.allclose(f[name], axes[name], rtol=0, atol=close):
                raise InputError(f"the nodes of f along {name} are not those of the grid")
        return np.asarray(f.variable.set_dims(dict(zip(axes, shape_of(axes), strict=True))))

    def _index_of(self, species: str | None) -> int:
        if species is None and len(self.species) == 1:
            return 0
        if species not in self.species:
            raise InputError(f"name one of the species: {', '.join(self.species)}")
        return self.species.index(species)

    def _now(self, arrays: list[tuple[str, str, dict[str, Reals], Any]]) -> xr.Dataset:
        shaped = [
            Array(path, description, axes, values.reshape(shape_of(axes)))
            for path, description, axes, values in arrays
        ]
        time = Array("time", "time", {}, self.time)
        return dataset([*shaped, time], self._units).set_coords("time")
