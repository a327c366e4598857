"""Several leaves of one tree -> one shortlist."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from leafseg_core.nn import softmax
from leafseg_core.species.edits import Language
from leafseg_core.species.names import genus_name
from leafseg_core.species.shortlist import LENGTH, Candidate, Shortlist, judge

FLOOR = 0.005  # added to each probability, so that one odd leaf can veto nothing
INDEPENDENCE = 0.4  # leaves of one tree share its quirks, so n of them count as n to this power


def name_together(shortlists: Sequence[Shortlist], language: Language = "en") -> Shortlist:
    """A tempered product of the leaves' probabilities. Each candidate keeps the reasons of the leaf most like it.

    It needs the shortlists alone, so leaves from different photos and from stored results can be joined.
    """
    if not shortlists:
        raise ValueError("There is no leaf to name.")
    if len(shortlists) == 1:
        return shortlists[0]
    every = sorted((each for shortlist in shortlists for each in shortlist.candidates), key=lambda c: c.probability)
    by_name: dict[str, Candidate] = {each.names.name: each for each in every}
    given = [{each.names.name: each.probability for each in shortlist.candidates} for shortlist in shortlists]
    # The last column stands for every species that a leaf did not list, and for none.
    table = np.array([[*(own.get(name, 0) for name in by_name), max(0, 1 - sum(own.values()))] for own in given])
    probabilities = softmax(np.log(table + FLOOR).mean(axis=0) * len(table) ** INDEPENDENCE)[:-1]

    joined = [
        replace(each, probability=share) for each, share in zip(by_name.values(), probabilities.tolist(), strict=True)
    ]
    ranked = sorted(joined, key=lambda each: -each.probability)[:LENGTH]
    is_doubted = all(shortlist.is_doubted for shortlist in shortlists)
    verdict, genus = judge(probabilities, [each.names.genus for each in joined], is_doubted, ranked[0].is_taught)
    common = genus and genus_name(genus, language)
    return Shortlist(tuple(ranked), verdict, genus, shortlists[0].outline, common, is_doubted, shortlists[0].region)
