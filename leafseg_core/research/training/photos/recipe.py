"""Labels the real photos. It writes no model, only the cache that the outline's recipes read."""

from leafseg_core.research.training.job import Job
from leafseg_core.research.training.photos import outdoors, plain
from leafseg_core.research.training.photos.store import photos_folder

SETS = (*plain.SETS, *outdoors.SETS)


def build(job: Job) -> None:
    from leafseg_core.research.training.photos.teacher import label_foliage  # no other step needs `transformers`

    plain.label_plain(job.data, photos_folder(job))
    outdoors.store_outdoors(job.data, photos_folder(job))
    label_foliage(photos_folder(job))
