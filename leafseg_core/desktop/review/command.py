"""`leafseg review`."""

import contextlib
import threading
import webbrowser
from pathlib import Path

import click

from leafseg_core.desktop.batch.folder import FolderError
from leafseg_core.desktop.batch.job import WriteError
from leafseg_core.desktop.batch.names import CONTACT_SHEET
from leafseg_core.desktop.options import FOLDER
from leafseg_core.desktop.review.desk import Desk
from leafseg_core.desktop.review.server import ReviewServer


@click.command()
@click.argument("results", type=FOLDER)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="[default: any free one]")
@click.option("--browser/--no-browser", default=True, help="Whether to open the address.")
def review(results: Path, port: int, browser: bool) -> None:
    """Correct results in your browser.

    RESULTS is the --out of `segment` or `analyze`. Corrections go into its tables, and hold on every later run.
    """
    if not (results / CONTACT_SHEET).exists():
        raise click.UsageError(f"{results} holds no results. Give the --out of `leafseg analyze` or `leafseg segment`.")
    desk = Desk(results)
    try:
        with ReviewServer(desk, port) as server, contextlib.suppress(KeyboardInterrupt):
            click.echo(f"Open {server.address} on this computer. Ctrl+C ends the review.")
            if browser:  # some browsers hold the call until they are closed
                threading.Thread(target=webbrowser.open, args=[server.address], daemon=True).start()
            server.serve_forever()
        desk.publish()
    except (FolderError, OSError, ValueError, WriteError) as error:
        raise click.ClickException(str(error)) from error
