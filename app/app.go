// Package app is what the window and the command line share around the engine: the data folder, practice
// mode, the scheduler, the trial, the demo and the handover page.
package app

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"strings"
	"time"

	"nesso/engine"
	"nesso/engine/report"
)

// version is set by the build.
var version = "dev"

// Version is the release of this program.
func Version() string { return version }

// Options say which data to open. The zero value opens the user's own.
type Options struct {
	// Home is the data folder. Empty means NESSO_HOME, or else a folder among the user's configuration.
	Home string
	// Practice opens the practice data, kept apart inside Home, with its own practice CRM already connected.
	Practice bool
	// Now and Sleep are the clock. Nil means the real one.
	Now   func() time.Time
	Sleep func(context.Context, time.Duration) error
}

// App is an open data folder.
type App struct {
	*engine.Engine
	home string
	now  func() time.Time
}

// Open opens a data folder, creating it if need be.
func Open(ctx context.Context, options Options) (*App, error) {
	home, err := homeFolder(options.Home)
	if err != nil {
		return nil, err
	}
	a := &App{home: home, now: options.Now}
	if a.now == nil {
		a.now = time.Now
	}
	a.Engine, err = engine.Open(ctx, home, engine.Options{SecretKey: os.Getenv("NESSO_SECRET_KEY"), Now: a.now, Sleep: options.Sleep})
	if err != nil {
		return nil, err
	}
	return a, nil
}

func homeFolder(given string) (string, error) {
	if home := cmp.Or(given, os.Getenv("NESSO_HOME")); home != "" {
		return filepath.Abs(home)
	}
	config, err := os.UserConfigDir()
	return filepath.Join(config, "nesso"), err
}

// Home is the data folder, in practice mode too.
func (a *App) Home() string { return a.home }

// Now is the app's clock.
func (a *App) Now() time.Time { return a.now() }

// SystemLanguage is Italian where the system speaks it, and otherwise English.
func SystemLanguage() report.Language {
	if strings.HasPrefix(cmp.Or(os.Getenv("LC_ALL"), os.Getenv("LC_MESSAGES"), os.Getenv("LANG")), "it") {
		return report.Italian
	}
	return report.English
}
