"""Real photos with labels, which every network of the outline learns from."""
