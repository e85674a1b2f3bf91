"""The rows of diagnostics.h5."""

from dataclasses import dataclass
from pathlib import Path

import h5py
import numpy as np

from .files import BadResults, Complexes, Reals, open_results, species_groups


@dataclass(frozen=True)
class Diagnostics:
    time: Reals
    field_time: Reals
    totals: dict[str, Reals]
    """Every quantity that is one number a step."""
    species: dict[str, dict[str, Reals]]
    modes: dict[str, Complexes]
    """The amplitudes of phi, under names such as "(1, 0)"."""


def has_quantity(folder: Path, name: str) -> bool:
    with open_results(folder / "diagnostics.h5") as file:
        return name in file


def is_series(item: h5py.HLObject) -> bool:
    return isinstance(item, h5py.Dataset) and item.ndim == 1 and not h5py.h5ds.is_scale(item.id)


def read_modes(file: h5py.File, rows: int) -> dict[str, Complexes]:
    if "mode_numbers" not in file:
        return {}
    names = [f"({', '.join(map(str, mode))})" for mode in file["mode_numbers"]]
    amplitudes = file["mode_real"][:rows] + 1j * file["mode_imag"][:rows]
    return dict(zip(names, amplitudes.T, strict=True))


def read_diagnostics(folder: Path) -> Diagnostics:
    """Stops before the first row that is not finite, so that a failed run can be looked at."""
    path = folder / "diagnostics.h5"
    with open_results(path) as file:
        totals = {name: item[:] for name, item in file.items() if is_series(item)}
        if "wall_mass" in file:
            totals["walls_taken"] = (file["wall_mass"][:] - file["inflow_mass"][:]).sum(axis=1)
        rows = int(np.cumprod(np.isfinite(list(totals.values())).all(axis=0)).sum())
        if rows == 0:
            raise BadResults(f"{path} holds no finished step. Run the case again.")
        return Diagnostics(
            time=file["time"][:rows],
            field_time=file.get("field_time", file["time"])[:rows],
            totals={name: series[:rows] for name, series in totals.items()},
            species={
                name: {quantity: series[:rows] for quantity, series in group.items()}
                for name, group in species_groups(file).items()
            },
            modes=read_modes(file, rows),
        )
