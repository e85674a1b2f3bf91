"""The rates that a linear run of the flux tube measures by itself."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ..errors import InputError
from ..files import Reals, open_results
from .result import Fit, Window, rows_within

VERDICTS = ("not converged", "converged", "stable")


@dataclass(frozen=True)
class Rates:
    """For each ky but 0."""

    ky: Reals
    rates: Reals
    frequencies: Reals
    verdicts: Reals
    window: Window

    def fit(self, ky: float | None, *, needs_verdict: bool) -> Fit:
        """Of that ky, or else of the one that grows fastest."""
        wanted = np.ones(len(self.ky), bool) if ky is None else np.isclose(self.ky, ky, rtol=1e-3)
        if not wanted.any():
            listed = ", ".join(f"{it:.4g}" for it in self.ky)
            raise InputError(f"the run has no ky = {ky:g}; it has {listed}")
        sound = wanted & ((self.verdicts == VERDICTS.index("converged")) | (not needs_verdict))
        if not sound.any():
            subject = "Every ky is" if ky is None else "That ky is"
            if (self.verdicts[wanted] == VERDICTS.index("stable")).all():
                return Fit(reason=f"{subject} stable.")
            return Fit(reason=f"{subject} stable or has not converged. Run for longer.")
        at = np.flatnonzero(sound)[self.rates[sound].argmax()]
        return Fit(
            float(self.rates[at]), float(self.frequencies[at]), self.window, ky=float(self.ky[at])
        )


def read_rates(folder: Path, window: Window | None = None) -> Rates | None:
    """Over the last step, or the steps within `window`. None for a run of any other kind."""
    with open_results(folder / "diagnostics.h5") as file:
        if "verdict" not in file or not (waves := file["ky"][:] > 0).any():
            return None
        time = file["time"][:]
        rows = rows_within(time, window, 2) if window else slice(max(len(time) - 2, 0), len(time))
        steps = slice(min(rows.start + 1, rows.stop - 1), rows.stop)
        rates, frequencies = (file[it][steps].mean(0)[waves] for it in ("growth_rate", "frequency"))
        span = (float(time[rows][0]), float(time[rows][-1]))
        return Rates(file["ky"][:][waves], rates, frequencies, file["verdict"][-1][waves], span)
