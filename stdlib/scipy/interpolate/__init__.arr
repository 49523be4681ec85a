"""Curves and surfaces through given points."""
