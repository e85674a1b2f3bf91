"""The rows of diagnostics.h5."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np
from numpy.typing import NDArray

from .files import BadResults, Complexes, Reals, open_results, species_groups

WALL_TERMS = ("wall_mass", "inflow_mass", "wall_energy", "inflow_energy")


@dataclass(frozen=True)
class Diagnostics:
    time: Reals
    field_time: Reals
    totals: dict[str, Reals]
    """Every quantity that is one number a step, and the sums over both walls."""
    species: dict[str, dict[str, Reals]]
    modes: dict[str, Complexes]
    """The amplitudes of `field`, under names such as "(1, 0)"."""
    mode_numbers: dict[str, tuple[int, ...]]
    mode_sizes: dict[str, Reals]
    """The size of each amplitude, or where it depends on r, its root mean square."""
    field: str = "phi"
    """With Maxwell's equations, the leading component of E or B."""


def mode_name(numbers: Sequence[float]) -> str:
    return f"({', '.join(f'{number:g}' for number in numbers)})"


def has_quantity(folder: Path, name: str) -> bool:
    with open_results(folder / "diagnostics.h5") as file:
        return name in file


def is_series(item: h5py.HLObject) -> bool:
    return isinstance(item, h5py.Dataset) and item.ndim == 1 and not h5py.h5ds.is_scale(item.id)


def failed_rows(series: Reals) -> NDArray[np.bool_]:
    """A quantity that a resumed run began to record is NaN until then."""
    is_known = np.logical_or.accumulate(~np.isnan(series))
    return np.where(is_known, ~np.isfinite(series), False)


def leading_field(file: h5py.File, rows: int) -> str:
    """Of the kind that comes to hold more energy, the component with the largest amplitude."""
    if "magnetic_energy" not in file:
        return "phi"
    kind = (
        "b" if file["magnetic_energy"][:rows].max() > file["electric_energy"][:rows].max() else "e"
    )
    peaks = {
        name: np.hypot(file[f"{name}_mode_real"][:rows], file[f"{name}_mode_imag"][:rows]).max()
        for name in (kind + axis for axis in "xyz")
        if f"{name}_mode_real" in file
    }
    return next(name for name, peak in peaks.items() if peak >= 0.99 * max(peaks.values()))


def read_diagnostics(folder: Path) -> Diagnostics:
    """Stops before the first row that is not finite, so that a failed run can be looked at."""
    path = folder / "diagnostics.h5"
    with open_results(path) as file:
        totals = {name: item[:] for name, item in file.items() if is_series(item)}
        totals |= {name: file[name][:].sum(axis=1) for name in WALL_TERMS if name in file}
        failed = np.any([failed_rows(series) for series in totals.values()], axis=0)
        rows = int(np.cumprod(~failed & np.isfinite(totals["field_energy"])).sum())
        if rows == 0:
            raise BadResults(f"{path} holds no finished step. Run the case again.")
        numbers = [tuple(map(int, mode)) for mode in file.get("mode_numbers", [])]
        names = [mode_name(mode) for mode in numbers]
        field = leading_field(file, rows) if names else "phi"
        stem = "mode" if field == "phi" else f"{field}_mode"
        modes = (
            file[f"{stem}_real"][:rows] + 1j * file[f"{stem}_imag"][:rows] if names else np.empty(0)
        )
        sizes = file["mode_norm"][:rows] if names and "mode_norm" in file else np.abs(modes)
        return Diagnostics(
            time=file["time"][:rows],
            field_time=file.get("field_time", file["time"])[:rows],
            totals={name: series[:rows] for name, series in totals.items()},
            species={
                name: {quantity: series[:rows] for quantity, series in group.items()}
                for name, group in species_groups(file).items()
            },
            modes=dict(zip(names, modes.T, strict=True)),
            mode_numbers=dict(zip(names, numbers, strict=True)),
            mode_sizes=dict(zip(names, sizes.T, strict=True)),
            field=field,
        )
