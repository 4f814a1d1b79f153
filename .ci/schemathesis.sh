#!/usr/bin/env bash
# Drives the three REST APIs from their own OpenAPI documents. It is sourced by .ci/run.

need_schemathesis() {
  from_pypi schemathesis schemathesis==4.32.5 hypothesis==6.179.0
  # shellcheck disable=SC2154 # set by .ci/tools.sh
  export SCHEMATHESIS_BIN=$cache/schemathesis/bin
}

# PQTRUST_SCHEMATHESIS_EXAMPLES is for each operation, and PQTRUST_SCHEMATHESIS_SEED picks them.
step_schemathesis() (
  need_java
  need_checkers
  need_schemathesis
  scripts=$PWD/.ci/schemathesis
  start_stack "$SCHEMATHESIS_BIN/python"
  # shellcheck disable=SC2154 # set by start_stack
  cd "$work" || exit
  children=$(cat stack/run/*.pid)

  export PYTHONPATH=$scripts PYTHONDONTWRITEBYTECODE=1 SCHEMATHESIS_HOOKS=hooks
  "$OPENSSL" req -new -newkey ML-DSA-65 -noenc -keyout key.pem -subj /CN=schemathesis.example -out request.pem 2>/dev/null
  "$SCHEMATHESIS_BIN/python" "$scripts/known.py"

  passed=true
  # The CA is last, since what it is made to revoke would spoil the others' users. A stream never ends, so it is left out.
  for url in "$PQTRUST_KEX_URL" "$PQTRUST_LEDGER_URL" "$PQTRUST_CA_URL"; do
    "$SCHEMATHESIS_BIN/schemathesis" run "$url/v3/api-docs" --no-color --warnings off \
      --seed "${PQTRUST_SCHEMATHESIS_SEED:-1}" --max-examples "${PQTRUST_SCHEMATHESIS_EXAMPLES:-15}" \
      --phases "${PQTRUST_SCHEMATHESIS_PHASES:-fuzzing}" --exclude-operation-id WatchExchanges \
      --checks not_a_server_error,status_code_conformance,content_type_conformance,response_schema_conformance \
      --request-timeout 60 --generation-database none --suppress-health-check all --no-shrink || passed=false
  done

  "$SCHEMATHESIS_BIN/python" "$scripts/reach.py" || passed=false
  if grep -h '"level":"ERROR"' stack/logs/{ca-service,kex-service,ledger-adapter}.log | cut -c 1-1500 | grep .; then
    passed=false
  fi
  [[ $(cat stack/run/*.pid) == "$children" ]] || fail "a process of the stack died"
  $passed || fail "schemathesis found a fault"
)
