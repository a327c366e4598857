import itertools

import numpy as np
import pytest

from leafseg_core import min_cut
from leafseg_core.graphcut import cut_grid


def energy(chosen, gain, right, down):
    return -gain[chosen].sum() + right[chosen[:, 1:] != chosen[:, :-1]].sum() + down[chosen[1:] != chosen[:-1]].sum()


def problem(seed, largest):
    """Whole numbers for every other seed: they make ties and empty edges."""
    rng = np.random.default_rng(seed)
    height, width = rng.integers(1, largest[0] + 1), rng.integers(1, largest[1] + 1)
    gain = rng.normal(0, rng.choice([0.3, 1, 4]), (height, width))
    parts = gain, rng.uniform(0, 2, (height, width - 1)), rng.uniform(0, 2, (height - 1, width))
    return tuple(np.round(part) for part in parts) if seed % 2 else parts


@pytest.mark.parametrize(("weight", "expected"), [(0.5, [True, False]), (2, [True, True])])
def test_two_pixels(weight, expected):
    assert min_cut([[3, -1]], [[weight]], np.zeros((0, 2))).tolist() == [expected]


def test_energy_equals_brute_force():
    for seed in range(60):
        parts = problem(seed, (3, 3))
        labellings = itertools.product([False, True], repeat=parts[0].size)
        best = min(energy(np.reshape(labels, parts[0].shape), *parts) for labels in labellings)
        assert energy(min_cut(*parts), *parts) == pytest.approx(best), seed


def seeds_on_two_sides(seed, largest):
    gain, right, down = problem(seed, largest)
    gain[:], gain[:, 0], gain[:, -1] = 0, 100, -100
    return gain, right, down


@pytest.mark.desktop
@pytest.mark.parametrize(("make", "count", "side"), [(problem, 120, 30), (seeds_on_two_sides, 12, 70)])
def test_energy_equals_pymaxflow(make, count, side):
    import maxflow

    for seed in range(count):
        gain, right, down = parts = make(seed, (side, side))
        graph = maxflow.GraphFloat()
        nodes = graph.add_grid_nodes(gain.shape)
        for first, second, weight in ((nodes[:, :-1], nodes[:, 1:], right), (nodes[:-1], nodes[1:], down)):
            graph.add_edges(first.ravel(), second.ravel(), weight.ravel(), weight.ravel())
        graph.add_grid_tedges(nodes, np.maximum(gain, 0), np.maximum(-gain, 0))
        best = graph.maxflow() - np.maximum(gain, 0).sum()
        assert energy(min_cut(*parts), *parts) == pytest.approx(best), seed


def test_infinite_gains_are_obeyed_and_the_cut_takes_the_weakest_edge():
    chosen = min_cut([[np.inf, 0, 0, 0, -np.inf]], [[5, 5, 1, 5]], np.zeros((0, 5)))
    assert chosen.tolist() == [[True, True, True, False, False]]


def test_a_budget_changes_nothing_until_it_is_exceeded_and_keeps_hard_constraints():
    gain, right, down = np.random.default_rng(0).normal(0, 0.1, (40, 40)), np.ones((40, 39)), np.ones((39, 40))
    gain[0, 0], gain[-1, -1] = np.inf, -np.inf
    assert (cut_grid(gain, right, down, budget=1600) == min_cut(gain, right, down)).all()
    hurried = cut_grid(gain, right, down, budget=10)
    assert hurried[0, 0]
    assert not hurried[-1, -1]


def test_empty_grid():
    assert min_cut(np.zeros((0, 0)), np.zeros((0, 0)), np.zeros((0, 0))).shape == (0, 0)


@pytest.mark.parametrize(
    ("gain", "right", "down", "cause"),
    [
        ([1, 2], [1], [], "two-dimensional"),
        ([[np.nan, 1]], [[1]], np.zeros((0, 2)), "NaN"),
        ([[1, 1]], [[1, 1]], np.zeros((0, 2)), "right must have the shape"),
        ([[1], [1]], np.zeros((2, 0)), [[-1]], "down must be finite and not negative"),
    ],
)
def test_bad_input_names_the_cause(gain, right, down, cause):
    with pytest.raises(ValueError, match=cause):
        min_cut(gain, right, down)
