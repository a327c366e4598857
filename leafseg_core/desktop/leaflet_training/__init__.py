"""Trains the two small networks: one reads leaflets off an outline, one finds a stroked leaf among others."""
