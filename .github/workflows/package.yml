name: Package

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  package:
    strategy:
      fail-fast: false
      matrix:
        # An app runs on the system that built it and on newer ones.
        os: [ubuntu-22.04, windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"

      - name: Install what the build and the check need (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y --no-install-recommends < packaging/linux/tools.txt
      - name: Install Inno Setup (Windows)
        if: runner.os == 'Windows'
        run: choco upgrade innosetup --yes --no-progress

      - run: python -m pip install ".[package]"
      - run: python packaging/build.py

      - name: Install and check (Linux)
        if: runner.os == 'Linux'
        run: |
          sudo apt-get install -y ./dist/aias_*.deb
          xvfb-run -a -s "-screen 0 1366x768x24" python packaging/check /usr/bin/aias
      - name: Install and check (Windows)
        if: runner.os == 'Windows'
        shell: pwsh
        run: |
          $app = Join-Path $env:RUNNER_TEMP AIAS
          $setup = (Get-Item dist/aias-*-setup.exe).FullName
          Start-Process $setup -Wait -ArgumentList '/VERYSILENT', '/SUPPRESSMSGBOXES', '/CURRENTUSER', "/DIR=$app"
          python packaging/check "$app/aias.exe"
      - name: Install and check (macOS)
        if: runner.os == 'macOS'
        run: |
          hdiutil attach dist/aias-*.dmg -mountpoint "$RUNNER_TEMP/disk"
          ditto "$RUNNER_TEMP/disk/AIAS.app" /Applications/AIAS.app
          python packaging/check /Applications/AIAS.app/Contents/MacOS/aias

      - uses: actions/upload-artifact@v4
        with:
          name: aias-${{ runner.os }}
          path: |
            dist/*.deb
            dist/*-setup.exe
            dist/*.dmg
          if-no-files-found: error
      - uses: actions/upload-artifact@v4
        if: always()
        with:
          name: check-${{ runner.os }}
          path: build/check
