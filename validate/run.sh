#!/usr/bin/env bash
# Runs `schemacat validate` with the Action's inputs, and writes what the change renders to into the job summary.
set -eo pipefail

run_schemacat() { node "$GITHUB_ACTION_PATH/../dist/cli.cjs" "$@"; }
# Appends each non-empty line of $2 to `flags`, prefixed with $1.
append_lines() { while IFS= read -r line; do if [ -n "$line" ]; then flags+=("$1$line"); fi; done <<<"$2"; }

flags=(--)
append_lines "" "$PATHS"
path_arguments=("${flags[@]}")

flags=()
if [ "$OFFLINE" = true ]; then flags+=(--offline); elif [ "$FETCH" = true ]; then flags+=(--fetch); fi
if [ "$FAIL_ON_UNCHECKED" = true ]; then flags+=(--fail-on-unchecked); fi
if [ "$FAIL_ON_WARNINGS" = true ]; then flags+=(--fail-on-warnings); fi
# An event with no base, such as a schedule, reports everything.
if [ "$NEW_ONLY" = true ] && [ -n "$BASE" ]; then flags+=(--new-only); fi
append_lines --kubernetes= "$KUBERNETES"
append_lines --catalog= "$CATALOGS"
append_lines --existing= "$EXISTING"
append_lines --base= "$BASE"
append_lines "" "$ARGS"

status=0
run_schemacat validate --format=github "${flags[@]}" "${path_arguments[@]}" || status=$?

if [ "$SUMMARY" = true ] && [ -n "$BASE" ]; then
  # `render` lacks some of validate's flags. A line that is not a flag is the value of the flag before it.
  help=$(run_schemacat render --help)
  render_flags=()
  for flag in "${flags[@]}"; do
    if [[ $flag == -* ]]; then
      is_shared=false
      if [[ $help == *$'\n'"  ${flag%%=*} "* && $flag != --format* ]]; then is_shared=true; fi
    fi
    if [ "$is_shared" = true ]; then render_flags+=("$flag"); fi
  done
  # validate has reported any problem, and only it decides the step's status.
  run_schemacat render --format=markdown "${render_flags[@]}" "${path_arguments[@]}" >>"$GITHUB_STEP_SUMMARY" || true
fi
exit "$status"
