"""Groups of points that lie close together."""
