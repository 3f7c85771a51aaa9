"""A policy's decisions as rows of data: from self-play, or for every history to a depth."""
