"""The gRPC service, its client and the web app.

The public parts are `loveletter_server.client`, the generated `loveletter_server.v1`, and the
`loveletter-server` command. A call goes from a transport through `runtime.gate` to a service:
`solver` or `coach`.
"""
