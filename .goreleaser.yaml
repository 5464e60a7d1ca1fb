# scripts/package runs this. Times, owners and modes are fixed, so a commit always gives the same archives.
version: 2
project_name: yandex-browser-mcp

snapshot:
  version_template: "{{ .Env.VERSION }}"

builds:
  - env: [CGO_ENABLED=0]
    goos: [windows, darwin, linux]
    goarch: [amd64, arm64]
    flags: [-trimpath, -buildvcs=false]
    # Leaves out a Markdown renderer that would cost each process a megabyte.
    tags: [urfave_cli_no_docs]
    ldflags: ["-s -w -X main.version={{ .Version }}"]
    mod_timestamp: "{{ .Env.COMMIT_SECONDS }}"

archives:
  - id: archive
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}"
    formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      - src: "{LICENSE,README.md,CHANGELOG.md}"
        info: &document { owner: root, group: root, mode: 0644, mtime: "{{ .Env.COMMIT_DATE }}" }
      - src: docs/*.md
        info: *document
      - src: docs/pictures/*.png
        info: *document
      - src: artifacts/THIRD_PARTY_LICENSES.txt
        strip_parent: true
        info: *document
      # The kit is for Windows; elsewhere this pattern names the licence again, which is added once.
      - src: '{{ if eq .Os "windows" }}install/kit/{install.cmd,install.ps1,AGENT_PROMPT.txt,INSTALL_AGENT.md}{{ else }}LICENSE{{ end }}'
        strip_parent: true
        info: *document

  # A bundle's manifest cannot choose a program by processor, so each platform has its own.
  - id: bundle
    name_template: "{{ .ProjectName }}_{{ .Version }}_{{ .Os }}_{{ .Arch }}.mcpb"
    formats: [zip]
    builds_info: { owner: root, group: root, mode: 0755 }
    files:
      - src: LICENSE
        info: *document
      - src: artifacts/THIRD_PARTY_LICENSES.txt
        strip_parent: true
        info: *document
      - src: "artifacts/bundle/{{ .Os }}/manifest.json"
        strip_parent: true
        info: *document
      - src: extension/icons/128.png
        strip_parent: true
        info: *document

checksum:
  name_template: SHA256SUMS
  extra_files:
    - glob: artifacts/*_extension.zip

changelog:
  disable: true
