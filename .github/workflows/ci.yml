name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  everything:
    name: Every test and linter
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: 20
          cache: npm
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - uses: actions/cache@v4
        with:
          path: ~/.cache/graphtell
          key: all-models-${{ hashFiles('src/models/store/presets.ts') }}
      - run: bash .ci/run

  systems:
    name: ${{ matrix.os }}, Node ${{ matrix.node }}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, macos-latest, windows-latest]
        node: [20, 24]
    defaults:
      run:
        shell: bash
    env:
      GRAPHTELL_CACHE: ${{ github.workspace }}/.models
      # A hosted Mac's GPU is virtual.
      GRAPHTELL_GPU: "off"
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-node@v4
        with:
          node-version: ${{ matrix.node }}
          cache: npm
      - uses: actions/cache@v4
        with:
          path: .models
          key: models-${{ matrix.os }}-${{ hashFiles('src/models/store/presets.ts') }}
      - run: npm ci
      - name: Write and check a text
        run: node dist/main.js text examples/ada-lovelace.json --strict
      - name: Run a batch, and resume it
        run: |
          node dist/main.js batch examples/requests.jsonl --out results.jsonl
          node dist/main.js batch examples/requests.jsonl --out results.jsonl
      - name: Write a story
        run: node dist/main.js story "Maya wanted to bake a cake." --realiser small --sentences 1 --paths
      - run: node dist/main.js doctor
      - name: Test reading, scoring and served models
        run: npx vitest run test/core test/input test/lab/scoring test/models/remote test/models/providers
