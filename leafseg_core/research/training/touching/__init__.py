"""Trains the network that parts touching leaves."""
