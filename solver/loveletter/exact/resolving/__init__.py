"""Solving the rest of a round afresh at the table, without losing the certificate."""
