"""The `leafseg` command. A sub-command's module is imported only when it runs, so that start-up stays short."""

import os
from pkgutil import resolve_name
from typing import Any

import click

from leafseg_core.version import VERSION


class LazyGroup(click.Group):
    """A group whose sub-commands are given as {name: "module:attribute"} within leafseg_core."""

    def __init__(self, *args: Any, lazy: dict[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.lazy = lazy

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self.lazy, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name in self.lazy:
            return resolve_name(f"leafseg_core.{self.lazy[cmd_name]}")
        return super().get_command(ctx, cmd_name)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except ModuleNotFoundError as error:
            extra = "evaluate" if self.name == "evaluate" else "train"  # no other command has optional dependencies
            raise click.ClickException(f"This needs {error.name}: pip install 'leafseg[{extra}]'") from error


COMMANDS = {
    "segment": "desktop.batch.commands:segment",
    "analyze": "desktop.batch.commands:analyze",
    "review": "desktop.review.command:review",
    "name": "desktop.name:name",
    "sheet": "desktop.sheet:sheet",
    "teach": "desktop.teach:teach",
    "train": "research.training.command:train",
}
EVALUATE = {
    "all": "research.evaluation.figures:everything",
    "outline": "research.evaluation.outline.command:outline",
    "leaflets": "research.evaluation.leaflets:leaflets",
    "species": "research.evaluation.species.command:species",
}


@click.group(cls=LazyGroup, lazy=COMMANDS, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(VERSION, prog_name="leafseg")
def leafseg() -> None:
    """Outline, measure and name leaves from photos."""


leafseg.add_command(LazyGroup("evaluate", lazy=EVALUATE, help="Compare methods on labelled photos."))


def main() -> None:
    # Photos run one to a core, so NumPy's own threads would only compete. It reads these when imported.
    for variable in ("OPENBLAS_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"):
        os.environ.setdefault(variable, "1")
    # Once glibc has freed a block this large, it keeps smaller ones for reuse: a tenth less time on 12 MP photos.
    bytes(32_000_000)
    leafseg()
