# Runs the suite on software and hardware adapters, records the results and publishes the dashboard,
# with the playground and the suite's page beside it.
# docs/dashboard.md says how to set it up.
name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each run adds to the history that the one before left.
concurrency: nightly

defaults:
  run:
    shell: bash

env:
  BATCH: ${{ github.run_id }}

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-24.04, windows-2025, macos-15]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable
      - run: cargo +stable install --locked --path harness --root installed
      - uses: actions/upload-artifact@v4
        with:
          name: shadeproof-${{ runner.os }}-${{ runner.arch }}
          path: installed/bin
          overwrite: true

  web:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v5
      - run: rustup update --no-self-update stable && rustup default stable
      - run: DASHBOARD=../ scripts/web
      - uses: actions/upload-artifact@v4
        with:
          name: web
          path: target/web/site
          overwrite: true

  hosted:
    needs: build
    if: ${{ !cancelled() }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { name: lavapipe-1, os: ubuntu-24.04, adapter: vulkan-llvmpipe, shard: 1/2 }
          - { name: lavapipe-2, os: ubuntu-24.04, adapter: vulkan-llvmpipe, shard: 2/2 }
          - { name: warp, os: windows-2025, adapter: dx12-microsoft-basic-render-driver, shard: 1/1 }
          - { name: metal, os: macos-15, adapter: metal, shard: 1/1 }
    name: ${{ matrix.name }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - if: runner.os == 'Linux'
        run: sudo apt-get update && sudo apt-get install -y mesa-vulkan-drivers libvulkan1
      - uses: ./.github/actions/run-suite
        with:
          name: ${{ matrix.name }}
          flags: --adapter ${{ matrix.adapter }} --shard ${{ matrix.shard }}

  # GPU_RUNNERS is a repository variable: a JSON list with one runner label for each machine.
  self-hosted:
    needs: build
    if: ${{ !cancelled() && vars.GPU_RUNNERS != '' }}
    strategy:
      fail-fast: false
      matrix:
        runner: ${{ fromJSON(vars.GPU_RUNNERS) }}
    name: ${{ matrix.runner }}
    runs-on: [self-hosted, "${{ matrix.runner }}"]
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
      - uses: ./.github/actions/run-suite
        with:
          name: ${{ matrix.runner }}
          flags: --label ${{ matrix.runner }}

  publish:
    needs: [hosted, self-hosted, web]
    if: ${{ !cancelled() }}
    runs-on: ubuntu-24.04
    permissions:
      contents: write
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.pages.outputs.page_url }}
    env:
      GH_TOKEN: ${{ github.token }}
      GH_REPO: ${{ github.repository }}
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: shadeproof-Linux-X64
      - uses: actions/download-artifact@v5
        with:
          pattern: results-*
          path: results
      # Caches and artifacts expire, so the history is an asset of a release.
      - name: Fetch the history
        run: |
          tags=$(gh release list --limit 1000 --json tagName --jq '.[].tagName')
          if ! grep -qx history <<<"$tags"; then
            gh release create history --prerelease --notes "The nightly runs' history."
          fi
          gh release view history --json assets --jq '.assets | sort_by(.createdAt) | .[].name' >old-assets
          if [[ -s old-assets ]]; then
            gh release download history --pattern "$(tail -n 1 old-assets)" --output history.sqlite
          fi
      - name: Record
        run: chmod +x shadeproof && ./shadeproof record results
      # The old history goes only once the new one is safe.
      - name: Store the history
        run: |
          name=history-$GITHUB_RUN_ID-$GITHUB_RUN_ATTEMPT.sqlite
          cp history.sqlite "$name"
          gh release upload history "$name"
          xargs --no-run-if-empty -n 1 gh release delete-asset --yes history <old-assets
      - run: ./shadeproof dashboard site
      - if: needs.web.result == 'success'
        uses: actions/download-artifact@v5
        with:
          name: web
          path: site/web
      - uses: actions/upload-pages-artifact@v4
        with:
          path: site
      - id: pages
        uses: actions/deploy-pages@v4
      - name: Fail on a regression, or on missing results
        run: ./shadeproof regressions "batch:$BATCH" --markdown | tee -a "$GITHUB_STEP_SUMMARY"
