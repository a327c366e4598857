"""`leafseg evaluate species`."""

from pathlib import Path

import click

from leafseg_core.desktop.options import FOLDER, OUT_FILE, jobs_option

NEEDED = (
    "species/train",
    "species/test",
    "species/other",
    "field/test",
    "swedish/train",
    "swedish/test",
    "leaflets/photos",
    "natural/masks",
)


@click.command()
@click.argument("data", type=FOLDER)
@click.option("--plot", type=OUT_FILE, help="Draw the curves into this PNG or SVG.")
@jobs_option
def species(data: Path, plot: Path | None, jobs: int) -> None:
    """Compare the default classifier with Cerutti's and Leafsnap's, and test its doubts and its packs.

    DATA holds species/, field/, swedish/, leaflets/ and natural/, as docs/species.md describes.
    """
    from leafseg_core.research.evaluation.species import classifiers, report, trials

    if missing := [name for name in NEEDED if not (data / name).is_dir()]:
        raise click.UsageError(f"{data} lacks {', '.join(missing)}.")
    sets = {
        trials.OTHER: trials.read_set(data / "species/other", jobs),
        "Soft photos on paper": trials.read_set(data / "species/test", jobs),
        "Sharp photos on paper": trials.read_set(data / "field/test", jobs),
        "Staged on foliage": trials.on_foliage(data / "field/test", data / "natural", jobs),
    }
    whole, compound = trials.compare(sets, trials.collect(data / "species/train", jobs, "restored photos"))
    taught, tested = (trials.read_set(data / "swedish" / part, jobs) for part in ("train", "test"))
    sections = {
        "All species": report.accuracy_table(whole),
        "Compound species": report.accuracy_table(compound),
        "Calibration": report.calibration_table(whole),
        "Confusions": report.confusion_table(whole, classifiers.labels()),
        "Verdicts": trials.verdicts(sets[trials.OTHER], data / "leaflets/photos"),
        "A pack of Swedish trees": trials.teaching(taught, tested),
    }
    click.echo("\n\n".join(f"## {title}\n\n{table}" for title, table in sections.items()))
    if plot:
        report.plot(whole, plot)
