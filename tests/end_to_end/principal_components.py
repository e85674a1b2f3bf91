"""Reads a run's PCA, and holds it against a batch SVD of snapshots taken at the same times."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

import h5py
import numpy as np
from program import Settings, read_arrays


def sampling(components: int, every: int, features: Sequence[str] | str = "auto") -> Settings:
    """Settings for a PCA, and for snapshots at its times."""
    return {
        "pca.components": components,
        "pca.every": every,
        "pca.features": features,
        "output.snapshot_every": every,
    }


def axis_names(array: h5py.Dataset) -> list[str]:
    return [PurePosixPath(dimension[0].name).name for dimension in array.dims]


@dataclass
class Components:
    """One species. States are arrays of (time, sample, feature)."""

    folder: Path
    species: str

    def __post_init__(self) -> None:
        arrays = read_arrays(self.folder / "pca.h5")
        self.steps = arrays["step"]
        self.arrays = {name.removeprefix(f"{self.species}/"): arrays[name] for name in arrays}
        with h5py.File(self.folder / "pca.h5") as file:
            self.features = axis_names(file[self.species]["mean"])
        count = len(self.arrays["component"])
        self.mean = self.arrays["mean"].ravel()
        self.basis = self.arrays["basis"].reshape(count, -1).astype(float)
        self.coefficients = self.arrays["coefficients"].reshape(len(self.steps), -1, count)

    def as_matrix(self, path: Path) -> np.ndarray:
        """The species' array in a snapshot."""
        with h5py.File(path) as file:
            (array,) = (it for it in file[self.species].values() if not h5py.h5ds.is_scale(it.id))
            order = np.argsort([name in self.features for name in axis_names(array)], kind="stable")
            return array[()].transpose(order).reshape(-1, self.mean.size).astype(float)

    def snapshots(self) -> np.ndarray:
        names = (f"snapshots/step_{step:06}.h5" for step in self.steps)
        return np.stack([self.as_matrix(self.folder / name) for name in names])

    def rebuilt(self, components: int | None = None) -> np.ndarray:
        return self.mean + self.coefficients[..., :components] @ self.basis[:components]


def norms(states: np.ndarray) -> np.ndarray:
    return np.linalg.norm(states, axis=(1, 2))


def singular_values(states: np.ndarray) -> np.ndarray:
    samples = states.reshape(-1, states.shape[-1])
    return np.linalg.svd(samples - samples.mean(axis=0), compute_uv=False)


def error_over_batch(pca: Components) -> float:
    """The PCA's error, over the least that any with as many components can have."""
    states = pca.snapshots()
    least = np.linalg.norm(singular_values(states)[len(pca.basis) :])
    return float(np.linalg.norm(states - pca.rebuilt()) / least)


def assert_is_a_good_pca(pca: Components) -> None:
    states, count = pca.snapshots(), len(pca.basis)
    rounding = 100 * np.finfo(pca.arrays["basis"].dtype).eps
    np.testing.assert_allclose(pca.mean, states.mean(axis=(0, 1)), atol=1e-13 * states.max())
    np.testing.assert_allclose(pca.basis @ pca.basis.T, np.eye(count), atol=10 * rounding)
    assert 1 - rounding <= error_over_batch(pca) <= 1.1

    squares = singular_values(states) ** 2
    variances = squares[:count] / (states.shape[0] * states.shape[1] - 1)
    for name, expected in [("", variances), ("_ratio", squares[:count] / squares.sum())]:
        actual = pca.arrays[f"explained_variance{name}"]
        np.testing.assert_allclose(actual, expected, rtol=0.2)
        np.testing.assert_allclose(actual[0], expected[0], rtol=0.01)

    sizes = norms(states)
    np.testing.assert_allclose(pca.arrays["spread"], norms(states - pca.mean) / sizes, rtol=0.02)
    for used in (1, count):
        errors = norms(states - pca.rebuilt(used)) / sizes
        np.testing.assert_allclose(pca.arrays["error"][:, used - 1], errors, rtol=0.3, atol=1e-6)


def assert_same_pca(actual: Components, expected: Components, tolerance: float = 1e-11) -> None:
    """In what it rebuilds, since components of equal variance may mix."""
    states = expected.rebuilt()
    np.testing.assert_allclose(
        actual.rebuilt(), states, rtol=0, atol=tolerance * np.abs(states).max()
    )
