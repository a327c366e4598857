"""Set up whatever is missing, then serve the app or run its checks. Needs only Python 3.14 and Node.js 26."""

import argparse
import os
import subprocess
import sys
import venv
from pathlib import Path

from tooling.cache import ROOT, digest
from tooling.packages import install_node_modules, program

ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
MADE_BY = ENVIRONMENT / f"made-by-{sys.implementation.cache_tag}"  # another Python's is made anew
PINS = ROOT / "requirements/constraints.txt"


def run(*command: str | Path) -> None:
    if status := subprocess.run(command, cwd=ROOT).returncode:
        sys.exit(status)


def install(requirement: str) -> None:
    """Into .venv, again only when the dependencies have changed."""
    wanted = digest(requirement.encode(), PINS.read_bytes(), (ROOT / "pyproject.toml").read_bytes())
    receipt = ENVIRONMENT / f"installed-{wanted}"
    if not receipt.exists():
        print("Installing the Python packages into .venv", flush=True)
        if not MADE_BY.exists():
            venv.create(ENVIRONMENT, clear=True, with_pip=True, symlinks=os.name != "nt")
            MADE_BY.touch()
        run(PYTHON, "-m", "pip", "install", "--quiet", "--constraint", PINS, "--editable", requirement)
        receipt.touch()
    install_node_modules()


def serve(options: list[str]) -> None:
    install(".")
    run(PYTHON, "build.py", "--serve", *options)


def test(options: list[str]) -> None:
    install(".[dev]")
    run(PYTHON, "-m", "tooling.browser")
    os.environ["OMP_NUM_THREADS"] = "1"  # each core already has a process
    run(PYTHON, "-m", "pytest", "--numprocesses=logical", "--maxprocesses=4", "--dist=worksteal", *options)


def lint(options: list[str]) -> None:
    install(".[dev]")
    run(PYTHON, "-m", "ruff", "check", *options)
    run(PYTHON, "-m", "ruff", "format", "--check", *options)
    run(PYTHON, "-m", "mypy")
    run(program("npx"), "--no", "--", "biome", "ci", "--error-on-warnings")
    run(program("npx"), "--no", "--", "tsc")


if __name__ == "__main__":
    if sys.version_info < (3, 14):  # noqa: UP036
        sys.exit("leafseg needs Python 3.14 or later.")
    jobs = {job.__name__: job for job in (serve, test, lint)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=jobs)
    parser.add_argument("options", nargs=argparse.REMAINDER, help="passed on to build.py, pytest or ruff")
    arguments = parser.parse_args()
    try:
        jobs[arguments.job](arguments.options)
    except KeyboardInterrupt:
        sys.exit(130)
