#!/usr/bin/env bash
# Finds or installs what the checks need. Each need_ function may be called again at no cost.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/pqtrust

fail() {
  echo "error: $*" >&2
  exit 1
}

# from_conda_forge NAME PACKAGE...: installs the packages into $cache/NAME, unless the same ones are there.
from_conda_forge() {
  local prefix=$cache/$1
  shift
  [[ $(cat "$prefix/.installed" 2>/dev/null) == "$*" ]] && return
  command -v micromamba >/dev/null || fail "micromamba is needed to install $*; put it on PATH"
  rm -rf "$prefix"
  micromamba create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "$@"
  echo "$*" >"$prefix/.installed"
}

need_checkers() {
  from_conda_forge checkers 'openssl>=3.5' buf shellcheck
  export OPENSSL=$cache/checkers/bin/openssl
  export PATH=$cache/checkers/bin:$PATH
}

need_pkilint() {
  export PKILINT=$cache/pkilint/bin/lint_pkix_cert
  local pinned=pkilint==0.13.3
  [[ $(cat "$cache/pkilint/.installed" 2>/dev/null) == "$pinned" ]] && return
  if ! python3 -m venv --clear "$cache/pkilint" >/dev/null 2>&1; then
    from_conda_forge python python
    "$cache/python/bin/python" -m venv --clear "$cache/pkilint"
  fi
  "$cache/pkilint/bin/pip" install --quiet "$pinned"
  echo "$pinned" >"$cache/pkilint/.installed"
}

# Maven itself must run on JDK 25, for Spotless.
need_java() {
  local home found=
  for home in "${JAVA_HOME:-}" /usr/lib/jvm/*; do
    if [[ -x $home/bin/javac ]] && grep -qs '^JAVA_VERSION="25[."]' "$home/release"; then
      found=$home
      break
    fi
  done
  if [[ -z $found ]]; then
    from_conda_forge jdk openjdk=25
    found=$cache/jdk/lib/jvm
  fi
  export JAVA_HOME=$found
  export PATH=$JAVA_HOME/bin:$PATH
  if ! command -v mvn >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends maven
  fi
}

# Cargo with Clippy and rustfmt, and a C compiler for AWS-LC.
need_rust() {
  export PATH=$PATH:${CARGO_HOME:-$HOME/.cargo}/bin
  if ! command -v cc >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends gcc libc6-dev
  fi
  if ! { cargo clippy --version && cargo fmt --version; } >/dev/null 2>&1; then
    from_conda_forge rust 'rust>=1.85'
    export PATH=$cache/rust/bin:$PATH
  fi
}

# The programs in FABRIC_BIN if that is set, or else the test-only release that .ci/fabric/go.mod pins.
need_fabric() {
  [[ -n ${FABRIC_BIN:-} ]] && return
  export FABRIC_BIN=$cache/fabric/bin
  local stamp=$cache/fabric/.installed pinned go=go
  pinned=$(cat .ci/fabric/go.mod .ci/fabric/go.sum | sha256sum)
  [[ $(cat "$stamp" 2>/dev/null) == "$pinned" ]] && return
  # Listing the module fails if Go is missing, or older than go.mod asks for.
  if ! go -C .ci/fabric list -m >/dev/null 2>&1; then
    from_conda_forge go 'go-nocgo>=1.26'
    go=$cache/go/bin/go
  fi
  GOBIN=$FABRIC_BIN CGO_ENABLED=0 "$go" -C .ci/fabric install tool
  echo "$pinned" >"$stamp"
}
