# Audits the harness in the real Pi, with no API key. A broken or missing file fails the job; add --strict to fail on
# a design too. --approve runs the extensions of the commit under test, so give this job no secrets.
name: Harness

# prettier-ignore
on:
  push:
  pull_request:

# prettier-ignore
permissions:
  actions: read # The upload needs it in a private repository.
  contents: read
  security-events: write

# prettier-ignore
jobs:
  audit:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # Audit finds stale references in the history, and fetches nothing itself.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 24
          package-manager-cache: false
      - name: Install Pi
        # The last of these to name a version decides: mise, package.json, .pi/package.json. If none does, the newest.
        run: |
          pi=@earendil-works/pi-coding-agent
          first() { grep -shozP "$@" | tr '\0' '\n' | head -1; }
          version=$(first "(?m)^[\"']?(npm:$pi|pi)[\"' =]+\K\d[\w.-]*" mise.toml .mise.toml .tool-versions)
          named='(.devDependencies + .dependencies)[$pi] // (.peerDependencies[$pi] | select(. != "*")) // ""'
          # An exact version, as package.json and each kind of lock file spell it.
          exact="$pi(\":[\s{]*(\"version\": )?\"|@|@npm:|/-/pi-coding-agent-)\K\d+\.\d+\.\d+(-[\w.]+?)?(?=\.tgz|[\"'])"
          for folder in . .pi; do
            [ -f "$folder/package.json" ] || continue
            range=$(jq -r --arg pi "$pi" "$named" "$folder/package.json")
            [ -n "$range" ] || continue
            locks=({.,"$GITHUB_WORKSPACE"}/"$folder"/{package-lock.json,pnpm-lock.yaml,yarn.lock,bun.lock})
            locked=$(first "$exact" "$folder/package.json" "${locks[@]}")
            version=${locked:-$range}
          done
          npm install --global --ignore-scripts "$pi@${version:-latest}"
      - name: Install create-harness
        # TODO(harness): Set ci.source in .pi/harness.yaml or add create-harness as a dev dependency, then run update.
        run: |
          echo "::error::There is nowhere to install create-harness from. Set ci.source in .pi/harness.yaml or add it as a dev dependency, then run create-harness update."
          exit 1
      - name: Install what the extensions import
        run: |
          for folder in .pi .pi/extensions .pi/extensions/*; do
            if grep -qsi 'dependencies"' "$folder/package.json"; then
              (cd "$folder" && npm install --ignore-scripts --no-save)
            fi
          done
      - name: Audit
        # Without a Pi that runs, audit would only read the files, and pass.
        run: |
          pi --version
          create-harness audit --approve --format sarif > harness.sarif
      - name: Summary
        if: always()
        run: create-harness audit --approve --format markdown >> "$GITHUB_STEP_SUMMARY"
      - name: Upload to code scanning
        if: always()
        # Not every repository has code scanning, and a fork's pull request may not write to it.
        continue-on-error: true
        uses: github/codeql-action/upload-sarif@v4
        with:
          sarif_file: harness.sarif
          category: harness
