#!/usr/bin/env bash
# Runs the recipes of docs/guides/other-languages.md. It is sourced by .ci/run.

# shellcheck disable=SC2154 # tools.sh sets cache, and start_stack sets work.

need_clients() {
  need_go
  need_examples
  from_conda_forge protoc libprotobuf
  from_pypi grpc "$(<examples/clients/python/requirements.txt)"
  export PATH=$cache/protoc/bin:$cache/grpc/bin:$PATH CGO_ENABLED=0
  # This only fills Go's cache, so that the step itself is short.
  go -C examples/clients/go build tool google.golang.org/grpc github.com/oapi-codegen/runtime
}

step_clients() (
  need_java
  need_clients
  guide=$PWD/docs/guides/other-languages.md
  start_stack python
  cp -r --parents examples/clients {api,client}/src/main/proto "$work"
  cd "$work" || exit

  expected=$(awk '/^```/ { inside = $0 == "```text"; next } inside' "$guide")
  awk '/^```/ { inside = $0 == "```sh"; count += inside; next } inside { print >("recipe" count) }' "$guide"
  for recipe in recipe*; do
    bash -euo pipefail "$recipe" >printed || fail "the guide's $recipe failed"
    diff - printed <<<"$expected" || fail "the guide's $recipe printed something else"
  done

  # The recipes use a part of one service, but all that is generated must compile.
  cd examples/clients/go || exit
  for service in KEX LEDGER; do
    url=PQTRUST_${service}_URL
    mkdir "${service,,}"
    curl -fsS "${!url}/v3/api-docs" -o openapi.json
    bin/oapi-codegen -generate types,client -package "${service,,}" -o "${service,,}/client.go" openapi.json
  done
  protoc -I "$work/client/src/main/proto" -I "$work/api/src/main/proto" --plugin=bin/protoc-gen-go --go_out=. \
    "$work"/client/src/main/proto/pqtrust/*/*/*.proto
  go build ./... pqtrust/...
  cd ../python || exit
  find pqtrust -name '*.py' | sed 's/\.py$//; y,/,.,; s/^/import /' | python -
)
