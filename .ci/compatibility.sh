#!/usr/bin/env bash
# Holds today's code to every release under compatibility/releases. It is sourced by .ci/run and compatibility/record.

need_oasdiff() {
  # shellcheck disable=SC2154 # set by .ci/tools.sh
  local prefix=$cache/oasdiff tool=github.com/oasdiff/oasdiff@v1.39.0
  export PATH=$prefix:$PATH
  [[ $(cat "$prefix/.installed" 2>/dev/null) == "$tool" ]] && return
  need_go
  GOBIN=$prefix CGO_ENABLED=0 go install "$tool"
  echo "$tool" >"$prefix/.installed"
}

need_compatibility() {
  need_checkers
  need_oasdiff
}

# verify_compatibility TESTS [OPTION...]: builds the programs, and runs these tests of the module and no others.
verify_compatibility() {
  mvn -B -ntp -Pcompatibility -pl compatibility -am verify -Dtest=none -Dsurefire.failIfNoSpecifiedTests=false \
    -Dit.test="$1" "${@:2}"
}

step_compatibility() {
  need_java
  need_compatibility
  verify_compatibility '*IT'
}
