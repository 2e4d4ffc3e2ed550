name: conformance

on: [push, pull_request]

permissions:
  contents: read

jobs:
  certify:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      # The harness is in no package registry. Set the repository variable CONFORMANCE_SOURCE to where you
      # get it: git+URL@COMMIT, or the path of a wheel in this repository.
      - run: python -m pip install "${SOURCE:?set the repository variable CONFORMANCE_SOURCE}"
        env:
          SOURCE: ${{ vars.CONFORMANCE_SOURCE }}
      - run: conformance vectors --check
      - run: conformance certify --no-skips
