"""The exact best response to a policy, and where it gains."""
