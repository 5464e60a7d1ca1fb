version: "2"

run:
  build-tags: [wine, clients, release, listing]

linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - durationcheck
    - errorlint
    - forbidigo
    - gocritic
    - misspell
    - nolintlint
    - unconvert
    - usestdlibvars
    - wastedassign
  settings:
    forbidigo:
      forbid:
        - pattern: ^[tb]\.Skip(f|Now)?$
          msg: use testskip.Skip, which fails under scripts/test
    staticcheck:
      # Errors here are sentences for people and agents, so ST1005 (lower case, no full stop) does not apply.
      checks: [all, -ST1005]
  exclusions:
    presets: [std-error-handling]
    paths: [node_modules]

formatters:
  enable: [gofmt]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
