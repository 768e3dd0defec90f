name: CI

on:
  push:
  pull_request:

permissions:
  contents: read

# Each job but the container's is one or two stages of .ci/run.
jobs:
  without-toolkit:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-latest, stages: simulator opt_in }
          - { os: macos-latest, stages: simulator }
          - { os: ubuntu-latest, stages: sanitizers }
          - { os: ubuntu-latest, stages: archive }
          - { os: ubuntu-latest, stages: macos }
    runs-on: ${{ matrix.os }}
    # Some tests want findings that the simulator lacks on macOS: see docs/setup.md.
    continue-on-error: ${{ matrix.os == 'macos-latest' }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: .ci/run ${{ matrix.stages }}

  # The real image, where the container stage has to imitate it. A Mac runs the one for arm64.
  container:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, ubuntu-24.04-arm]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - run: docker compose run --rm course tests/container/check.sh
      - run: docker compose run --rm course cmake --workflow --preset tour

  # Ubuntu 22.04 has the clang-format that the code is formatted with, and a GCC that CUDA 12.0 takes.
  with-toolkit:
    strategy:
      fail-fast: false
      matrix:
        stages: [lint analyser, cuda13 standalone, new_cmake cuda12]
    runs-on: ubuntu-latest
    container: nvidia/cuda:13.0.0-devel-ubuntu22.04
    timeout-minutes: 45
    steps:
      - run: apt-get update -qq && apt-get install -y -qq git && git config --global safe.directory '*'
      - uses: actions/checkout@v4
      - uses: mamba-org/setup-micromamba@v2
        with:
          init-shell: none
      - run: .ci/run ${{ matrix.stages }}
