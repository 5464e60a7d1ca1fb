# The tests, install, doctor and selftest on real Windows and macOS, with the runners' own browsers.
name: test

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    # Ubuntu's own Chromium is a Snap, which cannot start a host.
    container: golang:1-bookworm
    timeout-minutes: 40
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0 # The upgrade test builds the previous release.
          persist-credentials: false
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: git config --global --add safe.directory "$GITHUB_WORKSPACE"
      - run: scripts/test
        env:
          GOTOOLCHAIN: auto

  desktop:
    name: ${{ matrix.browser }} on ${{ matrix.os }}
    strategy:
      fail-fast: false
      matrix:
        include:
          - os: windows-latest
            browser: chrome
            executable: C:\Program Files\Google\Chrome\Application\chrome.exe
          - os: windows-latest
            browser: edge
            executable: C:\Program Files (x86)\Microsoft\Edge\Application\msedge.exe
          - os: macos-latest
            browser: chrome
            executable: /Applications/Google Chrome.app/Contents/MacOS/Google Chrome
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    env:
      YBMCP_TEST_BROWSER: ${{ matrix.executable }}
      YBMCP_TEST_DISPOSABLE: "1"
    steps:
      - uses: actions/checkout@v5
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      - uses: actions/setup-node@v5
        with:
          node-version: 22
      - run: npm ci

      - name: Install, doctor and selftest
        run: go test -count=1 -v -run TestAFreshInstallationPassesDoctorAndSelftest ./e2e/setup
        env:
          YBMCP_TEST_STRICT: "1"

      # Tests that need Xvfb or another system's files skip here, and say so.
      - name: All tests
        if: ${{ !cancelled() }}
        run: go test -count=1 -p 1 -timeout 40m ./...

      - name: The kit, under Windows PowerShell 5.1 and cmd.exe
        if: ${{ !cancelled() && runner.os == 'Windows' }}
        shell: powershell
        run: |
          go build -o install/kit/yandex-browser-mcp.exe .
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          powershell -NoProfile -ExecutionPolicy Bypass -File install/kit/install.ps1 -RegisterCodex -Browser ${{ matrix.browser }}
          if ($LASTEXITCODE) { exit $LASTEXITCODE }
          $outcome = install/kit/install.cmd --client cursor --json | Out-String | ConvertFrom-Json
          if (-not $outcome.ok) { exit 1 }
          & $outcome.binary uninstall
