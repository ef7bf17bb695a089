# shellcheck shell=bash
# Sourced by action.yml. Passes $TOKEN to git for $GITHUB_SERVER_URL only, never in a URL, argument or file.
header=$(printf 'x-access-token:%s' "$TOKEN" | base64 | tr -d '\n')
echo "::add-mask::$header"
count=${GIT_CONFIG_COUNT:-0}
# extraheader values accumulate, and GitHub rejects two Authorization headers. An empty value resets the list.
for value in '' "Authorization: Basic $header"; do
  export "GIT_CONFIG_KEY_$count=http.$GITHUB_SERVER_URL/.extraheader" "GIT_CONFIG_VALUE_$count=$value"
  count=$((count + 1))
done
export GIT_CONFIG_COUNT=$count
