"""Outline, measure and name a leaf from one photo."""
