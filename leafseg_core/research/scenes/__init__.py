"""Made-up leaves and scenes, whose truth is exact."""
