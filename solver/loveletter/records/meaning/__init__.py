"""From what a line says to the events that it means at that point of the round.

A clause means its plain event wherever the rules allow that. Only where they do not, and no card is
at work that the clause could be about, is it taken in another sense.
"""
