"""Fixtures for tests of the `vlasta` program, which the variable VLASTA names."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

import pytest
from program import PACKAGE, Program

sys.path.insert(0, str(PACKAGE))


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "bit_exact: CTest repeats it at each lower SIMD level")


def pytest_itemcollected(item: pytest.Function) -> None:
    """A test of the CPU that wants the same bits from two runs says so in its name."""
    is_about_kernels = not re.search("test_(gpu|python|every_policy)", item.nodeid)
    if re.search(r"_bits?(_|$)", item.originalname) and is_about_kernels:
        item.add_marker("bit_exact")


@pytest.fixture
def vlasta(tmp_path: Path) -> Iterator[Program]:
    """The program, working in a folder of this test's own."""
    with Program(tmp_path) as program:
        yield program


@pytest.fixture(scope="module")
def module_vlasta(tmp_path_factory: pytest.TempPathFactory) -> Iterator[Program]:
    """The same, for runs that the tests of one file share."""
    with Program(tmp_path_factory.mktemp("module")) as program:
        yield program
