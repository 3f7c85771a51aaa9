"""The stubs of `loveletter.v1`, which `make proto` generates."""
