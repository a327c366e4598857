"""Speed and accuracy, each beside its yardstick in one run."""
