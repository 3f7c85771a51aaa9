"""`CoachService`: all that the web app needs besides `SolverService`."""
