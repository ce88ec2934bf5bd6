# Each target gets what it needs first; the scripts in .ci do that.
GO      := .ci/with-go go
VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo dev)
LDFLAGS  = -ldflags "-X nesso/app.version=$(VERSION)"
# macOS and Windows always have a display.
SCREEN   = $(DISPLAY)$(WAYLAND_DISPLAY)$(filter Darwin MINGW% MSYS% CYGWIN%,$(shell uname -s))
PACKAGE  = VERSION=$(VERSION) .ci/with-go .ci/package
SYSTEMS ?= linux/amd64 windows/amd64 darwin/arm64
ON_ESPO ?= ./engine/... ./cmd/nesso/...
# SQLite is C turned into Go. Watching it for races would take most of the time and find none of ours.
RACE     = CGO_ENABLED=1 $(GO) test -race -tags ci '-gcflags=modernc.org/sqlite/lib=-race=false -dwarf=false' $(TESTFLAGS)
CONCURRENT = $(addprefix ./app/internal/,unattended watch service) ./cmd/nesso/internal/terminal ./engine/practice \
	$(addprefix ./engine/internal/,espo outbound secret source/sftp)
# The packages that have code for Windows, or that lean on its files and locks.
ON_WINE ?= ./app/... ./cmd/nesso/... $(addprefix ./engine/internal/,proxy secret source/folder source/webhook store)

.PHONY: build cli desktop run test test-race test-espo test-windows lint bench screenshots clean help
.PHONY: install install-cli uninstall package package-windows package-macos package-cli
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

# The packages that start goroutines, and the scenarios that keep the engine's own busy.
test-race: ## run the race detector; needs a C compiler
	$(RACE) $(CONCURRENT)
	$(RACE) -run 'BulkLane|BulkRun|Brake|StopsBefore|NeverRunsTwice' ./engine

# One package at a time: a test that adds a field has Espo clear its cache, which fails the requests under way.
test-espo: cli ## start a separate trial and run the scenario tests on its EspoCRM; needs Docker
	CGO_ENABLED=0 .ci/test-espo $(GO) test -tags ci -count=1 -p 1 -timeout 2h $(TESTFLAGS) $(ON_ESPO)

test-windows: ## run the tests of the Windows code and a watched-folder night under Wine, on Linux
	CGO_ENABLED=0 GOOS=windows $(GO) vet -tags ci ./cmd/nesso/... ./app/... ./engine/...
	CGO_ENABLED=0 .ci/with-go .ci/test-windows -vet=off $(TESTFLAGS) $(ON_WINE)

lint: ## check the code's style and layers
	CGO_ENABLED=0 .ci/with-go .ci/linter run ./...

bench: ## time Nesso beside Espo's own Import; BENCH=-h lists the cases and sizes
	CGO_ENABLED=0 $(GO) run ./engine/internal/bench $(BENCH)

screenshots: ## draw the manual's pictures of the window
	LANG=en_US.UTF-8 CGO_ENABLED=0 $(GO) run -tags ci ./ui/internal/screenshots

# Under sudo these build nothing, so that the checkout gets no files of root's: run make first.
install: $(if $(SUDO_USER),,build) ## install both programs and a menu entry; takes PREFIX and DESTDIR
	@VERSION=$(VERSION) .ci/package install nesso nesso-desktop

install-cli: $(if $(SUDO_USER),,cli) ## install only the command line
	@VERSION=$(VERSION) .ci/package install nesso

uninstall: ## remove what was installed, and keep the data
	@.ci/install.sh --remove "$(PREFIX)"

package: build ## pack both programs for this Linux, into dist
	$(PACKAGE) linux

package-windows: ## pack both programs for Windows; the first time takes about ten minutes
	$(PACKAGE) windows

package-macos: ## pack both programs for macOS, on a Mac
	@.ci/desktop-needs
	$(PACKAGE) macos

package-cli: ## pack the command line for each of SYSTEMS
	$(PACKAGE) cli $(SYSTEMS)

clean: ## remove what was built
	rm -rf bin dist

help: ## list these targets
	@awk -F ':.*## ' '/^[a-z-]+:.*## / { printf "make %-16s %s\n", $$1, $$2 }' $(MAKEFILE_LIST)
