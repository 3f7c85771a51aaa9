"""Positions to practise, and a person's progress in them."""
