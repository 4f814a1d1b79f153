#!/usr/bin/env bash
# A short, seeded run of the fuzzer. It is sourced by .ci/run.

step_fuzz() (
  need_java
  need_rust
  mvn -B -ntp -Pfuzz -Dnative.required -pl fuzz -am test '-Dtest=io.pqtrust.fuzz.*Test' -Dsurefire.failIfNoSpecifiedTests=false
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT

  # Jazzer only warns of a class that it cannot instrument, and would go on blind.
  PQTRUST_FUZZ_CORPUS=$work/canary fuzz/run --no-build canary -seed=1 -runs=5000000 -max_len=12 -use_value_profile=1 \
    "-artifact_prefix=$work/" "--reproducer_path=$work" >"$work/log" 2>&1 || true
  grep -q 'the canary was found' "$work/log" || fail "coverage does not guide Jazzer: $(tail "$work/log")"

  status=0
  PQTRUST_FUZZ_CORPUS=$work/all fuzz/run --no-build -seed=1 -runs=5000 >"$work/log" 2>&1 || status=$?
  grep -vE '^(INFO: |#[0-9]+\s+(NEW|REDUCE|pulse)|"|######)' "$work/log"
  ! grep -q 'Failed to instrument' "$work/log" || fail "Jazzer could not instrument a class"
  ((status == 0)) || fail "Jazzer found a fault; its input is in fuzz/target/findings"
)
