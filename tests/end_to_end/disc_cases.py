"""Cases of the mapped disc with known answers: from Zoni and Guclu (2019), Bourne et al. (2023)
and the radial eigenproblem."""

import numpy as np
from polar_cases import points

CONFIG = "disc_shafranov.toml"
ROOT = "sqrt(1.09 + 0.6*r*cos(theta))"
SQUEEZE = np.sqrt(1 - 0.3**2 / 4) / 1.4
MAPS = {
    "circle": ("r*cos(theta)", "r*sin(theta)"),
    "Shafranov": ("0.7*r*cos(theta) - 0.2*r^2", "1.3*r*sin(theta)"),
    "Czarny": (f"(1 - {ROOT})/0.3", f"r*sin(theta)/({SQUEEZE}*(2 - {ROOT}))"),
}
SLOPE = "(0.7 - 0.4*r*cos(theta))"
SHEAR = f"(0.4*r*sin(theta)/1.3/{SLOPE})"
# Of X = r cos(theta) and Y = r sin(theta): their gradients, and the Laplacian of X. That of Y is 0.
INVERSES = {
    "circle": ((1, 0), (0, 1), 0),
    "Shafranov": (
        (f"1/{SLOPE}", SHEAR),
        (0, 1 / 1.3),
        f"0.4*({SLOPE}^(-2) + {SHEAR}^2 + 1/1.69)/{SLOPE}",
    ),
    "Czarny": (("(0.3*x - 1)", 0), (f"{0.3 * SQUEEZE}*y", f"{SQUEEZE}*(1 + 0.3*x)"), 0.3),
}
STEP = "tanh((r - 0.7)/0.05)"


def disc(name, cells):
    x, y = MAPS[name]
    quiet = {"output.moments_every": 0, "output.snapshot_every": 10**6}
    return points(r=cells + 1, theta=2 * cells) | {"geometry.x": x, "geometry.y": y} | quiet


def manufactured(name, solution):
    """The settings whose density is the operator applied to `exact_potential`."""
    of_x, of_y, bend = INVERSES[name]
    # The gradient of r, and r times that of theta.
    out = [f"(cos(theta)*{a} + sin(theta)*{b})" for a, b in zip(of_x, of_y, strict=True)]
    on = [f"(cos(theta)*{b} - sin(theta)*{a})" for a, b in zip(of_x, of_y, strict=True)]

    def dot(one, other):
        return f"({one[0]}*{other[0]} + {one[1]}*{other[1]})"

    # The radial factor, its slope over r, and its second derivative.
    size, slope, curve = {
        "A": ("0.4096*(1 - r^2)^6", "(-4.9152*(1 - r^2)^5)", "4.9152*(1 - r^2)^4*(11*r^2 - 1)"),
        "B": (
            "0.4096*r^6*(r - 1)^6",
            "2.4576*r^4*(r - 1)^5*(2*r - 1)",
            "2.4576*r^4*(r - 1)^4*(22*r^2 - 22*r + 5)",
        ),
        "C": ("(1 - r^2)", "(-2)", "(-2)"),
    }[solution]
    # The other factor, its slope along the gradient of r, and its Laplacian.
    if solution == "B":
        wave, turn, over_r = "cos(11*theta)", "(-11*sin(11*theta))", "/max(r, 1e-9)"
        along = f"{turn}*{dot(out, on)}{over_r}"
        twist = f"{turn}*(2*{dot(out, on)} + r*sin(theta)*{bend})"
        laplacian = f"(-121*{wave}*{dot(on, on)} - {twist}){over_r}{over_r}"
    else:
        wave = "cos(2*pi*x)*sin(2*pi*y)"
        along = "2*pi*" + dot(out, ["(-sin(2*pi*x))*sin(2*pi*y)", "cos(2*pi*x)*cos(2*pi*y)"])
        laplacian = f"(-8*pi^2*{wave})"
    density = (
        f"-{wave}*({curve}*{dot(out, out)} + {slope}*({dot(on, on)} + r*cos(theta)*{bend}))"
        f" - 2*r*{slope}*{along} - {size}*{laplacian}"
    )
    if solution == "C":
        return {"initial.density": density, "time.steps": 0}
    outwards = f"(r*{slope}*{wave}*{dot(out, out)} + {size}*{along})"
    return {
        "field.alpha": f"exp(-{STEP})",
        "field.beta": f"exp({STEP})",
        "initial.density": f"exp(-{STEP})*({density} + 20*(1 - {STEP}^2)*{outwards})"
        f" + exp({STEP})*{size}*{wave}",
        "time.steps": 0,
        "time.dt": 1e-3,
    }


def exact_potential(solution, arrays):
    r, theta = arrays["r"], arrays["theta"][:, None]
    if solution == "B":
        return 0.4096 * r**6 * (r - 1) ** 6 * np.cos(11 * theta)
    wave = np.cos(2 * np.pi * arrays["x"]) * np.sin(2 * np.pi * arrays["y"])
    return wave * (0.4096 * (1 - r**2) ** 6 if solution == "A" else 1 - r**2)


def potential_error(vlasta, name, solution, cells):
    settings = disc(name, cells) | manufactured(name, solution)
    arrays = vlasta.run(
        CONFIG, settings | {"checks.allow": ["space_resolution"]}, "--overwrite"
    ).snapshot(0)
    return np.abs(arrays["phi"] - exact_potential(solution, arrays)).max()


# The largest errors of an independent solver with the same splines, on 32, 64 and 128 cells in r.
ERRORS = {
    ("Czarny", "A"): (1.8e-5, 9.6e-7, 5.8e-8),
    ("Czarny", "B"): (2.7e-7, 1.2e-8, 6.8e-10),
    ("Czarny", "C"): (2.7e-4, 1.4e-5, 8.2e-7),
    ("Shafranov", "A"): (1.6e-5, 6.1e-7, 3.6e-8),
    ("Shafranov", "C"): (4.1e-5, 2.3e-6, 1.4e-7),
    ("circle", "A"): (1.2e-5, 4.5e-7, 2.6e-8),
}
STEADY = {"initial.steady": '{density = "phi^2", phi_max = 1}', "initial.density": "0"}
# The factor of phi squared, the mass and the energy.
STEADY_STATES = {
    "circle": (8.534115, 5.814166, 2.017559),
    "Shafranov": (11.372047, 6.173059, 2.118423),
    "Czarny": (6.664547, 5.974010, 2.059144),
}


def steady_state(vlasta, name):
    result = vlasta.run(CONFIG, disc(name, 64) | STEADY | {"time.steps": 0}, "--overwrite")
    arrays, rows = result.snapshot(0), result.diagnostics()
    return (
        arrays["density"].max() / arrays["phi"].max() ** 2,
        rows["mass"][0],
        rows["field_energy"][0],
    )


def blob_error(vlasta, cells, steps):
    """Of a blob on the pole, after one turn of a uniform density in an ellipse, over its height."""
    period = 2 * np.pi * (0.7**2 + 1.3**2) / (0.7 * 1.3)
    settings = {"initial.density": "1 + 1e-6*exp(-(x^2 + y^2)/0.02)", "time.dt": period / steps}
    result = vlasta.run(
        CONFIG, disc("Shafranov", cells) | settings | {"time.steps": steps}, "--overwrite"
    )
    return 1e6 * np.abs(result.snapshot(steps)["density"] - result.snapshot(0)["density"]).max()


def shifted_ring_rate(vlasta):
    """The ring's own drift hides the mode, so a run without it is taken away."""
    settings = {"time.end": 50, "output.moments_every": 0, "output.snapshot_every": 10}
    seeded, plain = (
        vlasta.run(CONFIG, settings | {"constants.epsilon": it}, "--overwrite", output=f"ring{it}")
        for it in (1e-6, 0)
    )
    steps = np.arange(150, 251, 10)
    r, theta = seeded.snapshot(0)["r"], seeded.snapshot(0)["theta"][:, None]
    weights = np.sqrt(r * (1 - 0.6 * r * np.cos(theta)))
    sizes = [
        np.linalg.norm(weights * (seeded.snapshot(it)["phi"] - plain.snapshot(it)["phi"]))
        for it in steps
    ]
    return np.polyfit(0.2 * steps, np.log(sizes), 1)[0]


MERGER = np.array([94.13, 35.76, 13.20, 6.14, 3.45, 2.20]) * 1e-9
"""The linear response of `phi_fluctuation`, at t = 0, 2, 4 and so on."""


def merger(vlasta, cells, end):
    vortices = (f"1e-4*exp(-((x - {0.08 * it})^2 + (y + {0.14 * it})^2)/0.0128)" for it in (1, -1))
    settings = {
        "initial.density": " + ".join(vortices).replace("- -", "+ ").replace("+ -", "- "),
        "time.dt": 0.1,
        "time.end": end,
    }
    rows = vlasta.run(
        CONFIG, disc("circle", cells) | STEADY | settings, "--overwrite"
    ).diagnostics()
    return rows["phi_fluctuation"][::20], np.abs(rows["mass"] / rows["mass"][0] - 1).max()
