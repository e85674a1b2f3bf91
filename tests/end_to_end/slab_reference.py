"""The gyrokinetic slab in NumPy, with the bracket as a direct convolution and g itself as state."""

import tomllib

import numpy as np


def ring_average(function, argument):
    """Both J0 and Gamma0 are averages over a ring, for which the trapezium rule is exact."""
    angles = np.linspace(0, 2 * np.pi, 256, endpoint=False)
    return function(argument[..., None], np.cos(angles)).mean(axis=-1)


class Slab:
    """Arrays of waves are (mu, v, z, ky, kx), with the modes of y and x in rising order."""

    def __init__(self, config_file):
        config = tomllib.loads(config_file.read_text())
        grid, plasma = config["grid"], config["plasma"]
        self.points = {axis: grid[axis]["points"] for axis in "xyz"}
        names = {"pi": np.pi, **config.get("constants", {})}
        lengths = {it: eval(f"{grid[it]['max']} - ({grid[it]['min']})", names) for it in "xyzv"}
        self.volume = lengths["x"] * lengths["y"] * lengths["z"]
        self.modes = {
            axis: np.arange(-((count - 1) // 2), (count - 1) // 2 + 1)
            for axis, count in self.points.items()
        }
        self.kx = 2 * np.pi / lengths["x"] * self.modes["x"][None, :]
        self.ky = 2 * np.pi / lengths["y"] * self.modes["y"][:, None]
        along_z = np.rint(np.fft.fftfreq(self.points["z"]) * self.points["z"])
        kz = np.where(np.isin(along_z, self.modes["z"]), along_z, 0) * 2 * np.pi / lengths["z"]
        self.kz = kz[:, None, None]

        dv = lengths["v"] / grid["v"]["points"]
        self.v = (grid["v"]["min"] + dv * np.arange(grid["v"]["points"])).reshape(1, -1, 1, 1, 1)
        nodes, weights = np.polynomial.laguerre.laggauss(grid["mu"]["points"])
        mu = nodes.reshape(-1, 1, 1, 1, 1)
        self.weights = dv * weights.reshape(mu.shape) * np.exp(mu)
        self.maxwellian = np.exp(-(self.v**2) / 2 - mu) / np.sqrt(2 * np.pi)
        self.energy = self.v**2 / 2 + mu
        self.drive = 1 + plasma["eta"] * (self.energy - 1.5)

        squared = self.kx**2 + self.ky**2
        self.j0 = ring_average(lambda a, c: np.cos(a * c), np.sqrt(2 * mu * squared))
        gamma0 = ring_average(lambda b, c: np.exp(b * (c - 1)), squared)
        self.shielding = plasma["tau"] + 1 - gamma0
        self.unshielded = plasma["tau"] * plasma["zonal_response"] * (self.ky == 0)
        self.damping = plasma["hyperviscosity"] * squared**2
        self.nonlinear = plasma["nonlinear"]

    def waves(self, values):
        spectrum = np.fft.fft2(values, norm="forward")
        return spectrum[..., self.modes["y"][:, None], self.modes["x"]]

    def values(self, waves):
        spectrum = np.zeros((*waves.shape[:-2], self.points["y"], self.points["x"]), complex)
        spectrum[..., self.modes["y"][:, None], self.modes["x"]] = waves
        return np.fft.ifft2(spectrum, norm="forward").real

    def moment(self, g, factor=1):
        return (self.weights * factor * self.j0 * g).sum(axis=(0, 1))

    def phi(self, g):
        density = self.moment(g)
        mean = density.mean(axis=0)
        of_mean = self.shielding - self.unshielded
        # A zonal response leaves the mean over the box free, and it is taken as 0.
        zonal = np.divide(mean, of_mean, out=np.zeros_like(mean), where=of_mean > 1e-14)
        return (density - mean) / self.shielding + zonal

    def bracket(self, psi, g):
        """Each wave of psi shifts all those of g, and what leaves the grid is dropped."""
        rows, columns = g.shape[-2:]
        wide = np.zeros((*g.shape[:-2], 2 * rows - 1, 2 * columns - 1), complex)
        for row, column in np.ndindex(rows, columns):
            cross = self.ky[row, 0] * self.kx - self.kx[0, column] * self.ky
            wave = psi[..., row, column, None, None]
            wide[..., row : row + rows, column : column + columns] += cross * wave * g
        return wide[..., rows // 2 : rows // 2 + rows, columns // 2 : columns // 2 + columns]

    def rate(self, g):
        psi = self.j0 * self.phi(g)
        along_z = np.fft.fft(g + psi * self.maxwellian, axis=2)
        streaming = self.v * np.fft.ifft(1j * self.kz * along_z, axis=2)
        linear = streaming + self.drive * self.maxwellian * 1j * self.ky * psi + self.damping * g
        return -linear - (self.bracket(psi, g) if self.nonlinear else 0)

    def step(self, g, dt):
        first = self.rate(g)
        second = self.rate(g + dt / 2 * first)
        third = self.rate(g + dt / 2 * second)
        return g + dt / 6 * (first + 2 * second + 2 * third + self.rate(g + dt * third))

    def diagnostics(self, g):
        def integral(waves):
            return self.volume * waves.real.mean(axis=0)

        phi = self.phi(g)
        phi_squared = integral(np.abs(phi) ** 2)
        entropy = integral((self.weights * np.abs(g) ** 2 / self.maxwellian).sum(axis=(0, 1))) / 2
        zonal_squared = self.volume * np.abs(phi.mean(axis=0)) ** 2
        energy = entropy + (self.shielding * phi_squared - self.unshielded * zonal_squared) / 2
        flow = np.conj(-1j * self.ky * phi)
        flux = integral(self.moment(g, self.energy) * flow) / self.volume

        def by(axis, values):
            summed = values.sum(axis={"x": 0, "y": 1}[axis])
            return np.bincount(np.abs(self.modes[axis]), summed)

        return {
            "phi_fluctuation": np.sqrt(by("y", phi_squared)[1:].sum()),
            "entropy": entropy.sum(),
            "free_energy": energy.sum(),
            "heat_flux": flux.sum(),
            "drive": integral(self.moment(g, self.drive) * flow).sum(),
            "dissipation": 2 * (self.damping * energy).sum(),
            "phi_spectrum_kx": by("x", phi_squared),
            "phi_spectrum_ky": by("y", phi_squared),
            "free_energy_spectrum_kx": by("x", energy),
            "free_energy_spectrum_ky": by("y", energy),
            "heat_flux_spectrum_ky": by("y", flux),
        }
