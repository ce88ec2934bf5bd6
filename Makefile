# Each target gets what it needs first; the scripts in .ci do that.
GO      := .ci/with-go go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS  = -ldflags "-X nesso/app.version=$(VERSION)"
# macOS and Windows always have a display.
SCREEN   = $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin MINGW% MSYS% CYGWIN%,$(shell uname -s))

.PHONY: build cli desktop run test lint clean help
.NOTPARALLEL:

build: cli desktop ## build bin/nesso and bin/nesso-desktop

cli: ## build only bin/nesso, which needs no C compiler
	CGO_ENABLED=0 $(GO) build $(LDFLAGS) -o bin/ ./cmd/nesso

desktop: ## build only bin/nesso-desktop; the first time takes a few minutes
	@.ci/desktop-needs
	CGO_ENABLED=1 $(GO) build -tags migrated_fynedo $(LDFLAGS) -o bin/ ./cmd/nesso-desktop

run: $(if $(SCREEN),build,cli) ## open the window or, with no display, run the demo in the terminal
	$(if $(SCREEN),bin/nesso-desktop,bin/nesso demo --practice)

test: ## run the tests that need no display and no server
	LANG=en_US.UTF-8 CGO_ENABLED=0 $(GO) test -tags ci $(TESTFLAGS) ./...

lint: ## check the code's style and layers
	CGO_ENABLED=0 .ci/with-go .ci/linter run ./...

clean: ## remove what was built
	rm -rf bin dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-12s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
