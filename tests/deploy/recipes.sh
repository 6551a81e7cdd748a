#!/usr/bin/env bash
# Checks the CI recipes, the Compose files and the manual's grpcurl example, after `./dev package`.
# Needs root, actionlint, docker-compose, grpcurl, jq and python3-yaml.
# shellcheck source=tests/deploy/common.sh
source "$(dirname "$0")/common.sh"
isolate "$@"
readonly karat=$checkout/build/release/bin/karat

as_json() { /usr/bin/python3 -c 'import json, sys, yaml; json.dump(yaml.safe_load(sys.stdin), sys.stdout)'; }

# With only the system's own programs on the path, as on a fresh runner.
run_github_steps() {
  local steps
  steps=$(as_json <.github/workflows/goldens.yml | jq -r '.jobs.check.steps[] | select(has("if") | not) | .run // empty |
    "(\n\(.)\n)\nPATH=$(cat \"$GITHUB_PATH\"):$PATH"')
  env -i PATH=/usr/bin:/bin RUNNER_TEMP="$(mktemp -d -p "$scratch")" GITHUB_PATH="$(mktemp -p "$scratch")" \
    KARAT_PACKAGE="file://$(echo "$checkout"/build/release/packages/karat-*.tar.gz)" bash -ec "$steps"
}

run_gitlab_script() {
  PATH=${karat%/*}:$PATH sh -ec "$(as_json <.gitlab/goldens.yml | jq -r '.goldens.script[]')"
}

for system in github gitlab; do
  mkdir "$scratch/$system"
  cd "$scratch/$system"
  quietly "$karat" init --ci $system
  [[ $system == github ]] && job=run_github_steps || job=run_gitlab_script
  expect_exit 1 'missing golden' "$job"
  quietly "$karat" approve --all
  expect_exit 0 '^PASS' "$job"
  passed "the starter job for $system goes from red to green"
done

cd "$scratch"
code_blocks ci.md yaml runs-on >image.yml
quietly actionlint github/.github/workflows/goldens.yml image.yml
code_blocks ci.md yaml script: | as_json | jq -e '.goldens.script | all(type == "string")' >/dev/null
passed "actionlint takes both GitHub workflows, and the manual's GitLab job parses"

compose=(docker-compose -f "$checkout/docker/compose.yaml")
expect_exit 1 KARAT_TOKEN "${compose[@]}" config
expect_exit 0 'read_only: true' env KARAT_TOKEN=secret "${compose[@]}" config
expect_exit 0 graphics env KARAT_TOKEN=secret "${compose[@]}" -f "$checkout/docker/compose.gpu.yaml" config
passed "Compose takes both files, and asks for the token"

export KARAT_TOKEN=secret
start server "$karat" serve
eventually 10 "$karat" health
cp -r "$checkout/goldens" .
quietly bash -eo pipefail -c "$(code_blocks container.md sh grpcurl)"
quietly "$karat" compare goldens/pictures/demo.png demo.png
passed "the grpcurl example gives the demo's golden"
