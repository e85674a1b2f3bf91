"""Compares results, to rounding."""

from pathlib import Path

import numpy as np
from program import Result, read_arrays

TOLERANCE = 1e-12
Arrays = dict[str, np.ndarray]


def scale(name: str, arrays: Arrays) -> float:
    """An array's own size, unless it is a small part of something larger."""
    group, slash, quantity = name.rpartition("/")
    if quantity == "outflow" or quantity.startswith("momentum"):
        return np.abs(arrays[f"{group}{slash}mass"]).max()
    if quantity in ("mode_real", "mode_imag"):
        return np.hypot(arrays["mode_real"], arrays["mode_imag"]).max(initial=0)
    if quantity.endswith(("_mode_real", "_mode_imag")):
        return max(np.abs(arrays[it]).max(initial=0) for it in arrays if "_mode_" in it)
    if quantity.startswith("pressure_"):
        return np.abs(arrays[f"{group}/pressure_xx"]).max()
    if quantity == "min_f":
        return max(0.1, np.abs(arrays[name]).max())  # The cases' f reaches at least 0.1.
    return np.abs(arrays[name]).max(initial=0)


def weight_of(name: str, arrays: Arrays) -> np.ndarray | float:
    """A temperature divides twice by the density, which a rough case takes through zero."""
    density = name.removesuffix("temperature") + "density"
    is_quotient = density in arrays and name.replace("temperature", "flow_x") in arrays
    return arrays[density] ** 2 if is_quotient else 1.0


def assert_close(
    actual: Arrays, expected: Arrays, where: object = "", tolerance: float = TOLERANCE
) -> None:
    """In each of the expected arrays."""
    assert expected, where
    errors = {}
    for name, values in expected.items():
        assert actual[name].shape == values.shape, (where, name)
        weight = weight_of(name, expected)
        error = np.abs(weight * (actual[name] - values)).max(initial=0)
        size = scale(name, expected | {name: weight * values})
        if not error <= tolerance * size:
            errors[name] = f"{error:.1e} of {size:.1e}"
    assert not errors, f"{where}: {errors}"


def result_files(result: Result) -> list[Path]:
    files = [result.folder / "diagnostics.h5", *result.folder.glob("*/step_*.h5")]
    return sorted(file.relative_to(result.folder) for file in files)


def assert_runs_agree(actual: Result, expected: Result, tolerance: float = TOLERANCE) -> None:
    """In the diagnostics, and in every snapshot, moment and slice."""
    assert result_files(actual) == result_files(expected)
    for file in result_files(expected):
        arrays = (read_arrays(result.folder / file) for result in (actual, expected))
        assert_close(*arrays, where=actual.folder / file, tolerance=tolerance)


def own_size(name: str, arrays: Arrays) -> float:
    return np.abs(arrays[name]).max(initial=0) or 1


def differences(actual: Result, expected: Result, size_of=own_size) -> dict[str, float]:
    """For each array of each file, the largest difference over its size."""
    assert result_files(actual) == result_files(expected)
    errors = {}
    for file in result_files(expected):
        ours, theirs = (read_arrays(result.folder / file) for result in (actual, expected))
        assert ours.keys() == theirs.keys()
        for name, values in theirs.items():
            largest = np.abs(ours[name] - values).max(initial=0)
            errors[f"{file}:{name}"] = largest / size_of(name, theirs)
    return errors
