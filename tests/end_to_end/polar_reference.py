"""The cylinder's models in plain NumPy, with dense matrices, written from the equations."""

import numpy as np


def band(size, weights, periodic=False):
    """Row i has the weights around column i."""
    reach = len(weights) // 2
    if periodic:
        return sum(w * np.roll(np.eye(size), k - reach, axis=1) for k, w in enumerate(weights))
    return sum(w * np.eye(size, k=k - reach) for k, w in enumerate(weights))


def along(matrix, values, axis):
    return np.moveaxis(np.tensordot(matrix, values, (1, axis)), 0, axis)


def cardinal(nodes, positions):
    """The weights of a spline3 through these nodes, with no knot at the second and last but one."""

    def basis(x):
        powers = [x**power for power in range(4)]
        return np.stack(powers + [np.maximum(x - knot, 0) ** 3 for knot in nodes[2:-2]], axis=-1)

    return basis(positions) @ np.linalg.inv(basis(nodes))


def periodic_cardinal(size, positions):
    """The same on nodes 0 ... size - 1 of a periodic line."""
    distance = np.abs((positions[..., None] - np.arange(size) + size / 2) % size - size / 2)
    spline = (np.maximum(2 - distance, 0) ** 3 - 4 * np.maximum(1 - distance, 0) ** 3) / 6
    return spline @ np.linalg.inv(band(size, np.array([1, 4, 1]) / 6, True))


def cubic(size, positions, periodic):
    """The weights of the polynomial through the four nearest nodes."""
    first = np.floor(positions).astype(int) - 1
    first = first if periodic else np.clip(first, 0, size - 4)
    powers = (positions - first)[..., None] ** np.arange(4)
    weights = powers @ np.linalg.inv(np.vander(np.arange(4), increasing=True))
    return np.einsum("...k,...kn", weights, np.eye(size)[(first[..., None] + np.arange(4)) % size])


class Cylinder:
    """With the profiles of itg.toml. Arrays are (mu, v, z, theta, r)."""

    def __init__(self, snapshot, weights, zonal, differences):
        self.r, self.theta, self.z, self.v = (
            snapshot[name] for name in ("r", "theta", "z", "ions/v")
        )
        self.h, self.dtheta, self.dz, self.dv = (
            axis[1] - axis[0] for axis in (self.r, self.theta, self.z, self.v)
        )
        self.mu = snapshot.get("ions/mu", np.zeros(1))
        self.weights, self.zonal, self.differences = weights, zonal, differences
        self.temperature = np.exp(-0.27586 * 1.45 * np.tanh((self.r - 7.3) / 1.45))
        self.speed = self.v[:, None, None, None]
        energy = self.speed**2 / 2 + self.mu[:, None, None, None, None]
        self.equilibrium = self.density(self.r) * np.exp(-energy / self.temperature)
        self.equilibrium /= np.sqrt(2 * np.pi * self.temperature)
        if len(self.mu) > 1:
            self.equilibrium /= self.temperature

    @staticmethod
    def density(r):
        return np.exp(-0.055 * 2.9 * np.tanh((r - 7.3) / 2.9))

    def invert(self, source, stiffness, density, shielding, zonal=False):
        r, h = self.r[1:-1], self.h
        below, above = ((r + s) * density(r + s) / (r * density(r) * h**2) for s in (-h / 2, h / 2))
        radial = np.diag(below + above) - np.diag(above[:-1], 1) - np.diag(below[1:], -1)
        waves = np.fft.fft2(source, axes=(0, 1))
        solved = np.zeros_like(waves)
        for n, m in np.ndindex(waves.shape[:2]):
            wave = min(m, len(self.theta) - m)
            shield = 0 * r if zonal and n == m == 0 else shielding[1:-1]
            matrix = stiffness * (radial + np.diag(wave**2 / r**2)) + np.diag(shield)
            solved[n, m, 1:-1] = np.linalg.solve(matrix, waves[n, m, 1:-1])
        return np.fft.ifft2(solved, axes=(0, 1)).real

    def gyroaverage(self, values, mu):
        return self.invert(values, mu / 2, np.ones_like, np.ones_like(self.r))

    def potential(self, f):
        departures = (f - self.equilibrium).sum(axis=1) * self.dv
        rings = zip(departures, self.mu, self.weights, strict=True)
        charge = sum(weight * self.gyroaverage(ring, mu) for ring, mu, weight in rings)
        source = charge / self.density(self.r)
        return self.invert(source, 1, self.density, 1 / self.temperature, self.zonal)

    def around(self, values, axis, step):
        size = values.shape[axis]
        if self.differences:
            return along(band(size, np.array([1, -8, 0, 8, -1]) / (12 * step), True), values, axis)
        factors = 2j * np.pi * np.fft.fftfreq(size, step)
        return along(
            np.fft.ifft(factors[:, None] * np.fft.fft(np.eye(size)), axis=0).real, values, axis
        )

    def outwards(self, psi):
        if self.differences:
            wide = np.pad(psi, [(0, 0)] * (psi.ndim - 1) + [(2, 2)], "reflect", reflect_type="odd")
            return (8 * (wide[..., 3:-1] - wide[..., 1:-3]) - wide[..., 4:] + wide[..., :-4]) / (
                12 * self.h
            )
        slopes = np.zeros((len(self.r), len(self.r)))
        for node, row in enumerate(slopes):
            first = np.clip(node - 2, 0, len(self.r) - 5)
            offsets = np.arange(first, first + 5) - node
            row[first : first + 5] = np.linalg.inv(np.vander(offsets, increasing=True))[1] / self.h
        return psi @ slopes.T

    def flow(self, f):
        """Along r, theta and v, each over (mu, 1, z, theta, r)."""
        phi = self.potential(f)
        psi = np.array([[self.gyroaverage(phi, mu)] for mu in self.mu])
        return (
            -self.around(psi, 3, self.dtheta) / self.r,
            self.outwards(psi),
            -self.around(psi, 2, self.dz),
            psi,
        )

    def rate(self, f):
        radial, poloidal, parallel, _ = self.flow(f)
        axes = (
            (self.r * radial, 4, self.h, "reflect"),
            (poloidal, 3, self.dtheta, "wrap"),
            (self.r * self.speed, 2, self.dz, "wrap"),
            (self.r * parallel, 1, self.dv, "constant"),
        )
        divergence = 0
        for flux, axis, step, ends in axes:
            widths = [(2, 2) if other == axis else (0, 0) for other in range(5)]
            odd = {"reflect_type": "odd"} if ends == "reflect" else {}
            u = np.pad(flux + 0 * f, widths, "edge" if ends == "constant" else ends, **odd)
            g = np.pad(f, widths, ends)
            nodes = np.arange(f.shape[axis]) + 2
            for k, weight in ((1, 8), (-1, -8), (2, -1), (-2, 1)):
                pair = u.take(nodes, axis) + u.take(nodes + k, axis)
                divergence += weight * pair * g.take(nodes + k, axis) / (24 * step)
        return -divergence / self.r

    def runge_kutta(self, f, dt):
        first = self.rate(f)
        second = self.rate(f + dt / 2 * first)
        third = self.rate(f + dt / 2 * second)
        return f + dt / 6 * (first + 2 * second + 2 * third + self.rate(f + dt * third))

    def drift(self, f, dt):
        feet = np.arange(len(self.z)) - self.v[:, None] * dt / self.dz
        return np.einsum("vab,mvbtr->mvatr", periodic_cardinal(len(self.z), feet), f)

    def kick(self, f, flow, dt):
        """So many zeros follow the line that it is as good as endless."""
        feet = np.arange(len(self.v))[:, None, None, None] - flow[2] * dt / self.dv
        weights = periodic_cardinal(len(self.v) + 64, feet)[..., : len(self.v)]
        return np.einsum("mvztrb,mbztr->mvztr", weights, f)

    def swirl(self, f, flow, dt):
        radial, poloidal = flow[0][:, 0], flow[1][:, 0]
        rings, rows = np.arange(len(self.r)), np.arange(len(self.theta))[:, None]
        ring = np.clip(rings - dt / 2 * radial / self.h, 0, rings[-1])
        row = rows - dt / 2 * poloidal / (self.r * self.dtheta)
        turn = len(self.theta)
        across, around = cubic(len(rings), ring, False), cubic(turn, row, True)
        radial, poloidal = (
            np.einsum("mztra,mztrb,mzab->mztr", around, across, u) for u in (radial, poloidal)
        )
        row = rows - dt * poloidal / ((self.r[0] + ring * self.h) * self.dtheta)
        ring = rings - dt * radial / self.h
        weights = periodic_cardinal(turn, row), cardinal(rings / rings[-1], ring / rings[-1])
        moved = np.einsum("mztra,mztrb,mvzab->mvztr", *weights, f, optimize=True)
        moved = np.where(ring[:, None] < -1e-12, self.equilibrium[..., :1], moved)
        return np.where(ring[:, None] > rings[-1] + 1e-12, self.equilibrium[..., -1:], moved)

    def balanced(self, before, after, psi):
        """With each plane's integrals of f and psi f as they were before."""
        size = np.abs(after - self.equilibrium)
        shapes = np.stack([1 + 0 * psi, psi], axis=-1)
        matrix = np.einsum("r,mvztr,mvztri,mvztrj->mvzij", self.areas(), size, shapes, shapes)
        matrix[..., 1, 1] *= 1 + 1e-6
        excess = np.einsum("r,mvztr,mvztri->mvzi", self.areas(), after - before, shapes)
        shares = np.linalg.solve(matrix, excess[..., None])[..., 0]
        return after - size * np.einsum("mvzi,mvztri->mvztr", shares, shapes)

    def drift_frequency(self):
        r, densities = self.r[1:-1], self.equilibrium.sum(axis=1) * self.dv
        across = np.arange(1, (len(self.theta) + 1) // 2)[:, None] / r
        slopes = (densities[:, 0, :, 2:] - densities[:, 0, :, :-2]) / (2 * self.h)
        pade = 1 + self.mu[:, None, None] * across**2 / 2
        drive = across * np.tensordot(self.weights, slopes / pade**2, 1)
        return np.abs(drive / (self.density(r) * (1 / self.temperature[1:-1] + across**2))).max()

    def step(self, f, dt):
        if self.differences:
            return self.runge_kutta(f, dt)
        drifted = self.drift(f, dt / 2)
        reach = 1 / 2 + (self.drift_frequency() * dt) ** 2 / 8
        flow = self.flow(self.swirl(drifted, self.flow(f), reach * dt))
        kicked = self.kick(drifted, flow, dt / 2)
        f = self.balanced(kicked, self.swirl(kicked, flow, dt), flow[3])
        return self.drift(self.kick(f, flow, dt / 2), dt / 2)

    def areas(self):
        return self.r * self.h * np.where(np.arange(len(self.r)) % (len(self.r) - 1) == 0, 0.5, 1)

    def integral(self, values):
        """Over space, of an array over (z, theta, r)."""
        return (values * self.areas()).sum() * self.dtheta * self.dz

    def moment(self, values):
        return np.tensordot(self.weights, values.sum(axis=1), 1) * self.dv
