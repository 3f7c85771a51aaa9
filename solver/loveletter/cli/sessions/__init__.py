"""Commands that talk with a person, a line at a time."""
