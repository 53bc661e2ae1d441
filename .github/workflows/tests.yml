name: Tests

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

concurrency:
  group: tests-${{ github.ref }}
  cancel-in-progress: true

jobs:
  tests:
    runs-on: ubuntu-24.04 # it has Chrome and its driver, for the site's tests
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: ./.github/actions/install
      - name: Install TeX, for the tests of the tables
        run: sudo apt-get update -qq && sudo apt-get install -qq --no-install-recommends texlive-latex-recommended
      - run: make test
      - run: bench leaderboard build --check
