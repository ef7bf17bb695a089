name: schemacat validate
description: Check what a repository deploys as the Kubernetes API server would, with no cluster
branding: { icon: check-circle, color: purple }

inputs:
  path:
    description: The files and directories to check, one per line
    default: .
  fetch:
    description: Download the charts and bases that the repository installs, and any schema that is missing
    default: "true"
  offline:
    description: As `fetch`, from the cache alone
    default: "false"
  kubernetes:
    description: The releases of Kubernetes that the clusters run, such as "1.33", one per line
    default: ""
  catalog:
    description: The directories or URLs of catalogs, one per line
    default: ""
  existing:
    description: Files of the objects that each cluster already has, one per line
    default: ""
  base:
    description: >-
      The currently deployed state, as a directory or a git revision that the checkout has fetched.
      The default is the base of the pull request, and `none` turns that off
    default: ""
  new-only:
    description: Report only what the base does not have
    default: "false"
  fail-on-unchecked:
    description: Fail if anything that is deployed was not checked
    default: "false"
  fail-on-warnings:
    description: Fail on a warning too
    default: "false"
  summary:
    description: Write the objects that differ from the base to the job summary
    default: "true"
  cache:
    description: >-
      Keep the cache between runs: `true`, `false` or `auto`. Any pull request's workflow can read it,
      so in a public repository `auto` keeps only the rendered output, which is encrypted
    default: auto
  args:
    description: More flags of `schemacat validate`, one per line, such as --skip=Secret
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-node@v7
      with:
        node-version: 26
        package-manager-cache: false

    - name: Install schemacat
      id: install
      shell: bash
      env:
        CACHE_SUBDIRECTORY: ${{ inputs.cache == 'auto' && !github.event.repository.private && '/renders' || '' }}
      run: |
        cd "$GITHUB_ACTION_PATH/.." && npm ci --include=dev
        echo "cache-directory=${XDG_CACHE_HOME:-$HOME/.cache}/schemacat$CACHE_SUBDIRECTORY" >>"$GITHUB_OUTPUT"

    - name: Restore the cache
      id: restore
      if: inputs.cache != 'false'
      uses: actions/cache/restore@v6
      with:
        path: ${{ steps.install.outputs.cache-directory }}
        key: schemacat-${{ github.job }}-latest
        restore-keys: schemacat-${{ github.job }}-

    - name: Find the base
      id: base
      shell: bash
      env:
        BASE: ${{ inputs.base }}
        PATHS: ${{ inputs.path }}
        NEW_ONLY: ${{ inputs.new-only }}
        PULL_REQUEST_BASE: ${{ github.event.pull_request.base.sha }}
        PULL_REQUEST_HEAD: ${{ github.event.pull_request.head.sha }}
        MERGE_GROUP_BASE: ${{ github.event.merge_group.base_sha }}
        PUSH_BASE: ${{ github.event.before }}
        TOKEN: ${{ github.token }}
      run: bash "$GITHUB_ACTION_PATH/find-base.sh"

    - name: Validate
      id: validate
      shell: bash
      env:
        PATHS: ${{ inputs.path }}
        FETCH: ${{ inputs.fetch }}
        OFFLINE: ${{ inputs.offline }}
        KUBERNETES: ${{ inputs.kubernetes }}
        CATALOGS: ${{ inputs.catalog }}
        EXISTING: ${{ inputs.existing }}
        BASE: ${{ steps.base.outputs.base }}
        NEW_ONLY: ${{ inputs.new-only }}
        FAIL_ON_UNCHECKED: ${{ inputs.fail-on-unchecked }}
        FAIL_ON_WARNINGS: ${{ inputs.fail-on-warnings }}
        SUMMARY: ${{ inputs.summary }}
        ARGS: ${{ inputs.args }}
      run: bash "$GITHUB_ACTION_PATH/run.sh"

    # An entry is named by a hash of its content, so the key changes only when something new was stored.
    - name: Compute the cache key
      id: key
      if: ${{ !cancelled() && inputs.cache != 'false' }}
      shell: bash
      env:
        CACHE_DIRECTORY: ${{ steps.install.outputs.cache-directory }}
      run: |
        if [ -d "$CACHE_DIRECTORY" ]; then
          echo "key=schemacat-$GITHUB_JOB-$(cd "$CACHE_DIRECTORY" && printf '%s\n' * renders/* | git hash-object --stdin)" >>"$GITHUB_OUTPUT"
        fi

    - name: Save the cache
      if: ${{ !cancelled() && steps.key.outputs.key && steps.key.outputs.key != steps.restore.outputs.cache-matched-key }}
      uses: actions/cache/save@v6
      with:
        path: ${{ steps.install.outputs.cache-directory }}
        key: ${{ steps.key.outputs.key }}
