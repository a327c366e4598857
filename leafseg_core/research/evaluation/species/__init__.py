"""Compares the species classifiers, and tests the answers "not sure" and "not like any tree I know"."""
