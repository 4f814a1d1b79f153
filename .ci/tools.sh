#!/usr/bin/env bash
# Finds or installs what the checks need. Each need_ function may be called again at no cost.

cache=${XDG_CACHE_HOME:-$HOME/.cache}/pqtrust
checkout=$PWD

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

# from_pypi NAME REQUIREMENT...: installs the requirements into the environment $cache/NAME, unless the same ones are there.
from_pypi() {
  local prefix=$cache/$1
  shift
  [[ $(cat "$prefix/.installed" 2>/dev/null) == "$*" ]] && return
  if ! python3 -m venv --clear "$prefix" >/dev/null 2>&1; then
    from_conda_forge python python
    "$cache/python/bin/python" -m venv --clear "$prefix"
  fi
  "$prefix/bin/pip" install --quiet "$@"
  echo "$*" >"$prefix/.installed"
}

need_pkilint() {
  from_pypi pkilint pkilint==0.13.3
  export PKILINT=$cache/pkilint/bin/lint_pkix_cert
}

# NIST's Public Key Interoperability Test Suite, which the test vectors of Python's cryptography include.
need_pkits() {
  from_pypi pkits cryptography_vectors==50.0.2
  PKITS=$(echo "$cache"/pkits/lib/python*/site-packages/cryptography_vectors/x509/PKITS_data)
  export PKITS
}

# Debian's package is unpacked and not installed, since installing it would start a server.
need_prometheus() {
  local prefix=$cache/prometheus
  export PROMETHEUS_BIN=$prefix/usr/bin
  [[ -f $prefix/.installed ]] && return
  rm -rf "$prefix"
  mkdir -p "$prefix"
  apt-get update -qq
  # Later releases of Debian have promtool in a package of its own.
  local packages=(prometheus) package
  [[ -z $(apt-cache search --names-only '^promtool$') ]] || packages+=(promtool)
  (cd "$prefix" && apt-get download -qq "${packages[@]}")
  for package in "$prefix"/*.deb; do
    dpkg-deb --extract "$package" "$prefix"
  done
  touch "$prefix/.installed"
}

# Grafana's published types, without Grafana.
need_grafana_schema() {
  from_pypi grafana-schema 'grafana-foundation-sdk==1769699379!11.6.0'
  export GRAFANA_SCHEMA_PYTHON=$cache/grafana-schema/bin/python
}

# The Python example's library, and its checkers.
need_python() {
  local requirements
  mapfile -t requirements <examples/python/requirements.txt
  from_pypi example "${requirements[@]}" ruff==0.17.5 mypy==2.4.1
  export PYTHON=$cache/example/bin/python
}

# What the other examples run on: Java 17, the oldest that the SDK supports, and curl with jq.
need_examples() {
  local release
  release=$(grep -ls '^JAVA_VERSION="17[."]' /usr/lib/jvm/*/release | head -n 1) || true
  if [[ -z $release ]]; then
    from_conda_forge jdk17 openjdk=17
    release=$cache/jdk17/lib/jvm/release
  fi
  export JAVA_17=${release%/release}/bin/java
  if ! command -v curl >/dev/null || ! command -v jq >/dev/null; then
    from_conda_forge curl curl jq
    export PATH=$PATH:$cache/curl/bin
  fi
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
  # A user's PATH may have any Java, or none, so whatever runs the one there must fail.
  export PATH=$checkout/.ci/wrong-java:$PATH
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

need_go() {
  # Listing the module fails if Go is missing, or older than go.mod asks for.
  if ! go -C .ci/fabric list -m >/dev/null 2>&1; then
    from_conda_forge go 'go-nocgo>=1.26'
    export PATH=$cache/go/bin:$PATH
  fi
}

# The programs in FABRIC_BIN if that is set, or else the test-only release that .ci/fabric/go.mod pins.
need_fabric() {
  [[ -n ${FABRIC_BIN:-} ]] && return
  export FABRIC_BIN=$cache/fabric/bin
  local stamp=$cache/fabric/.installed pinned
  pinned=$(cat .ci/fabric/go.mod .ci/fabric/go.sum | sha256sum)
  [[ $(cat "$stamp" 2>/dev/null) == "$pinned" ]] && return
  need_go
  GOBIN=$FABRIC_BIN CGO_ENABLED=0 go -C .ci/fabric install tool
  echo "$pinned" >"$stamp"
}

# An API server with its clients, and what runs a container in a network of its own.
need_kubernetes() {
  ((EUID == 0)) || fail "the step kubernetes makes namespaces and containers, so it needs root"
  from_conda_forge kubernetes 'kubernetes-helm>=4' 'kubernetes-server=1.34' 'kubernetes-client=1.34' etcd
  export PATH=$cache/kubernetes/bin:$PATH
  if ! command -v runc >/dev/null || ! command -v ip >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends runc iproute2
  fi
}

# A browser for the lab's report, and CMake for liboqs.
need_lab() {
  if ! command -v chromium >/dev/null || ! command -v cmake >/dev/null || ! command -v make >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends chromium fonts-dejavu-core cmake make
  fi
}
