#!/usr/bin/env bash
# Installs the committed project in each way that users do, with the node and npm on PATH, and uses it.
set -euo pipefail
project="$(cd "$(dirname "$0")/.." && pwd)"
work="$(mktemp -d)"
export npm_config_engine_strict=true npm_config_fund=false npm_config_audit=false

# A control plane for `up`. It prints the command that sets KUBECONFIG once it is ready.
coproc plane { cd "$project" && exec node --import tsx scripts/cluster.ts; }
trap 'kill "$plane_PID"; wait; rm -rf "$work"' EXIT
read -r -u "${plane[0]}" set_kubeconfig
export KUBECONFIG="${set_kubeconfig#export KUBECONFIG=}"

# Runs the installed CLI in folders that have no node_modules above them.
use_cli() {
  local keelson="$1" starter
  for starter in constructs appfile devfile; do
    (
      cd "$(mktemp -d -p "$work")"
      "$keelson" init "$starter"
      "$keelson" synth
      grep -rq 'kind: Deployment' dist
      "$keelson" check
      "$keelson" up --dry-run | grep 'kind: Deployment'
      git init --quiet && git add . && git -c user.name=test -c user.email=test@example.com commit --quiet -m first
      "$keelson" diff --base HEAD --exit-code
      "$keelson" up --name "$starter" --yes
      "$keelson" down --name "$starter" --yes
      if [ "$starter" = devfile ]; then "$keelson" devfile merge devfile.yaml | grep schemaVersion; fi
    ) >/dev/null
  done
}

# Type-checks and runs a program that uses the library, as an ES module and as CommonJS.
use_library() {
  cp "$project/test/install/consumer.ts" consumer.mts
  cp "$project/test/install/consumer.ts" consumer.cts
  "$project/node_modules/.bin/tsc" --strict --module nodenext --target es2022 --types node consumer.mts consumer.cts
  node consumer.mjs
  node consumer.cjs
}

install_in_empty_folder() {
  (
    cd "$(mktemp -d -p "$work")"
    npm init --yes >/dev/null
    npm install "$1" @types/node@20
    use_cli "$PWD/node_modules/.bin/keelson"
    use_library
  )
}

tarball="$work/$(cd "$project" && npm pack --silent --pack-destination "$work" | tail -1)"
if tar -tzf "$tarball" | grep -Ev '^package/(bin/|lib/|templates/|(package|oclif\.manifest)\.json$|README\.md$|CHANGELOG\.md$|LICENSE$)'; then
  echo 'The package holds the files above, which users do not need.' >&2
  exit 1
fi

for source in "$tarball" "git+file://$project"; do
  install_in_empty_folder "$source"
  prefix="$(mktemp -d -p "$work")"
  npm install --global --install-links --prefix "$prefix" "$source"
  use_cli "$prefix/bin/keelson"
done

# As the README does it: a link to this clone.
prefix="$(mktemp -d -p "$work")"
npm install --global --prefix "$prefix" "$project"
use_cli "$prefix/bin/keelson"
echo "Keelson installs and runs on Node $(node --version)."
