"""The sampled engine: a simulator, a policy trained on sampled regrets, beliefs and rollouts.

Nothing in this package is public. Cards are numbered as their edition lists them, and seats
from 0. Kernels never allocate: their callers hand them records to work in.
"""
