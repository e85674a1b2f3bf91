"""The gyrokinetic slab on a GPU against the same runs on the CPU."""

import re

import pytest
from slab_case import CONFIG, assert_slabs_agree, rough

GPU = {"runtime.cpus": 0, "runtime.gpus": 1}
CPU = {"runtime.cpus": 2, "runtime.gpus": 0}
TILES = {"granularity.space_blocks": 3, "granularity.batch": 4}
ODD = (21, 15, 7, 5, 3)
CASES = {
    "even": ((32, 16, 8, 8, 4), {}, 1),
    "odd-tiled": (ODD, TILES, 1),
    "unfused": (ODD, TILES | {"granularity.fuse": False}, 1),
    "shielded": (ODD, {"plasma.zonal_response": False}, 1),
    "long-z": ((4, 6, 37, 3, 2), {}, 1),
    "no-bracket": ((1, 7, 1, 4, 2), {}, 1),
    "beside-cpus": (ODD, TILES | {"runtime.cpus": 2, "runtime.scheduler": "eager"}, 1),
    "transpose": (ODD, {"runtime.exchange": "transpose"}, 2),
    "halo": (ODD, {"runtime.exchange": "halo"}, 2),
    "larger-than-gpu": ((64, 32, 16, 16, 4), {"runtime.gpu_memory_mib": 50}, 1),
}


@pytest.fixture(scope="module", autouse=True)
def needs_gpu(module_vlasta):
    if re.search(r"Workers:.* (\d+) GPU", module_vlasta("info").stdout)[1] == "0":
        pytest.skip("no GPU")


@pytest.mark.parametrize(("points", "settings", "ranks"), CASES.values(), ids=CASES)
def test_cuda_agrees_with_the_cpu(vlasta, points, settings, ranks):
    is_streamed = "runtime.gpu_memory_mib" in settings
    case = rough(points, steps=2, dt=2e-4) if is_streamed else rough(points, steps=20, dt=0.01)
    physics = {key: value for key, value in settings.items() if key.startswith("plasma.")}
    result = vlasta.run(CONFIG, case | GPU | settings, output="gpu", ranks=ranks)
    assert sum(counts["cuda"] for counts in result.summary()["tasks"].values()) > 0
    print(assert_slabs_agree(result, vlasta.run(CONFIG, case | CPU | physics, output="cpu")))


def test_a_resume_on_the_gpu_repeats_every_bit(vlasta):
    case = rough(ODD, steps=6, dt=0.3) | GPU | {"output.checkpoint_every": 3}
    case |= {f"output.{kind}_every": 3 for kind in ("snapshot", "moments", "slices")}
    whole = vlasta.run(CONFIG, case, output="whole")
    vlasta.run(CONFIG, case | {"time.steps": 3})
    assert_slabs_agree(vlasta.run(CONFIG, case, "--resume"), whole, tolerance=0)


def test_a_stop_between_substeps_on_the_gpu_repeats_every_bit(vlasta):
    case = rough(ODD, steps=2, dt=1) | GPU
    whole = vlasta.run(CONFIG, case, output="whole")
    stopped = vlasta.run(CONFIG, case | {"time.wall_limit": 1e-9}, status=3)
    assert len(stopped.diagnostics()["time"]) == 1
    assert_slabs_agree(vlasta.run(CONFIG, case, "--resume"), whole, tolerance=0)
