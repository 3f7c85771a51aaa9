"""gRPC and HTTP."""
