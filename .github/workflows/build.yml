name: Test and build

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: bash .ci/run

  wheels:
    runs-on: ubuntu-22.04
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - run: pip install uv && python packaging/check_wheels.py

  app:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - if: runner.os == 'Windows'
        run: choco install innosetup --no-progress
      - run: python packaging/bootstrap.py build

      - name: Install and smoke-test on Linux
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install -y ./dist/*.deb xvfb xdotool
          xvfb-run -a python packaging/smoke_test.py /usr/bin
      - name: Install and smoke-test on Windows
        if: runner.os == 'Windows'
        run: |
          Start-Process (Get-Item dist/*-setup.exe) -Wait -ArgumentList '/VERYSILENT', "/DIR=$env:RUNNER_TEMP\app"
          if ([Environment]::GetEnvironmentVariable('Path', 'User').Split(';') -notcontains "$env:RUNNER_TEMP\app") { throw 'imbx is not on the path' }
          python packaging/smoke_test.py "$env:RUNNER_TEMP\app"
      - name: Smoke-test on macOS
        if: runner.os == 'macOS'
        run: python packaging/smoke_test.py dist/imbexplorer.app/Contents/MacOS

      - uses: actions/upload-artifact@v4
        with:
          name: imbexplorer-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
