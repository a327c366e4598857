"""Learns the trained parts of Soares and Jacobs's method."""
