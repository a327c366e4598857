"""The licences of everything that the site ships, as one text."""

import json

from tooling.cache import ROOT
from tooling.packages import site_packages

PYTHON = "Pyodide holds CPython, under the Python Software Foundation License: https://docs.python.org/3/license.html"


def licences() -> str:
    notices = sorted((ROOT / "leafseg_core/models").glob("*NOTICE.md"))
    parts = {
        "leafseg": (ROOT / "LICENSE").read_text("utf-8"),
        "leafseg's trained parameters": "\n".join(path.read_text("utf-8") for path in notices),
        "Python": PYTHON,
    }
    for folder in sorted(site_packages().glob("*.dist-info")):
        texts = sorted(path for path in (*folder.glob("licenses/**/*"), *folder.glob("LICEN*")) if path.is_file())
        parts[folder.stem] = "\n".join(path.read_text("utf-8") for path in texts)
    for folder, package in json.loads((ROOT / "package-lock.json").read_bytes())["packages"].items():
        if folder and not package.get("dev") and not package.get("optional"):
            name = folder.rpartition("node_modules/")[2]
            texts = sorted((ROOT / folder).glob("[Ll][Ii][Cc][Ee][Nn]*"))
            title = f"{name} {package['version']} ({package.get('license')}), from npm"
            parts[title] = "\n".join(path.read_text("utf-8") for path in texts)
    return "\n\n".join(f"{title}\n{'=' * len(title)}\n\n{text}" for title, text in parts.items())
