name: schemacat
description: Build a catalog of Kubernetes JSON Schemas from a source list, and publish it to a branch
branding: { icon: check-circle, color: purple }

inputs:
  config:
    description: The path of the source list
    default: sources.yaml
  branch:
    description: The branch that holds the catalog
    default: gh-pages
  repository:
    description: The URL of the repository to publish to
    default: ${{ github.server_url }}/${{ github.repository }}
  token:
    description: A token that may push to that repository. It is sent only to the GitHub server that runs the workflow
    default: ${{ github.token }}
  tag:
    description: Tag each new commit as catalog-YYYY-MM-DD
    default: "false"
  prune:
    description: Remove the schemas that upstream no longer has
    default: "false"
  pages:
    description: Deploy the catalog to GitHub Pages, which is public even for a private repository
    default: "false"

outputs:
  path:
    description: The directory of the built catalog
    value: ${{ steps.restore.outputs.path }}
  page-url:
    description: The URL of the Pages site
    value: ${{ steps.deploy.outputs.page_url }}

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
      run: cd "$GITHUB_ACTION_PATH" && npm ci --include=dev

    - name: Restore the catalog
      id: restore
      shell: bash
      env:
        REPOSITORY: ${{ inputs.repository }}
        BRANCH: ${{ inputs.branch }}
        TOKEN: ${{ inputs.token }}
      run: |
        source "$GITHUB_ACTION_PATH/scripts/git-token.sh"
        catalog=$(mktemp -d "$RUNNER_TEMP/catalog.XXXXXX")
        # Pages rejects a directory that is not world-readable.
        chmod 755 "$catalog"
        cd "$catalog"
        # An unreachable repository fails this step, so it is never treated as an empty branch.
        tip=$(git ls-remote -- "$REPOSITORY" "refs/heads/$BRANCH")
        if [ -n "$tip" ]; then
          git -c core.autocrlf=false clone --quiet --depth=1 --branch="$BRANCH" -- "$REPOSITORY" .
          rm -rf .git
        fi
        echo "path=$catalog" >>"$GITHUB_OUTPUT"

    - name: Build
      id: build
      shell: bash
      env:
        CONFIG: ${{ inputs.config }}
        CATALOG: ${{ steps.restore.outputs.path }}
        PRUNE: ${{ inputs.prune }}
        PAGES: ${{ inputs.pages }}
        RUN_TOKEN: ${{ github.token }}
      run: |
        export GITHUB_TOKEN=${GITHUB_TOKEN:-$RUN_TOKEN}
        flags=()
        if [ "$PRUNE" = true ]; then flags+=(--prune); fi
        status=0
        node "$GITHUB_ACTION_PATH/dist/cli.cjs" build --config="$CONFIG" --output="$CATALOG" "${flags[@]}" || status=$?
        echo "status=$status" >>"$GITHUB_OUTPUT"
        node "$GITHUB_ACTION_PATH/scripts/check-size.ts" "$CATALOG" "$PAGES"
        # Exit code 1 means that a source failed. The rest of the catalog is published before the run fails.
        [ "$status" -le 1 ]

    - name: Publish
      id: publish
      shell: bash
      env:
        CATALOG: ${{ steps.restore.outputs.path }}
        REPOSITORY: ${{ inputs.repository }}
        BRANCH: ${{ inputs.branch }}
        TOKEN: ${{ inputs.token }}
        TAG: ${{ inputs.tag }}
        PRUNE: ${{ inputs.prune }}
      run: |
        source "$GITHUB_ACTION_PATH/scripts/git-token.sh"
        flags=()
        if [ "$TAG" = true ]; then flags+=(--tag); fi
        if [ "$PRUNE" = true ]; then flags+=(--allow-removals); fi
        node "$GITHUB_ACTION_PATH/dist/cli.cjs" publish "$CATALOG" --repo="$REPOSITORY" --branch="$BRANCH" \
          --summary="$GITHUB_STEP_SUMMARY" "${flags[@]}"

    # A push with the workflow's token does not trigger a Pages build, so this run deploys explicitly.
    - if: inputs.pages == 'true'
      uses: actions/upload-pages-artifact@v5
      with:
        path: ${{ steps.restore.outputs.path }}
        # A re-run keeps the artifacts of earlier attempts, and deploy-pages rejects duplicate names.
        name: github-pages-${{ github.run_attempt }}

    - if: inputs.pages == 'true'
      id: deploy
      uses: actions/deploy-pages@v5
      with:
        artifact_name: github-pages-${{ github.run_attempt }}

    - name: Fail if a source failed
      id: check-status
      shell: bash
      env:
        STATUS: ${{ steps.build.outputs.status }}
      run: |
        if [ "$STATUS" != 0 ]; then
          echo "::error title=schemacat::The build had errors; see its log. The sources that succeeded have been published."
          exit 1
        fi
