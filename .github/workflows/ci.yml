name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - run: bash .ci/run

  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { platform: linux-x64-gnu, runner: ubuntu-24.04 }
          - { platform: linux-arm64-gnu, runner: ubuntu-24.04-arm }
          - { platform: linux-x64-musl, runner: ubuntu-24.04 }
          - { platform: darwin-arm64, runner: macos-15 }
          - { platform: darwin-x64, runner: macos-15-intel }
          - { platform: win32-x64, runner: windows-2022 }
    runs-on: ${{ matrix.runner }}
    env:
      MACOSX_DEPLOYMENT_TARGET: "11.0"
      # With this, the MSVC binary does not need the Visual C++ runtime to be installed.
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -Ctarget-feature=+crt-static
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - if: matrix.platform != 'linux-x64-musl'
        run: npm test
      - name: Link against glibc 2.17 or musl
        if: runner.os == 'Linux'
        run: |
          rustup component add rust-src
          node scripts/cross.mjs ${{ matrix.platform }}
      - uses: actions/upload-artifact@v4
        with:
          name: binary-${{ matrix.platform }}
          path: ${{ runner.os == 'Linux' && 'dist/native' || 'native' }}/${{ matrix.platform }}.node
          if-no-files-found: error

  pack:
    needs: build
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          pattern: binary-*
          merge-multiple: true
          path: dist/native
      - run: node scripts/pack.mjs
      - run: npm run proof -- package node20 node22 node24 node26 bun deno
      - name: Prove it on musl
        run: docker run --rm -v "$PWD:/checkout" -w /checkout node:24-alpine npm run proof -- node
      - uses: actions/upload-artifact@v4
        with:
          name: tarball
          path: dist/*.tgz

  prove:
    needs: pack
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-15, macos-15-intel, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          name: tarball
          path: dist
      - run: npm run proof -- node

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, prove]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/setup-node@v4
        with:
          node-version: 24
      - uses: actions/download-artifact@v4
        with:
          name: tarball
      # The file's name makes this fail unless the tag and the version agree.
      - name: Publish through npm's trusted publishing
        run: npm publish "./chain-handoff-${GITHUB_REF_NAME#v}.tgz" --provenance --access public
