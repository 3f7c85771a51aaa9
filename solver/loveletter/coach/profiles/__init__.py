"""A person's own corner of the data folder, and what their saved games tell."""
