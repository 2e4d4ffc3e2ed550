name: conformance

on: [push, pull_request]

permissions:
  contents: read

jobs:
  certify:
    runs-on: ubuntu-latest
    defaults:
      run:
        working-directory: "."
    steps:
      - uses: actions/checkout@v6
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      # `conformance new` adds each toolchain above this line.

      # The harness is in no package registry. Set the repository variable CONFORMANCE_SOURCE to where you
      # get it: git+URL@COMMIT, or the path of a wheel in this repository.
      - run: python -m pip install "${SOURCE:?set the repository variable CONFORMANCE_SOURCE}"
        working-directory: ${{ github.workspace }}
        env:
          SOURCE: ${{ vars.CONFORMANCE_SOURCE }}
      - run: conformance vectors --check
      - run: conformance certify --no-skips --html "$RUNNER_TEMP/report.html" --markdown "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v5
        if: ${{ !cancelled() }}
        with:
          name: conformance-report
          path: ${{ runner.temp }}/report.html
