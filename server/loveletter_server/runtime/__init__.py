"""What every call passes through, and all that an operator sets and sees."""
