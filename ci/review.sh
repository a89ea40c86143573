#!/usr/bin/env bash
# Writes the review against $KEELSON_BASE to the file $1 as Markdown, and exits as `keelson diff` does.
set -uo pipefail
output=$1
read -r -d '' -a args <<<"${KEELSON_ARGS:-}"

review() {
  env -u KEELSON_COMMENT_TOKEN node "$(dirname "$0")/../bin/run.js" diff --base "$KEELSON_BASE" ${args[@]+"${args[@]}"} "$@"
}

markdown=$(review --format markdown)
status=$?
# The comment on an earlier push must not stay green.
echo "${markdown:-## ❌ Keelson could not review this change. The log of the job says why.}" >"$output"

if [ -n "${GITHUB_STEP_SUMMARY:-}" ]; then
  cat "$output" >>"$GITHUB_STEP_SUMMARY"
  # The renders are cached by now, and the warnings have been printed.
  [ -z "$markdown" ] || review --format github 2>/dev/null
else
  cat "$output"
fi
exit "$status"
