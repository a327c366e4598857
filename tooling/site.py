"""Puts the site together from web/, the core and the pinned runtime."""

import base64
import hashlib
import json
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from leafseg_core.analysis import REDOES, STAGES
from leafseg_core.desktop.batch.names import OUR_PICTURE
from leafseg_core.desktop.sheet import write_sheet
from leafseg_core.version import BACKUP_FORMAT, BACKUP_INDEX, BACKUP_VERSION, VERSION
from tooling.archives import python_archives
from tooling.cache import ROOT, digest
from tooling.licences import licences
from tooling.packages import PYODIDE, install_node_modules, program, pyodide_version

WEB = ROOT / "web"
PYODIDE_FILES = ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm"]
NAMED_BY_CONTENT = re.compile(r"python/|.*-[A-Z0-9]{8}\.")


def build_site(out: Path) -> None:
    """Replace the site in `out`, once the new one is whole."""
    if out.exists() and any(out.iterdir()) and not (out / "service-worker.js").exists():
        sys.exit(f"{out} holds something other than a built site. Choose a new or empty folder.")
    install_node_modules()
    with tempfile.TemporaryDirectory() as scratch:
        site = Path(scratch, "site")
        shutil.copytree(WEB / "static", site)
        shutil.copy(WEB / "index.html", site)
        (site / "licences.txt").write_text(licences(), "utf-8")
        for paper in ("a4", "letter"):
            write_sheet(site / f"sheet-{paper}.pdf", paper)
        scripts = [WEB / "main.js", *sorted(WEB.rglob("*.worker.js"))]
        backup = {"format": BACKUP_FORMAT, "version": BACKUP_VERSION, "index": BACKUP_INDEX}
        from_core = {"VERSION": VERSION, "BACKUP": backup, "STAGES": STAGES, "REDOES": REDOES}
        _bundle(scripts, site, "esm", PYTHON_FILES=_add_python(site), RESULT_FILES=OUR_PICTURE.pattern, **from_core)
        add_service_worker(site)
        shutil.rmtree(out, ignore_errors=True)
        shutil.copytree(site, out)


def add_service_worker(site: Path) -> None:
    """It lists every other file with its hash, so any change to the site makes it a new version."""
    files = []
    for path in sorted(path for path in site.rglob("*") if path.is_file() and path.name != "service-worker.js"):
        url, sha256 = path.relative_to(site).as_posix(), hashlib.sha256(path.read_bytes())
        # With no revision, the copy that the page has just downloaded is taken from the HTTP cache.
        revision = None if NAMED_BY_CONTENT.match(url) else sha256.hexdigest()[:12]
        integrity = f"sha256-{base64.b64encode(sha256.digest()).decode()}"
        files.append({"url": url, "revision": revision, "integrity": integrity})
    _bundle([WEB / "offline/service-worker.js"], site, "iife", SITE_FILES=files)


def _add_python(site: Path) -> dict[str, object]:
    """Copy the runtime in, and say where its parts are."""
    pyodide = f"python/pyodide-{pyodide_version()}/"
    (site / pyodide).mkdir(parents=True)
    for name in PYODIDE_FILES:
        shutil.copyfile(PYODIDE / name, site / pyodide / name)
    urls = {}
    for role, archive in python_archives().items():
        urls[role] = f"python/{role}-{digest(archive.read_bytes())}{archive.suffix}"
        shutil.copyfile(archive, site / urls[role])
    at_start = [f"{pyodide}pyodide.asm.wasm", urls["stdlib"], urls["numpy"], urls["core"]]
    return {
        **urls,
        "pyodide": pyodide,
        "lockInfo": json.loads((PYODIDE / "pyodide-lock.json").read_bytes())["info"],
        "startBytes": sum((site / url).stat().st_size for url in at_start),
    }


def _bundle(scripts: list[Path], site: Path, module_format: str, **constants: object) -> None:
    job = {
        "entryPoints": [str(script) for script in scripts],
        "outdir": str(site),
        "format": module_format,
        "define": {name: json.dumps(value) for name, value in constants.items()},
    }
    subprocess.run([program("node"), ROOT / "tooling/bundle.mjs"], input=json.dumps(job).encode(), cwd=ROOT, check=True)
