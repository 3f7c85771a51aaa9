"""The exact engine's compiled code, which knows nothing of files or views.

`rules`, `moves` and `positions` list what can be public and the moves between. A `graph` gives
like histories one node, and `flow` carries reach and value through it. `training` runs `cfr` on
graphs that `refine` grows, `codec` stores the `strategy`, and `response` certifies it. `answers`
reads a `served` strategy, and `resolving` improves on it in play.
"""
