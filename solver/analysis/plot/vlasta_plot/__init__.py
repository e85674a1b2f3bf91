"""Draws the results of a Vlasta run."""
