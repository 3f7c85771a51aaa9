"""The `loveletter` command. Nothing else in the library prints."""
