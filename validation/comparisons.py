"""Draws the pictures of docs/comparisons.md, and those of the tutorial. It takes a few minutes."""

import shutil
from collections.abc import Iterator

import numpy as np
from checks import Finding, run_checks
from flux_tube import KINETIC_ROOTS, rows_of
from flux_tube_case import KINETIC, LINEAR, MILLER, S_ALPHA, root_error, roots
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from polar import SELALIB_CURVE, selalib_measure
from program import ROOT, Program

IMAGES = ROOT / "docs/images"


def two_panels() -> tuple[Figure, list[Axes]]:
    figure = Figure(figsize=(8.4, 3.2), layout="constrained")
    return figure, list(figure.subplots(1, 2))


def plot_roots(panels: list[Axes], found: dict[float, complex], style: str, label: str) -> None:
    for axes, part in zip(panels, (np.imag, np.real), strict=True):
        axes.plot(list(found), part(list(found.values())), style, label=label, fillstyle="none")


def save_roots(figure: Figure, along: str, name: str) -> None:
    for axes, quantity in zip(figure.axes, ("growth rate", "frequency"), strict=True):
        axes.set(xlabel=along, ylabel=f"{quantity}  [$v_0/R$]")
    figure.axes[1].legend()
    figure.savefig(IMAGES / name)


def cyclone(vlasta: Program) -> Iterator[Finding]:
    figure, panels = two_panels()
    for colour, shape, code, table in (
        ("C0", "miller", "GS2", MILLER),
        ("C1", "s-alpha", "GX", S_ALPHA),
    ):
        waves = np.arange(0.1, max(table) + 0.01, 0.05).round(2).tolist()
        found = roots(rows_of(vlasta, LINEAR, {"geometry.shape": shape, "grid.ky": waves}))
        plot_roots(panels, found, f"{colour}-", f"Vlasta, {shape}")
        plot_roots(panels, table, f"{colour}o", code)
        error = max(root_error(found[ky], root) for ky, root in table.items())
        yield f"{shape} is within {error:.1%} of {code}", error < 0.05
    save_roots(figure, r"$k_y \rho$", "cyclone.png")


def beta(vlasta: Program) -> Iterator[Finding]:
    figure, panels = two_panels()
    others = {beta: pair for (ky, beta), pair in KINETIC_ROOTS.items() if ky == 0.3}
    found = {
        beta: roots(rows_of(vlasta, KINETIC, {"scheme.precision": "float32", "plasma.beta": beta}))[
            0.3
        ]
        for beta in others
    }
    plot_roots(panels, found, "C0.-", "Vlasta")
    for index, (code, style) in enumerate((("GX", "C1o"), ("GS2", "C2s"))):
        plot_roots(panels, {beta: pair[index] for beta, pair in others.items()}, style, code)
    panels[0].set_xticks(np.arange(5) * 0.005)
    panels[1].set_xticks(np.arange(5) * 0.005)
    save_roots(figure, r"$\beta$", "beta.png")
    error = max(root_error(found[beta], pair[0]) for beta, pair in others.items())
    yield f"the scan in beta is within {error:.1%} of GX", error < 0.1


def curves(vlasta: Program) -> Iterator[Finding]:
    if not SELALIB_CURVE.exists():
        print(f"skipped  no {SELALIB_CURVE.name}")
        return
    figure, (left, right) = two_panels()
    theirs = np.loadtxt(SELALIB_CURVE.with_name("SLD10.nrj.out"))[:, :2].T
    folder = vlasta.run(SELALIB_CURVE.with_name("SLD10.dat"), {}, "--overwrite").folder
    ours = np.loadtxt(folder / "nrj.out")[:, :2].T
    left.plot(*ours, label="Vlasta")
    left.plot(*theirs, "o", fillstyle="none", markevery=0.03, label="vlp4d")
    left.set(xlabel="time", ylabel=r"$\ln \|E\|$")
    times, sizes = selalib_measure(vlasta, 32)
    right.semilogy(times, sizes, label="Vlasta")
    published = np.interp(times, *np.loadtxt(SELALIB_CURVE, unpack=True))
    right.plot(times, published, "o", fillstyle="none", markevery=3, label="SeLaLib")
    right.set(xlabel="time", ylabel=r"$\int \phi^2\,dr\,d\theta$")
    left.legend()
    right.legend()
    figure.savefig(IMAGES / "curves.png")
    gap = np.abs(ours - theirs).max()
    yield f"vlp4d's curve is followed within {gap:.1e}", gap < 1e-9


def tutorial(vlasta: Program) -> Iterator[Finding]:
    beams = {"time.end": 120, "output.snapshot_every": 400}
    for config, settings, picture, name in (
        ("landau_k05.toml", {}, "energies", "landau"),
        ("two_stream.toml", beams, "phase_space-electrons-x_vx", "two_stream"),
    ):
        folder = vlasta.run(config, settings, "--overwrite").folder
        fit = vlasta("plot", folder, "--only", picture, "--dpi", 80).stdout.splitlines()[0]
        shutil.copy(folder / f"plots/{picture}.png", IMAGES / f"{name}.png")
        yield fit, fit.startswith("Mode")


if __name__ == "__main__":
    run_checks(cyclone, beta, curves, tutorial)
