"""The exact engine: two-player classic, on arrays. docs/method.md explains the mathematics.

`positions` lists what can be public and the moves between; `graph` gives like histories one node;
`refine` grows a graph and `cfr` trains it, both on the formulas of `reach`, `worth` and `mixing`;
`strategy` rounds the result for `encoding` to store; `response` certifies it and `query` reads it.
"""
