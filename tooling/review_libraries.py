"""Write the libraries of `leafseg review` as one module: `python -m tooling.review_libraries`.

The command serves the editor's sources as they are, so that installing it needs no Node.js. Only what those import
from npm is bundled and kept in the repository. Run this after importing another icon or directive there.
"""

import json
import re
import subprocess
from collections import defaultdict
from pathlib import Path

from leafseg_core.desktop.review.server import LIBRARY_IMPORT, STAND_INS
from tooling.cache import ROOT
from tooling.packages import install_node_modules, program

WEB = ROOT / "web"
PATH = WEB / "review/libraries.js"
OWN_IMPORT = re.compile(r'^(?:import|export) (?:[^";]* from )?"(\.[^"]+\.js)";$', re.MULTILINE)


def libraries() -> str:
    """The whole file, with each library's licence."""
    install_node_modules()
    wanted = imported_names(WEB / "review/main.js")
    entry = "".join(f'export {{ {", ".join(sorted(wanted[name]))} }} from "{name}";\n' for name in sorted(wanted))
    command = [program("npx"), "--no", "--", "esbuild", "--bundle", "--minify", "--format=esm", "--legal-comments=none"]
    bundle = subprocess.run(command, input=entry.encode(), cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.decode()
    notices = [_notice(package) for package in sorted({name.split("/")[0] for name in wanted})]
    return "\n".join(["// Written by `python -m tooling.review_libraries`.", *notices, bundle])


def imported_names(entry: Path) -> dict[str, set[str]]:
    """By library, for every module that the entry leads to."""
    names: dict[str, set[str]] = defaultdict(set)
    seen, waiting = set(), [entry]
    while waiting:
        name = waiting.pop().resolve().relative_to(WEB).as_posix()
        path = WEB / STAND_INS.get(name, name)
        if path not in seen:
            seen.add(path)
            source = path.read_text("utf-8")
            waiting += [path.parent / other for other in OWN_IMPORT.findall(source)]
            for members, library in LIBRARY_IMPORT.findall(source):
                names[library] |= set(re.findall(r"[{,]\s*(\w+)", members))
    return names


def _notice(package: str) -> str:
    folder = ROOT / "node_modules" / package
    version = json.loads((folder / "package.json").read_bytes())["version"]
    return f"/* {package} {version}\n\n{(folder / 'LICENSE').read_text('utf-8').strip()}\n*/"


if __name__ == "__main__":
    PATH.write_text(libraries(), encoding="utf-8")
