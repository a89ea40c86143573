#!/usr/bin/env bash
# Installs the programs that the tests and benchmarks run into .tools/, from conda-forge.
set -euo pipefail
cd "$(dirname "$0")/.."

packages=(kubernetes-server kubernetes-client etcd cue opa kubernetes-helm kustomize go-sops age cosign oras postgresql)

if ! command -v micromamba >/dev/null; then
  echo "micromamba is not on PATH, so nothing was installed. Tests that need these are skipped: ${packages[*]}." >&2
  echo "To run them, install micromamba (https://mamba.readthedocs.io) and run \`npm run tools\` again." >&2
  exit 0
fi

action=create
[ -d .tools/conda-meta ] && action=install
micromamba "$action" --yes --quiet --prefix "$PWD/.tools" --override-channels --channel conda-forge "${packages[@]}"
echo "Test programs are in .tools/bin."
