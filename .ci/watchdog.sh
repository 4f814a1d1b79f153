#!/usr/bin/env bash
# Ends a step that hangs, and shows where it hung. It is sourced by .ci/run.

need_watchdog() {
  if ! command -v pgrep >/dev/null; then
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends procps
  fi
}

# descendants PID SPARED: the processes below PID, parents first, without SPARED and those below it.
descendants() {
  local child
  for child in $(pgrep -P "$1"); do
    [[ $child == "$2" ]] && continue
    echo "$child"
    descendants "$child" "$2"
  done
}

# Each JVM is asked through the jcmd beside its own java.
show_threads() {
  local pid program
  ps -o pid,ppid,stat,etime,time,wchan:20,args -p "$*" | cut -c 1-250
  for pid in "$@"; do
    program=$(readlink "/proc/$pid/exe") || continue
    [[ $program == */java ]] || continue
    timeout 20 "${program%java}jcmd" "$pid" Thread.print | awk -v RS= -v ORS='\n\n' 'NR == 1 || /io\.pqtrust|^"main"|deadlock/' || true
  done
}

# watch_over PID SECONDS NAME: after that long, ends PID and all below it. It ends sooner if PID does.
watch_over() {
  local watchdog=$BASHPID deadline=$((SECONDS + $2)) hung
  while ((SECONDS < deadline)); do
    sleep 1
    kill -0 "$1" 2>/dev/null || return 0
  done
  mapfile -t hung < <(descendants "$1" "$watchdog")
  ((${#hung[@]} == 0)) || show_threads "${hung[@]}"
  echo "error: $3 had not ended after $2 s"
  kill "$1" "${hung[@]}" 2>/dev/null || true
  # A frozen process hears nothing until it runs again.
  kill -CONT "${hung[@]}" 2>/dev/null || true
  for _ in {1..50}; do
    kill -0 "${hung[@]}" 2>/dev/null || break
    sleep 0.2
  done
  kill -KILL "${hung[@]}" 2>/dev/null || true
}

# within SECONDS NAME COMMAND...: the command stays in the foreground, since in the background it would ignore Ctrl-C.
within() {
  local shell=$BASHPID watchdog
  need_watchdog
  watch_over "$shell" "$1" "$2" >&2 &
  watchdog=$!
  "${@:3}"
  kill "$watchdog"
}

# A frozen child must fail its step, be named, and be gone afterwards.
check_watchdog() {
  local report frozen
  # shellcheck disable=SC2016 # for the inner shell
  if report=$(within 1 'the canary' bash -c 'echo $$; kill -STOP $$; sleep 60' 2>&1); then
    fail "the watchdog let a step hang"
  fi
  frozen=${report%%$'\n'*}
  [[ $report == *"the canary had not ended"* && $report == *"kill -STOP"* ]] || fail "the watchdog said only: $report"
  [[ $(ps -o stat= -p "$frozen") != T* ]] || fail "the watchdog left a frozen process"
}
