"""Rebuilds the species models. `recipe` has the steps; only `fine_tune` needs PyTorch."""
