"""`leafseg train`: each folder rebuilds one stage's files in `models/`."""
