"""Build the site, and serve it if asked."""

import argparse
import contextlib
from pathlib import Path

from tooling.cache import ROOT
from tooling.server import site_server
from tooling.site import build_site


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--out", type=Path, default=ROOT / "dist", help="where to write it (default: dist/)")
    parser.add_argument("--serve", action="store_true", help="then serve it to this computer")
    parser.add_argument("--port", type=int, default=8000, help="(default: 8000)")
    arguments = parser.parse_args()
    build_site(arguments.out)
    print(f"Built {arguments.out}")
    if arguments.serve:
        try:
            server = site_server(arguments.out, arguments.port)
        except OSError as error:
            parser.error(f"cannot serve on port {arguments.port} ({error.strerror}); choose another with --port")
        with server, contextlib.suppress(KeyboardInterrupt):
            print(f"Open http://localhost:{server.server_port}/ (Ctrl+C stops it)", flush=True)
            server.serve_forever()


if __name__ == "__main__":
    main()
