"""Help for people: advice, review, explanations, drills and the opening book."""
