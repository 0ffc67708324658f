name: CI

on:
  pull_request:
  push:
    branches: [main]
    tags: ["v*"]

permissions:
  contents: read

# A newer clippy has new lints, and they must not stop a release. Raise this in a commit of its own.
env:
  RUSTUP_TOOLCHAIN: 1.95.0

defaults:
  run:
    shell: bash

jobs:
  check:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src,clippy,rustfmt
      - run: bash .ci/run

  test:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04-arm, macos-15, windows-2022]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal
      - run: npm test

  # The same command that builds the tarball on a developer's machine, so a release takes no untried path.
  pack:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - run: rustup toolchain install "$RUSTUP_TOOLCHAIN" --profile minimal --component rust-src
      - run: npm run dist
      - run: npm run proof -- package node20 node22 node24 node26 bun deno no-addons permission permission-addons deno-read
      - name: Prove it on musl
        run: docker run --rm -v "$PWD:/checkout" -w /checkout node:24-alpine npm run proof -- node
      - uses: actions/upload-artifact@v7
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
      - uses: actions/checkout@v6
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: tarball
          path: dist
      - run: npm run proof -- node

  publish:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [check, test, prove]
    runs-on: ubuntu-24.04
    permissions:
      contents: read
      id-token: write
    steps:
      - uses: actions/setup-node@v6
        with:
          node-version: 24
      - uses: actions/download-artifact@v8
        with:
          name: tarball
      # The file's name makes this fail unless the tag and the version agree.
      - name: Publish through npm's trusted publishing, which adds provenance by itself
        run: |
          # npm refuses a prerelease with no tag, and users of "latest" must not get one.
          if [[ $GITHUB_REF_NAME == *-* ]]; then tag=next; else tag=latest; fi
          npm publish "./chain-handoff-${GITHUB_REF_NAME#v}.tgz" --access public --tag "$tag"
