set positional-arguments

# List the recipes
default:
    @just --list --unsorted

# Build the binary for this machine
build:
    go build -trimpath .

# Run the tests; arguments go to `go test`
test *args:
    scripts/test "$@"

# Run the tests on the older Chromium that Debian offers; with `core`, only those of the core tools
test-older *args:
    scripts/test-older "$@"

# Run golangci-lint, Biome and the JavaScript type check
lint:
    scripts/lint

# Format Go and JavaScript
fmt:
    go fmt ./...
    npm run --silent fmt

# Watch the example job in a throwaway browser profile
demo *args:
    scripts/demo "$@"

# Make 10,000 calls from 8 clients while hosts, workers and clients are killed 100 times; then soak-pages
soak seed="1":
    YBMCP_TEST_STRICT=1 go test ./e2e -run '^TestSoak$' -count=1 -v -timeout 40m -soak.calls=10000 -soak.kills=100 -soak.timed -soak.seed="$1"
    just soak-pages "$1"

# Make 5,000 actions on generated pages that misbehave, 1,000 on the same pages at rest, 1,000 in grids, and 500 clicks in a restless list
soak-pages seed="1":
    YBMCP_TEST_STRICT=1 go test ./e2e/identity -run 'Misbehaving|AtRest' -count=1 -v -timeout 90m -misbehaving.actions=5000 -misbehaving.seed="$1"
    YBMCP_TEST_STRICT=1 go test ./e2e/acting -run RestlessList -count=1 -v -restless.clicks=500

# Enter 1,000 rows by a routine through 35 faults: kills, Pause, crashed tabs, 504s and dropped answers
routine-kills seed="1" exists="false":
    YBMCP_TEST_STRICT=1 go test ./e2e/routines -run '^TestNoRowGoesInTwice' -count=1 -v -timeout 40m -routine.rows=1000 -routine.kills=35 -routine.seed="$1" -routine.exists="$2"

# Fill the forms of ten UI kits, and write their table into docs/forms.md
kits:
    YBMCP_TEST_STRICT=1 go test ./e2e/widgets -run '^TestTheTableOfKits$' -count=1 -kits.table="$PWD/docs/forms.md"

# Save a picture of each state of the page of routines, in both languages, light and dark
pictures folder:
    YBMCP_TEST_STRICT=1 go test ./e2e/office -count=1 -office.pictures="$(realpath "$1")"

# Write the release archives and bundles to artifacts/
package:
    scripts/package

# Write the pictures of a store's listing to artifacts/store
store-pictures:
    scripts/store-pictures

# Run the Windows build under Wine, and install.ps1 under PowerShell
test-wine *args:
    scripts/test-wine "$@"

# Connect Codex, Claude Code, Gemini CLI and the MCP Inspector
test-clients *args:
    scripts/test-clients "$@"

# Do the main job from the last commit's archive, bundle and git URL, and upgrade an installation of 0.2.0
test-release *args:
    scripts/test-release "$@"

# Measure speed and tokens beside the peers; `just bench -help` shows how to run a part
bench *args:
    scripts/bench "$@"
