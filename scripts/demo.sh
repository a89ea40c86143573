#!/usr/bin/env bash
# A tour of examples/shop that needs no cluster.
set -euo pipefail
project="$(cd "$(dirname "$0")/.." && pwd)"
cd "$project/examples/shop"

show() {
  printf '\n# %s\n$ keelson %s\n' "$1" "${*:2}"
  node "$project/bin/run.js" "${@:2}"
}

show 'Manifests, a construct app and an Appfile become one list of objects.' synth
show "The Appfile's OAM Application." synth -f vela.yaml --stage application --stdout
show 'A devfile, flattened with its parent.' devfile merge dev/devfile.yaml
show 'What depends on what.' graph
show 'What would break without the Secret.' graph impact secret/db-login
show 'Is anything broken now?' check
