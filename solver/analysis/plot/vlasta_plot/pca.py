"""Pictures of a run's PCA: its components, their variance, and the error that they leave."""

from collections.abc import Iterator
from pathlib import Path

import h5py
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import CenteredNorm
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from .files import Reals, open_results, species_groups
from .frames import axes_of
from .mode_fit import ModeFit
from .picture import Picture, named, panels, plain, symbol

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


def draw_features(
    figure: Figure, axes: Axes, values: Reals, nodes: dict[str, Reals], title: str
) -> None:
    values, nodes, place = cut_through_peak(values, nodes)
    *up, across = nodes
    axes.set_title(title + place, loc="left")
    axes.set_xlabel(symbol(across))
    if not up:
        axes.plot(nodes[across], values)
        return
    norm = CenteredNorm(halfrange=np.abs(values).max() or 1)
    mesh = axes.pcolormesh(
        nodes[across], nodes[up[0]], values, shading="nearest", cmap="RdBu_r", norm=norm
    )
    figure.colorbar(mesh, ax=axes, pad=0.02)
    axes.set_ylabel(symbol(up[0]))


def components(group: h5py.Group) -> Figure:
    shares = group["explained_variance_ratio"][:MOST_COMPONENTS]
    shown = {"mean": group["mean"][()]} | {
        f"{index + 1}: {100 * share:.3g}% of the variance": group["basis"][index]
        for index, share in enumerate(shares)
    }
    columns = min(len(shown), COLUMNS)
    figure, grid = panels(-(-len(shown) // columns), columns, (3.3, 2.6))
    for axes, (title, values) in zip(grid, shown.items(), strict=False):
        draw_features(figure, axes, values, axes_of(group["mean"]), title)
    for axes in grid[len(shown) :]:
        axes.remove()
    return figure


def accuracy(group: h5py.Group) -> Figure:
    figure, (variance, error) = panels(1, 2, (5, 3.4))
    shares, times, errors = (
        group[name][()] for name in ("explained_variance_ratio", "time", "error")
    )
    numbers = np.arange(1, len(shares) + 1)
    variance.plot(numbers, shares, ".-", label="of this component")
    variance.plot(numbers, 1 - np.cumsum(shares), label="left after it")
    variance.set(xlabel="component", ylabel="share of the variance")
    variance.xaxis.set_major_locator(MaxNLocator(integer=True))
    marker = "." if len(times) < 30 else ""
    error.plot(times, group["spread"][()], color="0.4", marker=marker, label="the mean alone")
    for used in np.unique(np.geomspace(1, len(shares), MOST_ERROR_CURVES).round().astype(int)):
        error.plot(times, errors[:, used - 1], marker=marker, label=f"up to component {used}")
    error.set(xlabel="t", ylabel="relative L2 error of the rebuilt f")
    for axes, values in ((variance, shares), (error, errors)):
        if values.max() > 0:
            axes.set_yscale("log", nonpositive="mask")
        axes.grid()
    variance.legend()
    error.legend(loc="upper left", bbox_to_anchor=(1, 1))
    return figure


def draw(folder: Path, _: ModeFit | None) -> Iterator[Picture]:
    if not (folder / "pca.h5").exists():
        return
    with open_results(folder / "pca.h5") as file:
        for species, group in species_groups(file).items():
            for figure, parts in ((components(group), []), (accuracy(group), ["accuracy"])):
                figure.suptitle(f"Principal components: {plain(species)}")
                yield named(figure, "pca", species, *parts)
