name: Sources

on:
  pull_request:
    paths: [catalog/sources.yaml]

permissions:
  contents: read

concurrency:
  group: sources-${{ github.ref }}
  cancel-in-progress: true

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    steps:
      # The checkout is the pull request's merge commit, whose first parent is the base branch.
      - uses: actions/checkout@v7
        with:
          fetch-depth: 2
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm ci
      - name: Build the entries that the pull request changes
        shell: bash
        env:
          GITHUB_TOKEN: ${{ github.token }}
        run: |
          git show HEAD^:catalog/sources.yaml >"$RUNNER_TEMP/base.yaml"
          node scripts/changed-sources.ts "$RUNNER_TEMP/base.yaml" catalog/sources.yaml >"$RUNNER_TEMP/names"
          mapfile -t names <"$RUNNER_TEMP/names"
          if [ "${#names[@]}" = 0 ]; then exit 0; fi
          node dist/cli.cjs build --config=catalog/sources.yaml --output="$RUNNER_TEMP/catalog" "${names[@]/#/--source=}"
