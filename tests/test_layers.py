"""A stage imports only the foundations and earlier stages, and the browser's code only what the browser has."""

import ast
import sys
from importlib.util import resolve_name
from pathlib import Path

import pytest

pytestmark = pytest.mark.desktop
PACKAGE = Path(__file__).parents[1] / "leafseg_core"
ORDER = [
    "version",
    "models",
    "imaging",
    "nn",
    "graphcut",
    "outline",
    "leaflets",
    "scale",
    "traits",
    "species",
    "analysis",
    "export",
    "bridge",
    "desktop",
    "library",
    "research",
]
IN_THE_BROWSER = {"numpy", "charset_normalizer", "openpyxl", "xlsxwriter", "leafseg_core", *sys.stdlib_module_names}


def imports():
    for path in sorted(PACKAGE.rglob("*.py")):
        parts = path.relative_to(PACKAGE).with_suffix("").parts
        if parts == ("__init__",):
            continue
        for node in ast.walk(ast.parse(path.read_text("utf-8"))):
            if isinstance(node, ast.Import):
                yield from ((path, parts[0], alias.name.split(".")) for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                module = resolve_name("." * node.level + (node.module or ""), ".".join(["leafseg_core", *parts[:-1]]))
                yield from ((path, parts[0], [*module.split("."), alias.name]) for alias in node.names)


def test_imports_run_one_way():
    ours = [(path, layer, name[1]) for path, layer, name in imports() if name[0] == "leafseg_core" and name[1:]]
    assert ours
    assert [(path, used) for path, layer, used in ours if ORDER.index(used) > ORDER.index(layer)] == []


def test_the_browser_path_needs_only_numpy_and_pure_python():
    assert [
        (path, name)
        for path, layer, name in imports()
        if layer not in ("desktop", "research") and name[0] not in IN_THE_BROWSER
    ] == []
