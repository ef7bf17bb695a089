#!/usr/bin/env bash
# Sets the step's output `base` to the commit that the event changes, and fetches it if the checkout is shallow.
# Without such a commit there is no output, and the whole input is validated as a create.
set -euo pipefail

set_base() {
  echo "base=$1" >>"$GITHUB_OUTPUT"
  exit
}
skip_base() {
  echo "::warning title=schemacat::Validating with no base, because $1."
  exit
}

[ "$BASE" != none ] || exit 0
[ -z "$BASE" ] || set_base "${BASE%%$'\n'*}"
if grep -qs '^base:' .schemacat.yaml; then exit; fi

commit=${PULL_REQUEST_BASE:-$MERGE_GROUP_BASE}
# The first push of a branch has only zeros as its previous commit.
if [ -z "$commit" ] && [ "$NEW_ONLY" = true ] && [[ $PUSH_BASE =~ [^0] ]]; then commit=$PUSH_BASE; fi
[[ $commit =~ ^[0-9a-f]{40,64}$ ]] || exit 0

# A URL, a generated file or a path outside a repository has no earlier revision.
repository=
while IFS= read -r path; do
  [ -n "$path" ] || continue
  [ -e "$path" ] || exit 0
  if [ -d "$path" ]; then directory=$path name=.; else directory=$(dirname -- "$path") name=$(basename -- "$path"); fi
  git -C "$directory" ls-files --error-unmatch -- ":(literal)$name" &>/dev/null || exit 0
  root=$(git -C "$directory" rev-parse --show-toplevel)
  [ "${repository:=$root}" = "$root" ] || exit 0
done <<<"${PATHS:-.}"
cd "$repository"

# By default the checkout is GitHub's merge commit. Its first parent can be newer than the base in the event.
read -r first_parent second_parent <<<"$(git cat-file commit HEAD | sed -n '/^$/q; s/^parent //p' | tr '\n' ' ')"
if [ -n "$second_parent" ] && [ "$second_parent" = "$PULL_REQUEST_HEAD" ]; then commit=$first_parent; fi

if ! git cat-file -e "$commit^{commit}" 2>/dev/null; then
  # shellcheck source=scripts/git-token.sh
  source "$GITHUB_ACTION_PATH/../scripts/git-token.sh"
  depth=()
  if [ "$(git rev-parse --is-shallow-repository)" = true ]; then depth=(--depth=1); fi
  GIT_TERMINAL_PROMPT=0 git fetch --quiet --no-tags ${depth[@]+"${depth[@]}"} origin "$commit" ||
    skip_base "the commit $commit could not be fetched"
fi
# A checkout of the pull request's head lacks what its base branch has gained since.
if [ "$(git rev-parse HEAD)" = "$PULL_REQUEST_HEAD" ]; then commit=$(git merge-base HEAD "$commit" || echo "$commit"); fi
set_base "$commit"
