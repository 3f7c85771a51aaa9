# The gRPC contract: its Python stubs, and the checks that keep it stable.
PROTO_BASELINE := proto/baseline.binpb
TYPINGS := server/loveletter_server/web/contract.d.ts

# Writes the stubs under $(1). The mapped include makes them import from the server's package, and
# it reads copies of the files, in which their own imports are mapped to match.
generate-stubs = ( copies=$$(mktemp -d) && trap 'rm -r "$$copies"' EXIT && \
	for file in proto/loveletter/v1/*.proto; do \
	sed 's|^import "loveletter/|import "loveletter_server/|' $$file > "$$copies/$${file\#\#*/}"; done && \
	$(BIN)/python -m grpc_tools.protoc -Iloveletter_server/v1="$$copies" \
	--plugin=$(BIN)/protoc-gen-mypy --plugin=$(BIN)/protoc-gen-mypy_grpc \
	--python_out=$(1) --grpc_python_out=$(1) --mypy_out=quiet:$(1) --mypy_grpc_out=quiet:$(1) \
	loveletter_server/v1/solver.proto loveletter_server/v1/coach.proto )

.PHONY: proto proto-check proto-baseline

proto: $(INSTALLED)
	$(BIN)/buf format --write
	$(call generate-stubs,server)
	$(BIN)/python proto/typings.py > $(TYPINGS)

proto-check: $(INSTALLED)
	$(BIN)/buf lint
	$(BIN)/buf format --diff --exit-code
	$(BIN)/buf breaking --against $(PROTO_BASELINE)
	@fresh=$$(mktemp -d) && trap 'rm -r "$$fresh"' EXIT && $(call generate-stubs,"$$fresh") && \
	diff -rq -x __init__.py -x __pycache__ "$$fresh/loveletter_server/v1" server/loveletter_server/v1 && \
	$(BIN)/python proto/typings.py | diff -q - $(TYPINGS) || \
	{ echo "The stubs are stale: run 'make proto'." >&2; exit 1; }

# Run at each release: from then on, nothing in the contract may be changed or removed.
proto-baseline: $(INSTALLED)
	$(BIN)/buf build --exclude-source-info --output $(PROTO_BASELINE)
