import io
import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from leafseg_core.export import teaching
from leafseg_core.species import built_in_pack, pack_file, read_pack
from leafseg_core.species.names import Build, Names
from leafseg_core.species.pack_file import read_lessons, write_pack
from tests.species import trees


@cache
def pack_bytes():
    return write_pack("Drawn trees", trees.lessons())


def altered(header=(), **arrays):
    stored = dict(np.load(io.BytesIO(pack_bytes())))
    stored["header"] = np.frombuffer(json.dumps(json.loads(bytes(stored["header"])) | dict(header)).encode(), np.uint8)
    file = io.BytesIO()
    np.savez(file, **stored | arrays)
    return file.getvalue()


def labels(shortlist):
    return [candidate.names.label for candidate in shortlist.candidates]


@pytest.mark.parametrize("tree", trees.TREES)
def test_a_pack_names_new_leaves_alone_and_beside_the_built_in_species(tree):
    pack = read_pack(pack_bytes())
    alone, together = trees.named(tree, [pack]), trees.named(tree, [built_in_pack(), pack])
    assert (labels(alone)[0], alone.confident, sorted(labels(alone))) == (tree, True, sorted(trees.TREES))
    assert labels(together)[0] == tree
    assert set(labels(together)) - set(trees.TREES)


def test_a_pack_of_one_tree_does_not_claim_every_leaf():
    pack = read_pack(write_pack("", trees.lessons(["narrow"])))
    assert trees.named("feathery", [pack]).verdict == "unknown"


def test_a_species_in_two_packs_is_listed_once():
    pack = read_pack(pack_bytes())
    once, twice = trees.named("narrow", [pack]), trees.named("narrow", [pack, pack])
    assert labels(twice) == labels(once)
    assert twice.candidates[0].probability == pytest.approx(once.candidates[0].probability)


def test_a_pack_of_version_1_still_names_leaves():
    pack = read_pack((Path(__file__).parents[1] / "fixtures" / "pack-v1.leafpack").read_bytes())
    assert [labels(trees.named(tree, [pack]))[0] for tree in trees.TREES] == list(trees.TREES)
    assert (pack.title, pack.profiles[2].build) == ("Drawn trees", Build("pinnate", (7, 7)))


def test_another_networks_signatures_are_made_anew():
    old = read_pack(altered({"model": "another"}, signatures=np.zeros((6, 7), np.int8)))
    assert np.abs(old.signatures.astype(int) - read_pack(pack_bytes()).signatures).max() <= 3


def test_descriptors_are_matched_by_name():
    stored = altered({"descriptors": ["retired", "widest"]}, descriptors=np.full((6, 2), 0.25, np.float32))
    descriptors = read_lessons(stored)[1][0].example.descriptors
    assert [each.name for each, value in zip(pack_file.DESCRIPTORS, descriptors, strict=True) if value == 0.25] == [
        "widest"
    ]


@pytest.mark.parametrize(
    "spoil",
    [
        lambda: b"",
        lambda: b"\xff\xd8\xff a photo",
        lambda: pack_bytes()[:-200],
        lambda: pack_bytes()[:3000] + bytes(50) + pack_bytes()[3050:],
        lambda: altered({"format": "notebook"}),
        lambda: altered({"leaves": [[9, "simple", 1, 0]] * 6}),
        lambda: altered({"leaves": [[0, "simple", 1e999, 0]] * 6}),
        lambda: altered({"species": [{"label": ""}] * 3}),
        lambda: altered({"species": [[]] * 3}),
        lambda: altered(covers=np.zeros((6, 2, 2), np.uint8)),
        lambda: altered(outlines=np.zeros((6, 1024, 2), np.int16)),
        lambda: altered(veins=np.array([{"pickled": 1}])),
    ],
)
def test_a_bad_file_is_refused(spoil):
    with pytest.raises(ValueError, match="not a species pack, or it is damaged"):
        read_pack(spoil())


def test_a_newer_or_oversized_pack_says_so(monkeypatch):
    with pytest.raises(ValueError, match="newer leafseg"):
        read_pack(altered({"version": 2}))
    with zipfile.ZipFile(io.BytesIO(pack_bytes())) as archive:
        monkeypatch.setattr(pack_file, "MOST_BYTES", archive.getinfo("veins.npy").file_size)
    with pytest.raises(ValueError, match="too large"):
        read_pack(pack_bytes())


def test_the_page_joins_single_leaves_into_a_pack():
    leaves = [teaching.leaf_pack(trees.measured(tree)) for tree in trees.TREES]
    sizes = [len(leaf) for leaf in leaves]
    rows = [
        {"label": "Saule", "scientific": "Salix alba", "sizes": sizes[:2]},
        {"label": "Frêne", "scientific": "", "sizes": sizes[2:]},
    ]
    joined = teaching.join_packs("Lyon", rows, b"".join(leaves))
    willow = Names("Saule", "Salix alba", "Saule")
    assert [lesson.names for lesson in read_lessons(joined)[1]] == [willow, willow, Names("Frêne")]
    assert [each["build"] for each in teaching.catalogue(joined)["species"]] == ["simple leaf", "pinnate, 7 leaflets"]
