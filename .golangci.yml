version: "2"

run:
  # The tag picks Fyne's software driver, so that linting needs no OpenGL.
  build-tags: [ci]

linters:
  default: standard
  enable:
    - bidichk
    - bodyclose
    - copyloopvar
    - depguard
    - durationcheck
    - errorlint
    - gocheckcompilerdirectives
    - gocognit
    - gocritic
    - intrange
    - makezero
    - modernize
    - nilnesserr
    - noctx
    - nolintlint
    - reassign
    - revive
    - rowserrcheck
    - unconvert
    - unparam
    - usestdlibvars
    - usetesting
    - wastedassign

  settings:
    depguard:
      rules:
        engine:
          files: ["${base-path}/engine/**"]
          deny:
            - {pkg: nesso/app, desc: "imports go one way: ui, then app, then engine"}
            - {pkg: nesso/ui, desc: "imports go one way: ui, then app, then engine"}
        app:
          files: ["${base-path}/app/**"]
          deny:
            - {pkg: nesso/ui, desc: "app also serves the command line, which has no window"}
        command-line:
          files: ["${base-path}/cmd/nesso/**"]
          deny:
            - {pkg: nesso/ui, desc: "the command line must build without cgo and run without a display"}
        fyne:
          files: ["$all", "!${base-path}/ui/**", "!${base-path}/cmd/nesso-desktop/**"]
          deny:
            - {pkg: fyne.io, desc: "Fyne needs cgo and a display, so it stays in ui and the desktop program"}
        practice:
          files: ["${base-path}/engine/practice/**"]
          deny:
            - {pkg: nesso/engine/internal/espo, desc: "a stand-in that shares code with the client shares its mistakes"}
            - {pkg: nesso/engine/internal/crm, desc: "a stand-in that shares code with the client shares its mistakes"}
        # Inside the engine: tasks, then their shared steps, then the setup, then everything else.
        tasks:
          files: ["${base-path}/engine/internal/**", "!${base-path}/engine/internal/bench/**", "!$test"]
          deny:
            - {pkg: nesso/engine$, desc: "the facade only hands on"}
            - {pkg: nesso/engine/internal/inbound, desc: &task "only the facade calls a task; what two tasks share belongs in work"}
            - {pkg: nesso/engine/internal/outbound$, desc: *task}
            - {pkg: nesso/engine/internal/receive, desc: *task}
            - {pkg: nesso/engine/internal/review, desc: *task}
            - {pkg: nesso/engine/internal/undo, desc: *task}
        shared-steps:
          files: ["${base-path}/engine/internal/{apply,config,convert,crm,datadir,espo,expression,guard,ledger,lookup,plan,prepare,scan,secret,source,spool,store,suggest}/**"]
          deny:
            - {pkg: nesso/engine/internal/closing, desc: &step "only tasks use the shared steps"}
            - {pkg: nesso/engine/internal/drift, desc: *step}
            - {pkg: nesso/engine/internal/work, desc: *step}
        setup:
          files: ["${base-path}/engine/internal/{apply,convert,crm,espo,expression,guard,ledger,lookup,plan,prepare,scan,secret,source,spool,store,suggest}/**"]
          deny:
            - {pkg: nesso/engine/internal/config, desc: &setup "these packages are handed what they need"}
            - {pkg: nesso/engine/internal/datadir, desc: *setup}
        decisions:
          files: ["${base-path}/engine/internal/{plan,guard,convert,crm,expression}/**"]
          deny:
            - {pkg: net/http, desc: &no-io "deciding does no I/O, so that a preview and a run cannot differ"}
            - {pkg: os, desc: *no-io}
            - {pkg: database/sql, desc: *no-io}
            - {pkg: nesso/engine/internal/store, desc: *no-io}
            - {pkg: nesso/engine/internal/espo$, desc: *no-io}
    errcheck:
      exclude-functions:
        - (*database/sql.Tx).Rollback
        - (nesso/engine/internal/source.Part).Rows
    gocognit:
      min-complexity: 25
    gocritic:
      disabled-checks: [appendAssign, argOrder, mapKey]
    nolintlint:
      require-explanation: true
      require-specific: true
    revive:
      rules:
        - name: context-as-argument
          arguments: [{allowTypesBefore: "*testing.T,*testing.B,testing.TB"}]
        - name: context-keys-type
        - name: dot-imports
        - name: error-return
        - name: errorf
        - name: exported
        - name: increment-decrement
        - name: indent-error-flow
        - name: package-comments
        - name: range
        - name: receiver-naming
        - name: superfluous-else
        - name: time-equal
        - name: unreachable-code
        - name: var-declaration
        - name: var-naming

  exclusions:
    presets: [std-error-handling]
    rules:
      - path: _test\.go
        linters: [bodyclose, gocognit, noctx, unparam]
      # Exported names are a promise only outside internal folders.
      - path: /internal/
        linters: [revive]
        text: "^exported: .* should have comment"

formatters:
  enable: [gofmt, goimports]
  settings:
    goimports:
      local-prefixes: [nesso]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
