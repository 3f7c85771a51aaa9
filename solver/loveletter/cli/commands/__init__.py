"""One module for each command, which defines `command`: a function, or a Typer app for a group.

Every module is imported to answer `--help`, so each imports the engines inside its functions.
"""
