"""Draws the results of runs, for `vlasta plot`."""
