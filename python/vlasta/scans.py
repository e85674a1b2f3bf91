"""Runs a case for every combination of some keys' values."""

import contextlib
import hashlib
import itertools
import os
import sys
import tempfile
import time
import tomllib
import warnings
from collections.abc import Callable, Iterable, Mapping
from dataclasses import asdict, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import quote

import h5py
import numpy as np
from numpy.typing import NDArray

from . import _core
from .cases import Case, Config, FilePath, Settings, toml_value
from .errors import InputError
from .scan_pool import answers_to

if TYPE_CHECKING:
    import xarray as xr

MOST_POINTS = 100_000
SMALL_CASE = 1 << 22
"""Grid points. Up to here a core does more on a case of its own than on a share of one."""
NUMBERS = {
    "rate": "growth rate",
    "frequency": "frequency",
    "ky": "ky of the fastest mode",
    "mean_heat_flux": "mean heat flux",
    "mean_heat_flux_error": "its standard error",
}
TEXTS = {
    "status": "finished, stopped, failed, or empty if it is still to run",
    "reason": "why there is no rate",
    "folder": "of the run, within that of the scan",
}


def coordinate(texts: list[str]) -> NDArray[Any]:
    """Numbers if all values are, and otherwise text."""

    def parsed(text: str) -> Any:
        try:
            return tomllib.loads(f"value = {text}")["value"]
        except tomllib.TOMLDecodeError:
            return text

    values = [parsed(text) for text in texts]
    if all(type(value) in (int, float) for value in values):
        return np.array(values)
    labels = [it if isinstance(it, str) else text for it, text in zip(values, texts, strict=True)]
    return np.array(labels, dtype=h5py.string_dtype())


class Scan:
    """`varied` has each key's values as `--set` takes them."""

    def __init__(self, case: Case, varied: dict[str, list[str]]) -> None:
        self.coordinates = {key: coordinate(texts) for key, texts in varied.items()}
        self.shape = tuple(len(texts) for texts in varied.values())
        if not varied or not 0 < np.prod(self.shape, dtype=float) <= MOST_POINTS:
            raise InputError(f"a scan needs from 1 to {MOST_POINTS} combinations of values")
        for key, values in self.coordinates.items():
            if len(set(values.tolist())) < len(values):
                raise InputError(f"{key} has a value twice")
            if key in NUMBERS | TEXTS or "/" in key:
                raise InputError(f"{key} is no key that a scan can vary")
        self.case = case
        self.settings = [
            [f"{key}={text}" for key, text in zip(varied, texts, strict=True)]
            for texts in itertools.product(*varied.values())
        ]
        # Named by their values, so that a scan with more of them finds its earlier runs.
        self.points: list[dict[str, Any]] = [
            {"folder": self.folder_name(values)}
            for values in itertools.product(*(it.tolist() for it in self.coordinates.values()))
        ]

    def folder_name(self, values: Iterable[object]) -> str:
        parts = (f"{key}={value}" for key, value in zip(self.coordinates, values, strict=True))
        name = ",".join(quote(part, safe="=+") for part in parts)
        return name if len(name) < 200 else name[:160] + hashlib.sha1(name.encode()).hexdigest()

    def case_at(self, index: int) -> Case:
        return replace(self.case, overrides=[*self.case.overrides, *self.settings[index]])

    def any_sound_case(self) -> tuple[int, bool]:
        """Its size, and whether it asks for GPUs. With none, the scan is refused."""
        for index in reversed(range(1, len(self.points))):
            with contextlib.suppress(InputError):
                return _core.describe(self.case_at(index).for_solver())
        return _core.describe(self.case_at(0).for_solver())

    def make_folder(self, output: FilePath | None) -> Path:
        try:
            Path(output or "runs").mkdir(parents=True, exist_ok=True)
            stem = f"{Path(self.case.file).stem}-scan-{time.strftime('%Y%m%d-%H%M%S')}-"
            return Path(output or tempfile.mkdtemp(prefix=stem, dir="runs"))
        except OSError as error:
            raise InputError(
                f"cannot make the folder {error.filename}: {error.strerror}"
            ) from error

    def run(
        self,
        output: FilePath | None,
        jobs: int | None,
        overwrite: bool,
        tell: Callable[[str], None],
    ) -> None:
        """Writes scan.h5 even if it is interrupted."""
        if jobs is not None and jobs < 1:
            raise InputError("a scan needs at least one job")
        size, asks_for_gpus = self.any_sound_case()
        cores = len(os.sched_getaffinity(0))
        jobs = jobs or (cores if size <= SMALL_CASE and not asks_for_gpus else 1)
        jobs = min(jobs, len(self.points))
        self.folder = self.make_folder(output)
        requests: dict[int, object] = {
            index: (asdict(self.case_at(index)), str(self.folder / point["folder"]), overwrite)
            for index, point in enumerate(self.points)
        }
        try:
            with contextlib.closing(
                answers_to(requests, jobs, jobs == 1 or asks_for_gpus)
            ) as answers:
                for count, (index, found) in enumerate(answers, 1):
                    self.points[index] |= found
                    tell(f"[{count}/{len(requests)}] {self.describe(index)}")
        finally:
            self.write()

    def describe(self, index: int) -> str:
        point, name = self.points[index], " ".join(self.settings[index])
        if "mean_heat_flux" in point:
            return "{}: heat flux {mean_heat_flux:.4g} +- {mean_heat_flux_error:.2g}".format(
                name, **point
            )
        if point.get("rate") is not None:
            return f"{name}: rate {point['rate']:.5g}, frequency {point['frequency']:.5g}"
        status = "no rate" if point["status"] == "finished" else point["status"]
        return f"{name}: {status}: {point['reason']}"

    def with_status(self, *statuses: str) -> list[int]:
        return [index for index, it in enumerate(self.points) if it.get("status") in statuses]

    def tables(self) -> dict[str, tuple[str, NDArray[Any]]]:
        names = ["rate", "frequency", *(it for it in NUMBERS if any(it in p for p in self.points))]
        numbers = {it: np.array([point.get(it) for point in self.points], float) for it in names}
        texts = {
            name: np.array([it.get(name, "") for it in self.points], dtype=h5py.string_dtype())
            for name in TEXTS
        }
        return {
            name: ((NUMBERS | TEXTS)[name], values.reshape(self.shape))
            for name, values in (numbers | texts).items()
        }

    def write(self) -> None:
        partial = self.folder / "scan.h5.partial"
        with h5py.File(partial, "w", track_order=True) as file:
            file.attrs["format_version"] = 1
            for key, values in self.coordinates.items():
                file.create_dataset(key, data=values).make_scale(key)
            for name, (description, values) in self.tables().items():
                array = file.create_dataset(name, data=values)
                array.attrs["long_name"] = description
                for dimension, key in zip(array.dims, self.coordinates, strict=True):
                    dimension.attach_scale(file[key])
        partial.replace(self.folder / "scan.h5")


def scan(
    config: Config,
    vary: Mapping[str, Iterable[Any]],
    set: Settings | None = None,
    output: FilePath | None = None,
    *,
    jobs: int | None = None,
    overwrite: bool = False,
    progress: bool = True,
) -> "xr.Dataset":
    """Runs and fits a case for each combination of values, as `vlasta scan` does.

    Args:
        config: A TOML file or a deck, or a dict with the same tables.
        vary: The values of each dotted key, such as `{"constants.k": [0.3, 0.4]}`.
        set: Values for other keys.
        output: The folder for the runs and scan.h5. By default a new one in `runs/`. Runs that it
            already holds are kept, and go on if they were stopped.
        jobs: How many run at a time. By default one on each core, if they are small.
        overwrite: Run them all anew.
        progress: Print each result on stderr as it comes.

    Returns:
        `rate`, `frequency`, `status`, `reason` and `folder` over the varied keys, and for a flux
        tube `ky` or `mean_heat_flux`. A point with no fit has NaN. One that fails also warns.

    Raises:
        InputError: The case is refused at every point.
    """
    import xarray as xr

    for key, values in vary.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputError(f"{key} needs a list of values")
    varied = {key: [toml_value(value) for value in values] for key, values in vary.items()}
    work = Scan(Case.of(config, set), varied)
    work.run(
        output, jobs, overwrite, lambda line: print(line, file=sys.stderr) if progress else None
    )
    for index in work.with_status("failed", "stopped"):
        warnings.warn(work.describe(index), stacklevel=2)
    variables = {
        name: (list(varied), values, {"long_name": description})
        for name, (description, values) in work.tables().items()
    }
    return xr.Dataset(variables, work.coordinates, {"output": str(work.folder)})
