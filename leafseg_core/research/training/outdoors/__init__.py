"""Trains the networks that outline one leaf outdoors."""
