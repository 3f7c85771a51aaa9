"""Table files: their formats, the folders that hold them, and the bundled solutions."""
