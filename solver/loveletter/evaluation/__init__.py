"""Measuring policies: exploitability and the arena."""
