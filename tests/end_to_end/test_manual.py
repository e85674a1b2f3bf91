"""Runs the commands, configs and Python that the manual shows, and follows its links."""

import os
import re
import shlex
import shutil
import subprocess
import tomllib
from pathlib import Path

import matplotlib
import pytest
from program import CONFIGS, EXECUTABLE, MPIRUN, ROOT

from vlasta.cases import Case

PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted(ROOT.glob("docs/*.md"))]
LANDAU = CONFIGS / "landau_k05.toml"
# These build, install, submit jobs or run the tests. Only the files that they name are checked.
NOT_RUN = re.compile(r"quickstart|cmake|pip install|python3 |SBATCH|export ")
WHOLE_RUNS = ("tutorial", "plots")
SHORT_RUNS = """
command=$1; shift
case $command in
  run) set -- "$@" --set time.steps=2 ;;
  tune) set -- "${@/#60/1}"; [[ $* == *--budget* ]] || set -- "$@" --budget 1 ;;
esac
set -- "$command" "$@"
"""


def blocks_of(page):
    return re.findall(r"^```(\w*)\n(.*?)^```", page.read_text(), re.MULTILINE | re.DOTALL)


def write_command(path, script):
    path.write_text(f"#!/bin/bash\n{script}\n")
    path.chmod(0o755)


def merged(base, part):
    if not isinstance(part, dict) or not isinstance(base, dict):
        return part
    if "file" in part:
        base = {key: it for key, it in base.items() if key not in ("density", "velocity")}
    return base | {key: merged(base.get(key), value) for key, value in part.items()}


def check_config(text):
    """A part of one is added to a Landau case."""
    tables = tomllib.loads(text)
    if "model" not in tables:
        tables = merged(tomllib.loads(LANDAU.read_text()), tables)
    if "rank_grid" in text:
        tables = merged(
            tomllib.loads((CONFIGS / "landau_2d2v.toml").read_text()), tomllib.loads(text)
        )
        tables["species"]["ions"] = tables["species"]["electrons"]
    Path("shown.toml").write_text(Case.of(tables, None).text)
    ranks = re.search(r"(\d+) ranks", text)
    cluster = ["--ranks", ranks[1], "--ranks-per-host", "1"] if ranks else []
    subprocess.run([EXECUTABLE, "check", "shown.toml", *cluster], check=True)


@pytest.mark.parametrize("page", [it for it in PAGES if blocks_of(it)], ids=lambda it: it.stem)
def test_what_a_page_shows_works(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    matplotlib.use("agg")
    Path("configs").symlink_to(CONFIGS)
    shutil.copy(LANDAU, "case.toml")
    shutil.copy(Path(__file__).with_name("gx_deck.in"), "cyclone.in")
    shortening = "" if page.stem in WHOLE_RUNS else SHORT_RUNS
    write_command(tmp_path / "vlasta", f'{shortening}exec {shlex.quote(str(EXECUTABLE))} "$@"')
    launcher = shlex.join([shutil.which(MPIRUN[0]), *MPIRUN[1:]])
    write_command(tmp_path / "mpirun", f'exec {launcher} "$@"')
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    names = {}
    for language, text in blocks_of(page):
        if language == "toml":
            check_config(text)
        elif language == "python":
            exec(text, names)
        elif language == "sh" and not NOT_RUN.search(text):
            subprocess.run(["bash", "-exc", text], check=True)


def anchors_of(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", it.lower()).replace(" ", "-") for it in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda it: it.stem)
def test_links_and_named_files_exist(page):
    text = page.read_text()
    for target, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text):
        linked = page.parent / target if target else page
        assert linked.exists() and (not anchor or anchor in anchors_of(linked)), (target, anchor)
    folders = "configs|examples|perf|python|scripts|solver|codelets|tests|validation"
    named = re.findall(rf"(?<![\w/])(?:{folders})/[a-z_0-9/-]+\.\w+", text)
    assert [it for it in named if not (ROOT / it).exists()] == []
    assert page.parent == ROOT or f"docs/{page.name}" in PAGES[0].read_text()
