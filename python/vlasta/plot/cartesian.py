"""What is drawn of a Vlasov-Poisson or Vlasov-Maxwell run."""

from collections.abc import Iterator
from functools import partial

from . import histories, maps
from .films import Film
from .picture import Picture
from .view import View


def draw(view: View) -> Iterator[Picture | Film | str]:
    if "field_time" not in view.quantities:
        return
    yield Picture("energies", partial(histories.energies, view.diagnostics, view.fit))
    yield from histories.of_modes(view)
    yield Picture("conservation", partial(histories.conservation, view.diagnostics))
    yield from maps.pictures(view)
