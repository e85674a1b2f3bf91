"""Pictures of a run's PCA: its components, their variance, and the error that they leave."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import h5py
import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from ..files import Reals, axes_of, open_results, species_groups
from .films import draw_grid, draw_plane
from .picture import Picture, file_stem, panels, plain, symbol, wrapped_panels
from .scales import Scale, use_log_axis
from .view import View

MOST_COMPONENTS = 11
MOST_ERROR_CURVES = 5
COLUMNS = 4


def cut_through_peak(values: Reals, nodes: dict[str, Reals]) -> tuple[Reals, dict[str, Reals], str]:
    """Along the two longest axes, through the value of largest size."""
    names = list(nodes)
    longest = sorted(names, key=lambda name: -len(nodes[name]))
    shown = [longest[0], *(name for name in longest[1:2] if len(nodes[name]) > 1)]
    peak = dict(zip(names, np.unravel_index(np.abs(values).argmax(), values.shape), strict=True))
    cuts = [f"{symbol(it)} = {nodes[it][peak[it]]:.3g}" for it in names if it not in shown]
    return (
        values[tuple(slice(None) if name in shown else peak[name] for name in names)],
        {name: nodes[name] for name in names if name in shown},
        f"\nat {', '.join(cuts)}" if cuts else "",
    )


def components(group: h5py.Group) -> Figure:
    """The components all have a norm of 1, and share a scale. The mean has its own."""
    shares = group["explained_variance_ratio"][:MOST_COMPONENTS]
    shown = {"mean": group["mean"][()]} | {
        f"{index + 1}: {100 * share:.3g}% of the variance": group["basis"][index]
        for index, share in enumerate(shares)
    }
    reach = float(np.abs(group["basis"][:MOST_COMPONENTS]).max(initial=0))
    figure, grid = wrapped_panels(len(shown), COLUMNS, (3.4, 2.8))
    meshes = []
    for axes, (title, features) in zip(grid, shown.items(), strict=True):
        values, nodes, place = cut_through_peak(features, axes_of(group["mean"]))
        axes.set_title(title + place, loc="left", fontsize=10)
        if len(nodes) == 1:
            axes.plot(*nodes.values(), values)
            axes.set_xlabel(symbol(*nodes))
        elif title == "mean":
            draw_plane(axes, values, nodes, "")
        else:
            meshes.append(draw_grid(axes, values, nodes, Scale(-reach, reach)))
    if meshes:
        figure.colorbar(meshes[0], ax=grid, label="components", pad=0.01, aspect=40)
    return figure


def accuracy(group: h5py.Group) -> Figure:
    figure, (variance, error) = panels(1, 2, (5, 3.4))
    shares, times, errors = (
        group[name][()] for name in ("explained_variance_ratio", "time", "error")
    )
    numbers = np.arange(1, len(shares) + 1)
    variance.plot(numbers, shares, ".-", label="of this component")
    variance.plot(numbers, np.maximum(1 - np.cumsum(shares), 0), label="left after it")
    variance.set(xlabel="component", ylabel="share of the variance")
    variance.xaxis.set_major_locator(MaxNLocator(integer=True))
    marker = "." if len(times) < 30 else ""
    error.plot(times, group["spread"][()], color="0.4", marker=marker, label="the mean alone")
    for used in np.unique(np.geomspace(1, len(shares), MOST_ERROR_CURVES).round().astype(int)):
        error.plot(times, errors[:, used - 1], marker=marker, label=f"up to component {used}")
    error.set(xlabel=symbol("time"), ylabel="relative L2 error of the rebuilt f")
    for axes in (variance, error):
        use_log_axis(axes)
        axes.grid()
    variance.legend()
    error.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def of_species(draw_group: Callable[[h5py.Group], Figure], path: Path, species: str) -> Figure:
    with open_results(path) as file:
        figure = draw_group(file[species])
    figure.suptitle(f"Principal components: {plain(species)}")
    return figure


def draw(view: View) -> Iterator[Picture]:
    if not (path := view.folder / "pca.h5").exists():
        return
    with open_results(path) as file:
        names = list(species_groups(file))
    for name in names:
        yield Picture(file_stem("pca", name), partial(of_species, components, path, name))
        yield Picture(file_stem("pca", name, "accuracy"), partial(of_species, accuracy, path, name))
