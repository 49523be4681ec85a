"""Checks the derivatives of everything in the numeric library, in both directions."""
from differences import check
from library import walk

walk(check)
