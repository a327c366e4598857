"""Rebuilds the shipped species parameters. Only `fine_tune` and `torch_network` need PyTorch."""
