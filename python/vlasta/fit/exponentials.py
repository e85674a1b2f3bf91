"""Splits a stretch of a complex signal into exponentials, by the matrix pencil method."""

from dataclasses import dataclass

import numpy as np

from ..files import Complexes, Reals

MOST_SAMPLES = 60
MOST_TERMS = 10
LARGEST_MISFIT = 0.03
FLOORS = (1e-2, 1e-4, 1e-7)
"""A rough split lumps a slight nonlinearity in with its wave. A fine one tells transients apart."""


@dataclass(frozen=True)
class Split:
    """The signal is the sum of `first` exp(`poles` n), over its samples n."""

    poles: Complexes
    first: Complexes
    shares: Reals
    """Each term's root mean square over the signal's, once their common trend is taken out."""
    misfit: float
    """The same, of what no term explains."""


def norm(values: Complexes) -> float:
    return float(np.linalg.norm(values))


def split_with(subspace: Complexes, signal: Complexes, stride: int) -> Split | None:
    """`subspace` spans the terms, at every `stride`th sample."""
    shift = np.linalg.lstsq(subspace[:-1], subspace[1:], rcond=None)[0]
    factors = np.linalg.eigvals(shift)
    count = len(signal) // stride
    basis = factors ** np.arange(count)[:, None]
    sizes = np.linalg.norm(basis, axis=0)
    # A stride folds fast waves onto slow ones. The very next samples tell which is which.
    offsets = [0, min(1, stride - 1), 3 * stride // 8]
    combs = np.stack([signal[offset::stride][:count] for offset in offsets], axis=1)
    weights = np.linalg.lstsq(basis / sizes, combs[:, :2], rcond=None)[0]
    first = weights[:, 0] / sizes
    logs = np.log(factors)
    turns = (stride * np.angle(weights[:, 1] * weights[:, 0].conj()) - logs.imag) / (2 * np.pi)
    poles = (logs + 2j * np.pi * np.round(turns) * (stride > 1)) / stride
    misfit = norm(basis @ (first * np.exp(poles * offsets[2])) - combs[:, 2]) / norm(combs[:, 2])
    if misfit > LARGEST_MISFIT:
        return None
    return Split(poles, first, np.abs(weights[:, 0]) / norm(combs[:, 0]), misfit)


def splits(signal: Complexes) -> list[Split | None]:
    """One for each of the floors, or None where a few terms do not explain the signal."""
    try:
        with np.errstate(all="raise", under="ignore"):
            early, late = (np.linalg.norm(half) for half in np.array_split(signal, 2))
            trend = 2 * np.log(late / early) / len(signal)
            level = signal * np.exp(-trend * np.arange(len(signal)))
            stride = -(-len(signal) // MOST_SAMPLES)
            comb = level[::stride][: len(signal) // stride]
            hankel = np.lib.stride_tricks.sliding_window_view(comb, 2 * len(comb) // 5)
            subspace, strengths, _ = np.linalg.svd(hankel, full_matrices=False)
            most = min(MOST_TERMS, len(strengths) - 1)
            above_noise = strengths[:most] > 5 * strengths[-1]
            orders = [
                int((above_noise & (strengths[:most] > it * strengths[0])).sum()) for it in FLOORS
            ]
            found = {it: split_with(subspace[:, :it], level, stride) for it in set(orders) - {0}}
    except FloatingPointError:  # The signal is zero in part of the stretch.
        return [None] * len(FLOORS)
    return [
        it and Split(it.poles + trend, it.first, it.shares, it.misfit)
        for it in map(found.get, orders)
    ]
