"""Turns a config and its overrides, as Python gives them, into what the solver reads."""

import json
import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from . import _core
from .errors import InputError

FilePath = str | os.PathLike[str]
Config = FilePath | Mapping[str, Any]
Settings = Mapping[str, Any]


def toml_value(value: object) -> str:
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays
        value = value.tolist()
    if isinstance(value, os.PathLike):
        value = os.fspath(value)
    if isinstance(value, bool | str):
        return json.dumps(value, ensure_ascii=False)
    if isinstance(value, int | float):
        return repr(value)
    if isinstance(value, Mapping):
        return "{" + ", ".join(toml_entries(value)) + "}"
    if isinstance(value, Iterable):
        return "[" + ", ".join(map(toml_value, value)) + "]"
    raise InputError(f"a config cannot hold {value!r}: use numbers, strings, lists and dicts")


def toml_entries(table: Mapping[Any, Any]) -> list[str]:
    return [f"{toml_value(str(key))} = {toml_value(value)}" for key, value in table.items()]


@dataclass(frozen=True)
class Case:
    file: str
    overrides: list[str]
    """Each KEY=VALUE, as `--set` takes it."""
    text: str | None = None

    @staticmethod
    def of(config: Config, settings: Settings | None) -> "Case":
        overrides = [f"{key}={toml_value(value)}" for key, value in (settings or {}).items()]
        if isinstance(config, Mapping):
            return Case("config", overrides, "\n".join(toml_entries(config)))
        return Case(os.fspath(config), overrides)

    def for_solver(self) -> _core.Case:
        return _core.Case(os.fsencode(self.file), self.overrides, self.text)


def earlier_results(*, overwrite: bool, resume: bool = False) -> _core.Earlier:
    if overwrite and resume:
        raise InputError("choose either overwrite or resume")
    if resume:
        return _core.Earlier.resume
    return _core.Earlier.overwrite if overwrite else _core.Earlier.refuse


def ranks_of(comm: Any) -> int | None:
    return None if comm is None or comm.Get_size() == 1 else int(comm.py2f())
