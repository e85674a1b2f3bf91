"""Seeded grids that no kernel was tuned for."""

import math
import random

Points = tuple[int, ...]


def next_prime(least: int) -> int:
    candidates = range(max(least, 2), 2 * least + 3)
    return next(n for n in candidates if all(n % it for it in range(2, math.isqrt(n) + 1)))


def shaped(draw: random.Random, total: float, shares: list[float]) -> Points:
    """About `total` points, of whose logarithm each axis takes roughly its share."""
    weights = [share * draw.uniform(0.9, 1.1) for share in shares]
    return tuple(math.ceil(total ** (weight / sum(weights))) for weight in weights)


def large_grids(seed: int) -> list[Points]:
    """Each has over 10^7 points."""
    draw = random.Random(seed)

    def grid(*shares: float) -> Points:
        return shaped(draw, draw.uniform(2e7, 6e7), list(shares))

    primes = [tuple(map(next_prime, grid(*[1] * axes))) for axes in (2, 4, 6)]
    lopsided = [grid(5, 2), grid(2, 5), grid(3, 3, 2, 2), grid(2, 2, 3, 3)]
    lopsided += [grid(*draw.sample([5, 2, 3, 3], 4)), grid(4, 4, 4, 5, 5, 5)]
    return primes + lopsided


def tiny_grids(seed: int) -> list[Points]:
    draw = random.Random(seed)
    return [shaped(draw, 1e4, [1] * axes) for axes in (2, 4)]
