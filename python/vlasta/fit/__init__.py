"""Fits the growth rate and frequency of a run's leading mode."""

import json
import os
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from ..diagnostics import mode_name, read_diagnostics
from ..errors import InputError
from .mode_fit import Outline, fit_run, fit_window
from .rates import read_rates
from .result import Fit

__all__ = ["Fit", "fit_folder", "fit_outlined"]

Mode = float | Sequence[float] | None


def fit_folder(folder: Path, window: Sequence[float] | None = None, mode: Mode = None) -> Fit:
    from .. import _core  # `vlasta plot` does without it.

    return fit_outlined(folder, json.loads(_core.outline(os.fsencode(folder))), window, mode)


def fit_outlined(
    folder: Path, outline: dict[str, Any] | None, window: Sequence[float] | None, mode: Mode
) -> Fit:
    """`outline` is what solver/driver/case_outline.hpp tells of the case."""
    if window is not None and len(window) != 2:
        raise InputError("a window is two times, the first and the last")
    span = None if window is None else (float(window[0]), float(window[1]))
    numbers = None if mode is None else np.atleast_1d(mode).astype(float)
    if rates := read_rates(folder, span):
        if numbers is not None and len(numbers) != 1:
            raise InputError("in a linear flux tube, a mode is one value of ky")
        return rates.fit(None if numbers is None else numbers[0], needs_verdict=span is None)
    diagnostics = read_diagnostics(folder)
    name = None if numbers is None else mode_name(numbers.tolist())
    if name is not None and name not in diagnostics.modes:
        listed = ", ".join(diagnostics.modes) or "none"
        raise InputError(f"mode {name} was not recorded; output.modes has {listed}")
    if outline is None:
        return Fit(
            reason="config.toml is missing or damaged, and only it tells what drove the run."
        )
    if span is None:
        return fit_run(diagnostics, Outline(**outline), name)
    return fit_window(diagnostics, Outline(**outline), name, span)
