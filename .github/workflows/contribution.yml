# This runs a stranger's code. Keep it on `pull_request`, with a read-only token and no secrets.
name: Contributed result

on:
  pull_request:
    types: [opened, synchronize, reopened, labeled]
    paths: ["leaderboards/**"]

permissions:
  contents: read

concurrency:
  group: contribution-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    runs-on: ubuntu-24.04
    timeout-minutes: 120
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 2 # the merge, and the branch that it is merged into
          persist-credentials: false
      - uses: ./.github/actions/install
      - name: The boards are what their rows give
        run: bench leaderboard build --check
      - name: It only adds, and its rows are current
        run: |
          git worktree add --detach "$RUNNER_TEMP/base" HEAD^1
          python .github/new_rows.py "$RUNNER_TEMP/base/leaderboards" leaderboards > "$RUNNER_TEMP/rows"
          cat "$RUNNER_TEMP/rows"
      - name: Its rows are reproduced
        if: contains(github.event.pull_request.labels.*.name, 'rerun')
        run: xargs --no-run-if-empty --max-args 1 bench leaderboard verify < "$RUNNER_TEMP/rows"
