"""Growing a graph, and training its policy."""
