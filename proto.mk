# The gRPC contract: its Python stubs, and the checks that keep it stable.
PROTO_BASELINE := proto/baseline.binpb

# Writes the stubs under $(1). The mapped include makes them import from the server's package.
generate-stubs = $(BIN)/python -m grpc_tools.protoc -Iloveletter_server/v1=proto/loveletter/v1 \
	--plugin=$(BIN)/protoc-gen-mypy --plugin=$(BIN)/protoc-gen-mypy_grpc \
	--python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet:$(1) \
	loveletter_server/v1/solver.proto

.PHONY: proto proto-check proto-baseline

proto: $(INSTALLED)
	$(BIN)/buf format --write
	$(call generate-stubs,server)

proto-check: $(INSTALLED)
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code
	$(BIN)/buf breaking --against $(PROTO_BASELINE)
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(call generate-stubs,"$$fresh") && \
	diff -rq -x __init__.py -x __pycache__ "$$fresh/loveletter_server/v1" server/loveletter_server/v1 || \
	{ echo "The stubs are stale: run 'make proto'." >&2; exit 1; }

# Run at each release: from then on, nothing in the contract may be changed or removed.
proto-baseline: $(INSTALLED)
	$(BIN)/buf build --exclude-source-info --output $(PROTO_BASELINE)
