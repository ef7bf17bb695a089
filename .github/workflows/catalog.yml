name: Catalog

on:
  schedule:
    # GitHub drops scheduled runs most often at the start of an hour.
    - cron: "23 4 * * *"
  workflow_dispatch:
    inputs:
      prune:
        description: Remove the schemas that upstream no longer has
        type: boolean
        default: false

permissions: {}

concurrency:
  group: catalog
  cancel-in-progress: false

jobs:
  catalog:
    runs-on: ubuntu-latest
    timeout-minutes: 60
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.catalog.outputs.page-url }}
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - id: catalog
        uses: ./
        with:
          config: catalog/sources.yaml
          tag: true
          prune: ${{ inputs.prune == true }}
          # A Pages site is public, so a private repository does not get one.
          pages: ${{ toJSON(github.event.repository.private) == 'false' }}

  # Kubernetes' swagger has no enums, so the catalog uses ours. This job fails when a release adds an enum value.
  enums:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: read
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/checkout@v7
        with:
          repository: kubernetes-sigs/reference-docs
          path: reference-docs
          sparse-checkout: /gen-apidocs/config/*/swagger.json
          sparse-checkout-cone-mode: false
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - run: npm ci
      - name: Compare our enums with those of the newest release
        run: node scripts/check-enums.ts "$(printf '%s\n' reference-docs/gen-apidocs/config/*/swagger.json | sort -V | tail -n 1)"
