"""The units of each model's arrays, as its page of the manual defines them."""

import re
from typing import Any

CARTESIAN = {
    "(field_)?time": "1/ω_p",
    "[xyz]|wall|._weight": "λ_D",
    "v[xyz]|flow_.": "v_th",
    "phi|wall_potential|mode_(real|imag)": "T/e",
    "e[xyz](_mode_.*)?": "T/(e λ_D)",
    "b[xyz](_mode_.*)?": "m ω_p/e",
    "j[xyz]": "e n v_th",
    "f|f_.*|min_f": "n/v_th^{velocities}",
    "density": "n",
    "temperature": "T",
    "pressure_..": "n T",
    "heat_flux_.": "n T v_th",
    ".*mass|outflow": "n m λ_D^{positions}",
    "momentum_.": "n m v_th λ_D^{positions}",
    ".*_energy|drive_work": "n T λ_D^{positions}",
}
BY_LIGHT = {"λ_D": "d_e", "v_th": "c", "T": "mc²"}
"""Where c is 1, lengths are in skin depths."""
GUIDING_CENTRES = {
    "time": "ε₀B/ρ₀",
    "[rxy]": "L",
    "density.*": "ρ₀",
    "phi|mode_(real|imag|norm)": "ρ₀L²/ε₀",
}
POLAR_IONS = {
    "time": "1/Ω",
    "[rxyz]": "ρ",
    "v": "c",
    "mu": "T/B",
    "phi|zonal_potential|mode_(real|imag|norm)": "T/e",
    "density": "n",
    "energy_density": "n T",
    "temperature_profile": "T",
    ".*heat_flux.*": "n T c",
    ".*_energy": "n T ρ³",
}
LOCAL = {
    "time|mean_from": "L/v₀",
    "[xy]": "ρ₀",
    "z": "L",
    "k[xy]": "1/ρ₀",
    "v": "v_s",
    "mu": "T/B₀",
    "growth_rate|frequency|hyperviscosity": "v₀/L",
    "phi|zonal_potential|mode_(real|imag)": "ρ* T₀/e",
    "apar": "ρ* ρ₀B₀",
    ".*heat_flux.*": "n₀T₀v₀ρ*²",
    ".*particle_flux.*": "n₀v₀ρ*²",
}
OF_MODELS = {
    "vlasov-poisson": CARTESIAN,
    "vlasov-maxwell": CARTESIAN,
    "guiding-centre": GUIDING_CENTRES,
    "drift-kinetic": POLAR_IONS,
    "gyrokinetic": POLAR_IONS,
    "gyrokinetic-slab": LOCAL,
    "flux-tube": LOCAL,
}
UNNAMED = "normalised"


class Units:
    def __init__(self, tables: dict[str, Any]) -> None:
        """Those of a run's config."""
        self.table = {"theta": "rad", **OF_MODELS.get(tables.get("model", ""), {})}
        if tables.get("field", {}).get("light_speed") == 1:
            for names, unit in self.table.items():
                self.table[names] = re.sub("|".join(BY_LIGHT), lambda it: BY_LIGHT[it[0]], unit)
        axes = {*tables.get("grid", {}), *next(iter(tables.get("species", {}).values()), {})}
        self.counts = {
            "positions": len(axes & {"x", "y", "z"}),
            "velocities": len(axes & {"vx", "vy", "vz"}),
        }

    def of(self, path: str) -> str:
        name = path.rpartition("/")[2]
        unit = next((it for names, it in self.table.items() if re.fullmatch(names, name)), UNNAMED)
        return unit.format(**self.counts).replace("^1", "")
