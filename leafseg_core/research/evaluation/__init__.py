"""`leafseg evaluate`: each stage against its paper's baselines."""
