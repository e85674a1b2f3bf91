"""Fixtures for tests of the `vlasta` program, which the variable VLASTA names."""

from collections.abc import Iterator
from pathlib import Path

import pytest
from program import Program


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
