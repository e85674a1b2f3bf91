"""Lays the curves of the same picture of several runs over each other."""

from collections.abc import Mapping

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from .histories import FIT, PANEL, add_legend
from .picture import plain, wrapped_panels
from .scales import use_log_axis

STYLES = ("-", "--", "-.", (0, (3, 1, 1, 1, 1, 1)), (0, (8, 2)))
"""A colour stands for a run, and one of these for a curve. A panel shows no more."""


def curve_panels(figure: Figure) -> list[Axes]:
    return [axes for axes in figure.axes if axes.lines and axes.get_aspect() == "auto"]


def key_of(line: Line2D) -> str:
    """Matplotlib numbers the lines that have no label."""
    return "" if line.get_label().startswith("_child") else str(line.get_label())


def overlay_panel(target: Axes, sources: list[Axes | None]) -> None:
    first = next(it for it in sources if it)
    styles: dict[str, object] = {}
    for index, source in enumerate(sources):
        for line in source.lines if source else []:
            if line.get_gid() == FIT:
                target.plot(*line.get_data(), ":", color=f"C{index}", label=line.get_label())
                continue
            key = line.get_gid() or key_of(line)
            if key not in styles and len(styles) < len(STYLES):
                styles[key] = STYLES[len(styles)]
            if key in styles:
                style = "" if line.get_linestyle() == "None" else styles[key]
                marker = line.get_marker()
                target.plot(*line.get_data(), linestyle=style, marker=marker, color=f"C{index}")
    for key, style in styles.items():
        target.plot([], [], linestyle=style, color="0.3", label=key if len(styles) > 1 else "")
    target.set(title=first.get_title(), xlabel=first.get_xlabel(), ylabel=first.get_ylabel())
    if any(it and it.get_yscale() != "linear" for it in sources):
        use_log_axis(target)
    target.margins(x=first.margins()[0])
    target.grid()
    add_legend(target)


def overlay(figures: Mapping[str, Figure | None]) -> Figure | None:
    """By the name of each run. None if they hold no curves."""
    own = [curve_panels(figure) if figure else [] for figure in figures.values()]
    if (count := max(map(len, own))) == 0:
        return None
    figure, grid = wrapped_panels(count, 3, (PANEL[0], PANEL[1] + 0.5))
    for at, target in enumerate(grid):
        overlay_panel(target, [panels[at] if at < len(panels) else None for panels in own])
    runs = [Line2D([], [], color=f"C{index}") for index in range(len(figures))]
    columns = min(len(runs), 2 * min(count, 3))
    # An empty title keeps the room for the legend.
    figure.suptitle("\n".join(" " * -(-len(runs) // columns)))
    names = [f" {plain(name)}" for name in figures]
    figure.legend(runs, names, loc="upper center", ncols=columns, frameon=False, fontsize=10.5)
    return figure
