"""Generates the paintings that the manual shows."""
