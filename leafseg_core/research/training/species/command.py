"""`leafseg train species`."""

import json
from dataclasses import asdict
from pathlib import Path

import click
import numpy as np

from leafseg_core.desktop.batch.files import whole_files
from leafseg_core.desktop.labelled import labelled_photos
from leafseg_core.desktop.options import FOLDER, jobs_option
from leafseg_core.models import MODELS, read_arrays
from leafseg_core.species.calibration import CALIBRATION_FILE
from leafseg_core.species.model import NETWORK_FILE, SPACE_FILE, Model
from leafseg_core.species.names import NAMES_FILE, built_in_species
from leafseg_core.species.pack import BUILT_IN_FILE, Pack


@click.command()
@click.argument("data", type=FOLDER)
@click.option("--steps", type=click.IntRange(min=50), default=7000, show_default=True, help="Of fine-tuning.")
@click.option("--keep-network", is_flag=True, help="Refit all else to the network in --out. Needs no PyTorch.")
@click.option("--out", type=FOLDER, default=str(MODELS), help="Default: the built-in models.")
@jobs_option
def species(data: Path, steps: int, keep_network: bool, out: Path, jobs: int) -> None:
    """Rebuild the species network, signatures, ellipsoids and calibration.

    DATA holds train/, silhouettes/ and other/, each with <genus_species>/*.jpg. The photos of other trees in other/
    set three numbers of the calibration and nothing else.
    """
    from leafseg_core.research.training.species import fitting
    from leafseg_core.research.training.species.specimens import collect

    if not keep_network:
        from leafseg_core.research.training.species.fine_tune import fine_tune
    _check_labels(data)
    specimens = collect(data / "train", jobs, "restored photos") + collect(data / "silhouettes", jobs, "silhouettes")
    with whole_files(out) as folder:
        weights = read_arrays(out / NETWORK_FILE) if keep_network else fine_tune(specimens, steps)
        np.savez(
            folder / NETWORK_FILE,
            allow_pickle=False,
            **{name: array.astype(np.float16) for name, array in weights.items()},
        )
        model, pack = fitting.fit_model(read_arrays(folder / NETWORK_FILE), specimens)
        _save(folder, model, pack)

        others, labels = collect(data / "other", jobs), [profile.names.label for profile in pack.profiles]
        evidence = fitting.evidence(model, pack, [other.example for other in others])
        calibration = fitting.calibrate(*evidence, np.array([labels.index(other.label) for other in others]))
        (folder / CALIBRATION_FILE).write_text(json.dumps(asdict(calibration), indent=2) + "\n")
    click.echo(f"Learnt {len(labels)} species from {len(specimens):,} leaves into {out}")


def _check_labels(data: Path) -> None:
    trained, *rest = (set(labelled_photos(data / name).values()) for name in ("train", "silhouettes", "other"))
    if unnamed := sorted(trained - built_in_species().keys()):
        raise click.UsageError(f"{unnamed[0]} has no row in {MODELS / NAMES_FILE}.")
    if untrained := sorted(set().union(*rest) - trained):
        raise click.UsageError(f"{untrained[0]} has no photos in {data / 'train'}.")


def _save(folder: Path, model: Model, pack: Pack) -> None:
    space = {
        f"{part}.{name}": array.astype(np.float16 if name == "axes" else np.float32)
        for part in ("of_network", "of_shape", "norms")
        for name, array in vars(getattr(model, part)).items()
    }
    np.savez(folder / SPACE_FILE, **space)
    np.savez(
        folder / BUILT_IN_FILE,
        labels=[profile.names.label for profile in pack.profiles],
        outlines=np.array([profile.outline for profile in pack.profiles], np.float16),
        means=pack.ellipsoids.means.astype(np.float16),
        deviations=pack.ellipsoids.deviations.astype(np.float16),
        signatures=pack.signatures,
        owner=pack.owner.astype(np.int16),
    )
