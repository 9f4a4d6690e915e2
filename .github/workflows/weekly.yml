# Find out before the students do that a new release of some library breaks a lesson.
name: Other versions

on:
  schedule:
    - cron: "17 4 * * 1"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  latest:
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-python@v7
        with:
          python-version: "3.x"
      - run: python3 run.py test --latest

  older:
    strategy:
      fail-fast: false
      matrix:
        versions: [colab, lowest]
    runs-on: ubuntu-latest
    timeout-minutes: 75
    steps:
      - uses: actions/checkout@v7
      - run: pipx install uv
      - run: .ci/versions ${{ matrix.versions }}
