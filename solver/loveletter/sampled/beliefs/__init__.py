"""Deals that fit a view, weighed by how the rivals played."""
