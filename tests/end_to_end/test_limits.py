"""Input past a stated limit is refused, under a memory cap and with little work."""

import pytest
from program import CONFIGS, IS_SANITIZED, set_options

# AddressSanitizer reserves terabytes, and is slow.
CAPS = [] if IS_SANITIZED else ["prlimit", f"--as={6 << 30}", "--cpu=10"]
SPECIES = "{charge = 1, mass = 1, distribution = 0}"


def species(count):
    return {f"species.s{index}": SPECIES for index in range(count)}


def points(count, *axes):
    return {f"grid.{axis}.points": count for axis in axes}


FINEST = {"granularity.space_blocks": 256, "granularity.velocity_blocks": 256}
CASES = {
    "an axis": ("landau_k05.toml", points(2**24 + 1, "x"), "grid.x.points"),
    "space": ("landau_2d2v.toml", points(2**16, "x", "y"), "grid"),
    "memory in 1D1V": ("landau_k05.toml", points(2**24, "x", "vx"), "not enough memory"),
    "memory in 3D3V": (
        "landau_3d3v.toml",
        points(1024, "x", "y", "z", "vx", "vy", "vz"),
        "not enough memory",
    ),
    "memory with walls": (
        "sheath.toml",
        points(2**20, "x") | {"species.ions.vx.points": 2**22},
        "not enough memory",
    ),
    "memory in a cylinder": ("itg.toml", points(8192, "r", "theta", "v"), "not enough memory"),
    "memory in a slab": ("slab_itg.toml", points(1024, "x", "y", "z", "v"), "not enough memory"),
    "radii": ("diocotron.toml", points(8193, "r"), "grid.r.points"),
    "steps": ("landau_k05.toml", {"time.steps": 10**9 + 1}, "time.steps"),
    "end": ("landau_k05.toml", {"time.end": 1e300}, "time.end"),
    "blocks": ("landau_k05.toml", {"granularity.space_blocks": 2**30 + 1}, "space_blocks"),
    "tiles": ("landau_k05.toml", points(256, "x") | species(63) | FINEST, "tiles"),
    "species": ("landau_k05.toml", species(64), "species"),
    "an expression": ("landau_k05.toml", {"species.electrons.density": "x+" * 2048 + "1"}, "4096"),
    "components": ("itg_pca.toml", {"pca.components": 1025}, "pca.components"),
}


@pytest.mark.parametrize("name", CASES)
def test_run_refuses(vlasta, name):
    config, settings, named = CASES[name]
    result = vlasta.run(config, settings | {"runtime.gpus": 0}, wrapper=CAPS, status=2)
    assert named in result.error()
    assert not result.folder.exists()


@pytest.mark.skipif(IS_SANITIZED, reason="needs the memory cap")
@pytest.mark.parametrize(
    ("config", "settings", "named"),
    [
        ("landau_k05.toml", {"runtime.cpus": 4096}, "runtime.cpus"),
        # Each worker's scratch memory is 400 MiB.
        ("sheath.toml", points(2**20, "x") | {"runtime.cpus": 4}, "not enough memory"),
    ],
)
def test_what_outgrows_the_address_space_is_refused(vlasta, config, settings, named):
    result = vlasta.run(config, settings | {"runtime.gpus": 0}, wrapper=CAPS, status=2)
    assert named in result.error()
    assert "ulimit -v" in result.error()
    assert not result.folder.exists()


def test_the_limits_themselves_are_accepted(vlasta):
    settings = species(63) | {"time.steps": 10**9, "species.electrons.density": "x+" * 2047 + "10"}
    report = vlasta("check", CONFIGS / "landau_k05.toml", *set_options(settings)).stdout
    assert "The case is valid" in report
