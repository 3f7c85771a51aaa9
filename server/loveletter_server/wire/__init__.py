"""The library's values to and from protobuf messages."""
