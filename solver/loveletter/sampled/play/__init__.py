"""Rounds played to their end between compiled players."""
