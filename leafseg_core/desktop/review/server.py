"""Serves a review to this computer alone, under an address that no other page or user can guess."""

import json
import re
import secrets
import sys
import threading
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

from leafseg_core.analysis import REDOES, STAGES
from leafseg_core.desktop.batch.folder import FolderError, printable
from leafseg_core.desktop.batch.job import WriteError
from leafseg_core.desktop.batch.names import CONTACT_SHEET, OVERLAY
from leafseg_core.desktop.review.desk import Desk
from leafseg_core.version import VERSION

_INSTALLED = Path(__file__).with_name("web")  # setup.py puts it there
WEB = _INSTALLED if _INSTALLED.exists() else Path(__file__).parents[3] / "web"

# The editor's sources are served as they are, since building the site needs Node.js. These stand in for its workers.
STAND_INS = {"python/interpreter.js": "review/interpreter.js", "photos/decode.js": "review/decode.js"}
LIBRARY_IMPORT = re.compile(r'^import (\{[^}]*\}) from "([^.][^"]*)";$', re.MULTILINE)
STYLE_IMPORT = re.compile(r'^import ("[^"]+\.css");$', re.MULTILINE)
ADD_STYLE = (
    r'document.head.append(Object.assign(document.createElement("link"), '
    r'{ rel: "stylesheet", href: new URL(\1, import.meta.url) }));'
)
TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html; charset=utf-8"}

Answer = tuple[str, bytes]  # the content's type, and the content


class ReviewServer(ThreadingHTTPServer):
    def __init__(self, desk: Desk, port: int = 0) -> None:
        super().__init__(("127.0.0.1", port), _Handler)
        self.desk, self.root = desk, f"/{secrets.token_urlsafe(16)}/"
        self.address = f"http://localhost:{self.server_port}{self.root}"
        self._bridge_lock = threading.Lock()

    def get(self, path: str) -> Answer:
        if not path:
            return TYPES[".html"], self._contact_sheet()
        if path.endswith(OVERLAY):
            return "image/jpeg", self.desk.overlay(path.removesuffix(OVERLAY))
        if path == "edit":
            constants = json.dumps({"STAGES": STAGES, "REDOES": REDOES, "VERSION": VERSION})
            page = (WEB / "review/index.html").read_text("utf-8")
            return TYPES[".html"], page.replace("{ CONSTANTS }", constants).encode()
        return self._source(path.removeprefix("web/"))

    def post(self, path: str, body: bytes) -> Answer:
        """A method of the desk, or of its bridge, with JSON for its keywords."""
        place, _, method = path.partition("/")
        if place == "bridge" and not method.startswith("_"):
            with self._bridge_lock:
                answer = self.desk.bridge(method, body.decode(), [])
        elif place == "desk" and method in ("photos", "describe", "picture", "save", "publish", "accept"):
            value = getattr(self.desk, method)(**json.loads(body))
            answer = value if isinstance(value, bytes) else json.dumps(value)
        else:
            raise FileNotFoundError(path)
        return (
            ("application/octet-stream", answer) if isinstance(answer, bytes) else ("application/json", answer.encode())
        )

    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that was closed
            super().handle_error(request, client_address)

    def _contact_sheet(self) -> bytes:
        sheet = (self.desk.out / CONTACT_SHEET).read_bytes()
        return sheet + b'<script type="module" src="web/review/contact-sheet.js"></script>'

    def _source(self, name: str) -> Answer:
        """A style sheet, or a module with the imports that only a bundler understands rewritten."""
        path = (WEB / name).resolve()
        if not path.is_relative_to(WEB.resolve()) or path.suffix not in (".js", ".css"):
            raise FileNotFoundError(name)
        if name in STAND_INS:
            return TYPES[".js"], f'export * from "{self.root}web/{STAND_INS[name]}";'.encode()
        text = LIBRARY_IMPORT.sub(rf'import \1 from "{self.root}web/review/libraries.js";', path.read_text("utf-8"))
        return TYPES[path.suffix], STYLE_IMPORT.sub(ADD_STYLE, text).encode()


class _Handler(BaseHTTPRequestHandler):
    server: ReviewServer

    def do_GET(self) -> None:
        path = urlsplit(self.path).path
        if not secrets.compare_digest(path[: len(self.server.root)].encode(), self.server.root.encode()):
            return self._send(HTTPStatus.NOT_FOUND, "text/plain", b"Use the address that `leafseg review` printed.")
        name = printable(unquote(path.removeprefix(self.server.root), errors="surrogateescape"))
        try:
            if self.command == "GET":
                answer = self.server.get(name)
            else:
                answer = self.server.post(name, self.rfile.read(int(self.headers.get("Content-Length", 0))))
        except (FolderError, OSError, ValueError, WriteError) as error:
            status = HTTPStatus.NOT_FOUND if isinstance(error, FileNotFoundError) else HTTPStatus.UNPROCESSABLE_ENTITY
            return self._send(status, "text/plain; charset=utf-8", printable(str(error)).encode())
        except Exception as error:
            self._send(HTTPStatus.INTERNAL_SERVER_ERROR, "text/plain", f"leafseg failed ({error!a}).".encode())
            raise
        return self._send(HTTPStatus.OK, *answer)

    do_POST = do_GET

    def log_message(self, format: str, *args: object) -> None:
        pass

    def _send(self, status: HTTPStatus, content_type: str, content: bytes) -> None:
        self.send_response(status)
        headers = {"Content-Type": content_type, "Content-Length": len(content), "Cache-Control": "no-store"}
        for name, value in (headers | {"X-Content-Type-Options": "nosniff"}).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(content)
