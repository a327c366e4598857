"""`leafseg train`: runs recipes, each in a process that loads the models which the earlier ones wrote."""

import os
import shutil
import subprocess
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType

import click

from leafseg_core.desktop.options import OUT_FOLDER, jobs_option
from leafseg_core.models import INSTALLED
from leafseg_core.research.datasets.manifest import gather
from leafseg_core.research.training.job import Job

# In the order in which they depend on each other. `NAME/recipe.py` has `SETS` and `build(job)`.
RECIPES = ("paper", "photos", "outline", "touching", "outdoors", "leaflets", "lesions", "species")


@click.command()
@click.argument("name", type=click.Choice(["all", *RECIPES]))
@click.argument("data", type=OUT_FOLDER)
@click.option("--out", type=OUT_FOLDER, default="training", show_default=True, help="For models/ and cache/.")
@click.option("--effort", type=click.FloatRange(0, min_open=True), default=1.0, help="Scales scenes and steps.")
@click.option("--unlisted", is_flag=True, help="Learn from what DATA holds, such as your own photos, unchecked.")
@click.option("--install", is_flag=True, help="Then replace the installed models with the new ones.")
@jobs_option
def train(name: str, data: Path, out: Path, effort: float, unlisted: bool, install: bool, jobs: int) -> None:
    """Rebuild trained parameters.

    DATA holds the photo sets of the manifest; those that are on GitHub are fetched if missing. A run that was
    interrupted goes on when it is repeated. Set LEAFSEG_MODELS to OUT/models to try the result.
    """
    models = out.resolve() / "models"
    if not models.exists():
        shutil.copytree(INSTALLED, models, ignore=shutil.ignore_patterns("*.py", "__pycache__"))
    for recipe in RECIPES if name == "all" else [name]:
        cache = out.resolve() / "cache" / f"{recipe}-{effort:g}"
        if (cache / "done").exists():
            click.echo(f"{recipe}: already built. Delete {cache} to build it again.")
            continue
        sets = _recipe(recipe).SETS
        if not unlisted:
            gather(data, sets, out / "clones")
        cache.mkdir(parents=True, exist_ok=True)
        arguments = map(str, (recipe, data, models, cache, jobs, effort, int(unlisted)))
        environment = os.environ | {"LEAFSEG_MODELS": str(models)}
        if subprocess.run([sys.executable, "-m", __name__, *arguments], env=environment).returncode:
            raise click.ClickException(f"The recipe {recipe} failed. The installed models are unchanged.")
        (cache / "done").touch()
    if install:
        shutil.copytree(models, INSTALLED, dirs_exist_ok=True)
    click.echo(f"The models are in {INSTALLED if install else models}")


def _recipe(name: str) -> ModuleType:
    return import_module(f"{__package__}.{name}.recipe")


if __name__ == "__main__":
    recipe, data, models, cache, jobs, effort, unlisted = sys.argv[1:]
    _recipe(recipe).build(Job(recipe, Path(data), Path(models), Path(cache), int(jobs), float(effort), unlisted == "1"))
