"""Whole records judged."""
