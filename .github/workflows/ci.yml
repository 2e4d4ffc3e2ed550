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
  tox:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    strategy:
      fail-fast: false
      matrix:
        include:
          - { python: "3.11", node: "20" }
          - { python: "3.x", node: latest }
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: ${{ matrix.python }}
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - uses: actions/setup-go@v6
        with:
          go-version: stable
          cache: false
      - run: python -m pip install tox
      - run: tox run-parallel --parallel 2
      - run: tox -e certify,e2e
      - run: tox -e install
        if: matrix.python == '3.11' # The oldest dependencies have no wheels for later ones.
