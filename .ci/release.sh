#!/usr/bin/env bash
# Checks of what is shipped. They are sourced by .ci/run.

# check_sdk REPOSITORY: each of the SDK's artifacts was deployed there with its sources and Javadoc.
check_sdk() {
  local module kind
  for module in api crypto pki tls client; do
    for kind in sources:java javadoc:html; do
      "$JAVA_HOME/bin/jar" --list --file "$1/io/pqtrust/pqtrust-$module"/*/*-"${kind%:*}".jar | grep -c "^io/pqtrust/.*\.${kind#*:}$" >/dev/null ||
        fail "pqtrust-$module has no ${kind%:*}"
    done
  done
}

# check_release DIR: the SBOM lists exactly the jars there, completion works, and so do the saved classes.
check_release() {
  local listed
  listed=$(jq -r '.components[] | select(.evidence) | .hashes[0].content + "  " + .evidence.occurrences[0].location' "$1/sbom.cdx.json")
  diff <(sort <<<"$listed") <(cd "$1" && find . -name '*.jar' -printf '%P\0' | xargs -0 sha256sum | sort) ||
    fail "the SBOM and the archive differ"

  # shellcheck disable=SC2016 # for the inner shell
  bash -c 'source "$1"; COMP_WORDS=(pqtrust lab pe) COMP_CWORD=2 COMP_LINE="pqtrust lab pe"; _complete_pqtrust; [[ ${COMPREPLY[*]} == peers ]]' \
    - "$1/completion/pqtrust.bash" 2>/dev/null || fail "completion does not offer 'lab peers'"

  # Unlike the default, this setting makes Java fail if it cannot map the classes.
  JAVA_TOOL_OPTIONS=-Xshare:on "$1/bin/pqtrust" algorithms --json | jq -e '.algorithms[0].name' >/dev/null
  [[ -n $(find "$1/programs" -name '*.jsa' -size +0) ]] || fail "the launcher saved no classes"
}
