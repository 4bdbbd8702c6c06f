version: 2
project_name: irradia

before:
  hooks:
    - packaging/share out/share go run -pgo=off -buildvcs=true ./cmd/irradia

builds:
  - main: ./cmd/irradia
    env: [CGO_ENABLED=0]
    flags: [-trimpath]
    ldflags: [-s -w]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    files:
      - LICENSE
      - "*.md"
      - docs
      - src: out/share
        dst: share

nfpms:
  - formats: [deb]
    maintainer: The irradia authors
    section: graphics
    license: MIT
    description: |-
      radiosity renderer for POV-Ray scenes
      irradia renders POV-Ray 3.7 scenes with an irradiance cache that needs no
      tuning and does not flicker. It also takes POV-Ray's command line.
    recommends: [povray-includes, fonts-povray]
    suggests: [ffmpeg, slurm-client]
    contents:
      - src: out/share/man/man1/irradia.1.gz
        dst: /usr/share/man/man1/irradia.1.gz
      - src: out/share/bash-completion/completions/irradia
        dst: /usr/share/bash-completion/completions/irradia
      - src: out/share/zsh/site-functions/_irradia
        dst: /usr/share/zsh/vendor-completions/_irradia
      - src: out/share/fish/vendor_completions.d/irradia.fish
        dst: /usr/share/fish/vendor_completions.d/irradia.fish
      - src: LICENSE
        dst: /usr/share/doc/irradia/copyright
      - src: CHANGELOG.md
        dst: /usr/share/doc/irradia/CHANGELOG.md
      - src: docs
        dst: /usr/share/doc/irradia/docs
        type: tree

changelog:
  disable: true
