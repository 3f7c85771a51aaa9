"""The gRPC service, its client and the web app."""
