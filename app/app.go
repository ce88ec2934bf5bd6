// Package app is what the window and the command line share around the engine: the data folder, practice
// mode, the scheduler, the trial, the demo and the handover page.
package app

import (
	"context"
	"errors"
	"os"
	"strings"
	"time"

	"nesso/app/internal/home"
	"nesso/app/internal/service"
	"nesso/app/sandbox"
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
	// Language labels the fields of a new practice CRM. Empty means the one chosen for Home.
	Language report.Language
	// Now and Sleep are the clock. Nil means the real one.
	Now   func() time.Time
	Sleep func(context.Context, time.Duration) error
}

// App is an open data folder.
type App struct {
	Engine Engine
	home   string
	now    func() time.Time
	sleep  func(context.Context, time.Duration) error
}

// Open opens a data folder, creating it if need be. Only one program at a time can open its practice data.
func Open(ctx context.Context, options Options) (*App, error) {
	dir, err := home.Find(options.Home)
	if err == nil {
		err = home.Check(dir)
	}
	if err != nil {
		return nil, err
	}
	a := &App{home: dir, now: options.Now, sleep: options.Sleep}
	if a.now == nil {
		a.now = time.Now
	}
	key, err := secretKey()
	if err != nil {
		return nil, err
	}
	surroundings := engine.Options{SecretKey: key, Now: a.now, Sleep: a.sleep}
	if !options.Practice {
		if a.Engine.unchecked, err = engine.Open(ctx, dir, surroundings); err != nil {
			return nil, err
		}
		return a, nil
	}
	if a.Engine.practice, err = sandbox.OpenPractice(dir, a.now); err != nil {
		return nil, err
	}
	surroundings.EspoTransport, surroundings.Practice = a.Engine.practice, true
	if a.Engine.unchecked, err = engine.Open(ctx, a.Engine.practice.Dir, surroundings); err != nil {
		return nil, errors.Join(err, a.Engine.practice.Close())
	}
	lang := func() report.Language {
		if options.Language == "" {
			return SavedLanguage(ctx, dir)
		}
		return options.Language
	}
	if err := a.Engine.practice.Connect(ctx, a.Engine.unchecked, lang); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	return a, nil
}

// Close closes the data folder. Serve must have returned.
func (a *App) Close() error { return a.Engine.Close() }

// Home is the data folder, in practice mode too. Engine.Dir is where the open data is: inside Home when practising.
func (a *App) Home() string { return a.home }

// Now is the app's clock.
func (a *App) Now() time.Time { return a.now() }

// secretKey is the seal's key: NESSO_SECRET_KEY, or else what the file that a service is given holds.
func secretKey() (string, error) {
	key, path := os.Getenv("NESSO_SECRET_KEY"), os.Getenv(service.KeyFileVariable)
	if key != "" || path == "" {
		return key, nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return "", report.Say("service.key_file").With("path", path).Because(err)
	}
	return strings.TrimRight(string(data), "\r\n"), nil
}
