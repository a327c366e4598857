"""Runs a script against the working tree in Pyodide, under Node: python -m tooling.pyodide SCRIPT [ARGUMENT...]"""

import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from tooling.bytecode import PYODIDE_RUNNER, compiled_stdlib
from tooling.cache import ROOT
from tooling.packages import install_node_modules, program, site_packages


def run_in_pyodide(script: Path, arguments: Sequence[str] = (), import_path: Sequence[Path] = ()) -> int:
    """The script's exit status. It can import the core, all of NumPy, and whatever is on `import_path`."""
    install_node_modules()
    environment = os.environ | {"WASM_PYTHONPATH": ":".join(map(str, [ROOT, site_packages(), *import_path]))}
    command = [program("node"), str(PYODIDE_RUNNER), str(compiled_stdlib()), str(script.resolve()), *arguments]
    return subprocess.run(command, env=environment).returncode


if __name__ == "__main__":
    sys.exit(run_in_pyodide(Path(sys.argv[1]), sys.argv[2:]))
