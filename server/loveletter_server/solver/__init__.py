"""`SolverService`: advice, review and certificates."""
