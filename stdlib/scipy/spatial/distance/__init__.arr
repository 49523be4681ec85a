"""Distances between two vectors, and between all pairs of points."""
