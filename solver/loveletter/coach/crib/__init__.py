"""Crib sheets: the `maxims` that might be on one, and `sheets` of those that matter most."""
