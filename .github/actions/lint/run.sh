#!/usr/bin/env bash
set -euo pipefail

cabecao=${INPUT_EXECUTABLE:-}
if [[ -z $cabecao ]]; then
  if [[ -n ${INPUT_VERSION:-} ]]; then
    export CABECAO_VERSION=$INPUT_VERSION
  elif [[ ${ACTION_REF:-} =~ ^v[0-9]+\.[0-9]+\.[0-9]+ ]]; then
    export CABECAO_VERSION=$ACTION_REF
  fi
  export CABECAO_PREFIX=$RUNNER_TEMP/cabecao
  sh "$GITHUB_ACTION_PATH/../../../scripts/install.sh"
  cabecao=$CABECAO_PREFIX/bin/cabecao
fi

options=("--fail-on=${INPUT_FAIL_ON:-error}")
if [[ -n ${INPUT_BASELINE:-} ]]; then
  # lint would write a missing baseline, and so accept every finding on every run.
  if [[ ! -f $INPUT_BASELINE ]]; then
    echo "::error::The baseline file is missing. Run cabecao lint with --baseline on your machine, and commit the file."
    exit 1
  fi
  options+=("--baseline=$INPUT_BASELINE")
fi
while read -r glob; do
  if [[ -n $glob ]]; then options+=("--ignore=$glob"); fi
done <<<"${INPUT_IGNORE:-}"

if [[ -n ${INPUT_SARIF_FILE:-} ]]; then
  # The run below meets the same findings, and decides the step's outcome.
  "$cabecao" lint "${options[@]}" --format=sarif -- "${INPUT_FOLDER:-.}" >"$INPUT_SARIF_FILE" || true
fi
"$cabecao" lint "${options[@]}" --format=github -- "${INPUT_FOLDER:-.}"
