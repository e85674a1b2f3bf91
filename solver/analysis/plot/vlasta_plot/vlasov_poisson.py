"""What is drawn of a Vlasov-Poisson run."""

from collections.abc import Iterator
from pathlib import Path

from . import histories, maps
from .diagnostics import has_quantity, read_diagnostics
from .mode_fit import ModeFit
from .picture import Picture


def draw(folder: Path, fit: ModeFit | None) -> Iterator[Picture | str]:
    if not has_quantity(folder, "field_time"):
        return
    diagnostics = read_diagnostics(folder)
    yield histories.energies(diagnostics, fit)
    yield histories.conservation(diagnostics)
    if diagnostics.modes:
        yield histories.modes(diagnostics, fit)
    yield from maps.pictures(folder)
    yield from maps.hints(folder)
