"""What a fit gives, and the rows that it may be asked to take."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from ..diagnostics import mode_name
from ..errors import InputError
from ..files import Reals
from .roots import Wave

Window = tuple[float, float]


@dataclass(frozen=True)
class Fit:
    """A mode's amplitude goes as exp((rate - i frequency) t) within `window`.

    With no sound fit those three are None, and `reason` says why.
    """

    rate: float | None = None
    frequency: float | None = None
    window: Window | None = None
    mode: tuple[int, ...] | None = None
    """Its numbers, as in `output.modes`."""
    ky: float | None = None
    """Instead, in a linear flux tube."""
    reason: str | None = None
    wave: Wave | None = field(default=None, repr=False)

    @staticmethod
    def of(wave: Wave, mode: tuple[int, ...]) -> "Fit":
        return Fit(wave.rate, wave.frequency, (wave.start, wave.end), mode, wave=wave)

    def __str__(self) -> str:
        if self.rate is None:
            return f"No rate is fitted. {self.reason}"
        numbers = f"rate {self.rate:.5g}, frequency {self.frequency:.5g}"
        if self.wave is None or self.mode is None:
            return f"Mode ky = {self.ky:.4g}: {numbers}"
        wave = self.wave
        kind = "standing wave" if wave.stands else "travelling wave"
        if wave.partner is not None and not wave.stands:
            kind += f", beside one of frequency {wave.partner:.5g}"
        return (
            f"Mode {mode_name(self.mode)}: {numbers} "
            f"({kind if wave.frequency else 'no oscillation'}, "
            f"t = {wave.start:.4g} to {wave.end:.4g})"
        )

    def record(self) -> dict[str, Any]:
        """As in fit.json."""
        found = {"rate": self.rate, "frequency": self.frequency, "window": self.window}
        if self.rate is None:
            return found | {"reason": self.reason}
        if self.wave is None:
            return found | {"ky": self.ky}
        return found | {"mode": self.mode, "second_frequency": self.wave.partner}


def rows_within(time: Reals, window: Window, fewest: int) -> slice:
    slack = 1e-9 * abs(time[-1])
    rows = np.flatnonzero((time >= window[0] - slack) & (time <= window[1] + slack))
    if len(rows) < fewest:
        raise InputError(
            f"the window from {window[0]:g} to {window[1]:g} holds {len(rows)} of the rows, and "
            f"needs {fewest}. The run goes from {time[0]:g} to {time[-1]:g}"
        )
    return slice(int(rows[0]), int(rows[-1]) + 1)
