#!/usr/bin/env bash
# A dev stack for a step that runs in a subshell. It is sourced by .ci/run.

# start_stack PYTHON: starts one in the new directory $work, and exports its settings. Both go when the subshell ends.
start_stack() {
  local port
  work=$(mktemp -d)
  chmod 755 "$work"
  port=$("$1" .ci/ports.py)
  PQTRUST_DEV_JAVA_OPTIONS='-Xmx256m -XX:+UseSerialGC -XX:TieredStopAtLevel=1' \
    ./pqtrust dev --dir "$work/stack" --port "$port" &
  stack=$!
  trap 'kill "$stack" 2>/dev/null || true; wait "$stack" || true; rm -rf "$work"' EXIT
  until [[ -f $work/stack/env ]]; do
    kill -0 "$stack" 2>/dev/null || fail "the stack did not start"
    sleep 0.5
  done
  set -a
  # shellcheck source=/dev/null
  source "$work/stack/env"
  set +a
}
