"""Trains the networks that outline leaves on a surface: the first look, the refiners and the judge."""
