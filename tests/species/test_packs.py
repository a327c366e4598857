import io
import json
import zipfile
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from leafseg_core.export import species_packs
from leafseg_core.species import built_in_pack, pack_file, read_pack
from leafseg_core.species.names import Build, Names, names_of
from leafseg_core.species.pack_file import PackHeader, read_leaves, write_pack
from tests.species import trees


@cache
def pack_bytes():
    return write_pack(PackHeader("Drawn trees"), trees.leaves())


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
    pack = read_pack(write_pack(PackHeader(""), trees.leaves(["narrow"])))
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


def test_another_networks_embeddings_are_made_anew():
    old = read_pack(altered({"model": "another"}, signatures=np.zeros((6, 7), np.int8)))
    assert np.abs(old.exemplars.embeddings - read_pack(pack_bytes()).exemplars.embeddings).max() < 0.015


def test_descriptors_are_matched_by_name():
    stored = altered({"descriptors": ["retired", "widest"]}, descriptors=np.full((6, 2), 0.25, np.float32))
    descriptors = read_leaves(stored)[1][0].example.descriptors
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


HEADER = {"title": "Lyon", "id": "an-id", "with_built_in": False}


def test_the_page_joins_single_leaves_into_a_pack_and_takes_it_apart_again():
    leaves = [species_packs.leaf_pack(trees.measured(tree)) for tree in trees.TREES]
    rows = [
        {"label": "Saule", "scientific": "Salix alba", "common": "", "leaves": [*leaves[:2], leaves[0]]},
        {"label": "Frêne", "scientific": "", "common": "", "leaves": leaves[2:]},
    ]
    joined = species_packs.join_packs(HEADER, rows)
    willow = Names("Saule", "Salix alba", "Saule")
    assert [leaf.names for leaf in read_leaves(joined)[1]] == [willow, willow, Names("Frêne")]  # the repeat counts once
    builds = [each["build"] for each in species_packs.catalogue(joined, "en")["species"]]
    assert builds == ["simple leaf", "pinnate, 7 leaflets"]

    contents, parts = species_packs.pack_contents(joined), io.BytesIO(species_packs.split_pack(joined))
    again = [tree | {"leaves": [parts.read(size) for size in tree["sizes"]]} for tree in contents["trees"]]
    assert species_packs.join_packs(HEADER, again) == joined


def test_an_old_pack_is_given_new_embeddings_once():
    renewed = species_packs.refreshed_pack((Path(__file__).parents[1] / "fixtures" / "pack-v1.leafpack").read_bytes())
    assert (read_pack(renewed).title, species_packs.refreshed_pack(renewed)) == ("Drawn trees", b"")


def test_a_pack_carries_its_makers_tick_for_the_built_in_species():
    ticked = read_pack(species_packs.refreshed_pack(pack_bytes(), HEADER | {"with_built_in": True}))
    assert labels(trees.named("narrow", [ticked])) == labels(trees.named("narrow", [built_in_pack(), ticked]))
    assert len(labels(trees.named("narrow", [ticked]))) == 5


def test_a_taught_name_beats_the_built_in_one_of_the_same_species():
    best = trees.named("narrow").candidates[0].names.name
    pack = read_pack(write_pack(PackHeader(""), trees.leaves(["feathery"], lambda _: names_of("Ek", best))))
    called = {each.names.name: each.names.common for each in trees.named("narrow", [built_in_pack(), pack]).candidates}
    assert called[best] == "Ek"
