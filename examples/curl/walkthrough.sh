#!/usr/bin/env bash
# From enrolment to a shared key, with curl and jq alone. The CA makes the keys and kex-service hosts them, so this
# trusts both services with everything: see docs/guides/hosted-keys.md.
set -euo pipefail
: "${PQTRUST_CA_URL:?}" "${PQTRUST_KEX_URL:?}" "${PQTRUST_TOKEN:?}"

# call URL TOKEN [JSON]: a GET, or with JSON a POST. Secrets go through pipes, since other users can read a command line.
call() {
  local options=(--silent --show-error --fail-with-body --max-time 120) answer
  (($# < 3)) || options+=(--header 'Content-Type: application/json' --data-binary @-)
  answer=$(printf %s "${3:-}" | curl "${options[@]}" --header @<(printf '%s\n' "${2:+Authorization: Bearer $2}") "$1") ||
    { echo "$answer" >&2 && return 1; }
  echo "$answer"
}

# user SUBJECT: enrols a user, hosts the keys, logs in, and prints the user's serial and token.
user() {
  local custody serial tries=0
  local -x PASSWORD
  PASSWORD=$(head -c 18 /dev/urandom | base64)

  # 1. The CA makes both keys, and returns them encrypted under the password.
  custody=$(call "$PQTRUST_CA_URL/v1/enrollments/custody" "$PQTRUST_TOKEN" \
    "$(jq -n --arg subject "$1" '{subject: $subject, password: env.PASSWORD}')") || return
  serial=$(echo "$custody" | jq -r .identity.serial)

  # 2. kex-service learns of the certificates from the ledger.
  until call "$PQTRUST_KEX_URL/v1/users/$serial" "$PQTRUST_TOKEN" 2>/dev/null | jq -e .kem >/dev/null; do
    ((++tries < 600)) || { echo "certificate $serial did not reach kex-service" >&2 && return 1; }
    sleep 0.2
  done

  # 3. The user deposits the keys as they came.
  call "$PQTRUST_KEX_URL/v1/keys" "" \
    "$(echo "$custody" | jq '{serial: .identity.serial, identityKey, kemKey, password: env.PASSWORD}')" >/dev/null || return

  # 4. From now on the password is all that the user needs.
  call "$PQTRUST_KEX_URL/v1/keys/$serial/login" "" "$(jq -n '{password: env.PASSWORD}')" |
    jq -r --arg serial "$serial" '"\($serial) \(.token)"'
}

alice=$(user 'CN=Alice Curl,O=Bank A')
bob=$(user 'CN=Bob Curl,O=Bank B')
echo "Enrolled Alice as ${alice% *} and Bob as ${bob% *}"

# 5. Alice sends a key. The answer comes once its envelope is on the ledger.
sent=$(call "$PQTRUST_KEX_URL/v1/keys/encapsulation" "${alice#* }" \
  "$(jq -n --arg bob "${bob% *}" '{to: [$bob], context: "customer file 1047"}')")
echo "$sent" | jq -r '"Alice sent envelope \(.id), in block \(.anchor.block)"'

# 6. Bob finds it in his inbox, and opens it, provided that it is Alice's.
envelope=$(call "$PQTRUST_KEX_URL/v1/exchanges" "${bob#* }" |
  jq --arg alice "${alice% *}" '{id: .exchanges[0].id, from: $alice}')
received=$(call "$PQTRUST_KEX_URL/v1/keys/decapsulation" "${bob#* }" "$envelope")
echo "$received" | jq -r '"Bob received it from \(.peers[0].subject), for \(.context)"'

if [[ $(echo "$sent" | jq -er .key) != "$(echo "$received" | jq -er .key)" ]]; then
  echo "The keys differ" >&2
  exit 1
fi
echo "Both hold the same 32-byte key"

# 7. Each withdraws the deposit, which also ends the token.
for holder in "$alice" "$bob"; do
  call "$PQTRUST_KEX_URL/v1/keys/${holder% *}/withdrawal" "${holder#* }" '{}' >/dev/null
done
