# `buf generate` writes a client's code for proto/ into gen/. As it stands that is JavaScript with
# TypeScript's types, for examples/node. For another language, name its plugins: see docs/grpc.md.
version: v2
plugins:
  - local: protoc-gen-es
    out: gen
    opt: import_extension=js
