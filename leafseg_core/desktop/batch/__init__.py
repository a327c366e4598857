"""Many photos to a folder of results: the `segment` and `analyze` commands."""
