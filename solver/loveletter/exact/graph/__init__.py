"""Nodes that like histories share, their policies, and how reach and worth flow over them."""
