"""`CoachService`: all that a coach's screen needs besides `SolverService`."""
