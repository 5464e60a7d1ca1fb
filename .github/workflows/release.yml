# Publishes the archives when a tag such as v0.3.0 is pushed.
name: release

on:
  push:
    tags: ["v*"]

permissions:
  contents: write

jobs:
  publish:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
          cache: false
      - name: Check that the tag is the program's version
        run: test "$(go run . version)" = "yandex-browser-mcp ${GITHUB_REF_NAME#v}"
      - run: scripts/package
      - run: gh release create "$GITHUB_REF_NAME" artifacts/* --verify-tag --generate-notes
        env:
          GH_TOKEN: ${{ github.token }}
