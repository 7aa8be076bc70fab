# A tag such as v0.1.0 publishes a release. Started by hand, this builds and tests, and publishes nothing.
name: Release

on:
  push:
    tags: ["v[0-9]+.[0-9]+.[0-9]+*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  executable:
    name: ${{ matrix.platform }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64, runner: ubuntu-24.04 }
          - { platform: linux-arm64, runner: ubuntu-24.04-arm }
          - { platform: macos-x64, runner: macos-15-intel }
          - { platform: macos-arm64, runner: macos-15 }
          - { platform: windows-x64, runner: windows-2025, ending: .exe }
          - { platform: windows-arm64, runner: windows-11-arm, ending: .exe }
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 45
    env:
      PLATFORM: ${{ matrix.platform }}
      CABECAO_BIN: dist/cabecao-${{ matrix.platform }}${{ matrix.ending }}
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version-file: .dvmrc
      - run: deno install --frozen
      - run: deno task compile "$PLATFORM"
      - name: Check that the tag is the version
        if: github.ref_type == 'tag'
        run: test "v$("$CABECAO_BIN" --version)" = "$GITHUB_REF_NAME"
      - name: Have the executable prove itself
        run: |
          "$CABECAO_BIN" doctor --self-test
      - name: Test the executable
        run: deno run -A scripts/test.ts
      - name: Build and try the container image
        if: runner.os == 'Linux'
        run: |
          docker build --file scripts/Containerfile --build-arg PLATFORM --tag cabecao dist
          docker run --rm cabecao doctor --self-test
          docker save cabecao | gzip > "dist/cabecao-image-$PLATFORM.tar.gz"
      - run: deno task mcpb --executable "$CABECAO_BIN"
      - uses: actions/upload-artifact@v6
        with:
          name: ${{ matrix.platform }}
          path: dist/cabecao-*
          if-no-files-found: error

  tarball:
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: denoland/setup-deno@v2
        with:
          deno-version-file: .dvmrc
      - run: deno install --frozen
      - run: deno task check
      - run: deno task package
      - name: Test the installed tarball
        run: |
          npm install --global --prefix "$RUNNER_TEMP/npm" ./dist/cabecao-*.tgz
          CABECAO_BIN="$RUNNER_TEMP/npm/bin/cabecao" deno run -A scripts/test.ts tests/e2e/first_minute_test.ts
      - name: Give the install scripts this repository's name
        run: |
          for script in install.sh install.ps1; do
            sed "s|released_from=\"\"|released_from=\"$GITHUB_REPOSITORY\"|" "scripts/$script" > "dist/$script"
          done
      - uses: actions/upload-artifact@v6
        with:
          name: tarball
          path: dist/
          if-no-files-found: error

  publish:
    if: github.event_name == 'push'
    needs: [executable, tarball]
    runs-on: ubuntu-24.04
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v7
        with:
          merge-multiple: true
      - run: sha256sum cabecao-* install.* > SHA256SUMS
      - name: Publish
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
          PRERELEASE: ${{ contains(github.ref_name, '-') }}
        run: gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$PRERELEASE" ./*
