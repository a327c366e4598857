"""Serves a built site to this computer."""

import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any


class _Handler(SimpleHTTPRequestHandler):
    # Python takes these from the system's tables, and a browser refuses a module of the wrong type.
    extensions_map = {".js": "text/javascript", ".mjs": "text/javascript", ".wasm": "application/wasm"}  # noqa: RUF012

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")
        super().end_headers()

    def log_message(self, format: str, *args: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    def handle_error(self, request: Any, client_address: Any) -> None:
        if not isinstance(sys.exception(), ConnectionError):  # a tab that was closed in the middle of a download
            super().handle_error(request, client_address)


def site_server(folder: Path, port: int = 0) -> ThreadingHTTPServer:
    """Bound, but not yet serving. Port 0 takes a free one."""
    return _Server(("127.0.0.1", port), partial(_Handler, directory=str(folder)))


@contextmanager
def serving(site: Path) -> Iterator[str]:
    """Serve in the background, under the folder's own name as GitHub Pages would, and give the address."""
    with site_server(site.parent) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://localhost:{server.server_port}/{site.name}/"
        finally:
            server.shutdown()
