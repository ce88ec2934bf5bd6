package app

import (
	"context"
	"errors"
	"path/filepath"

	"nesso/app/internal/home"
	"nesso/app/sandbox"
	"nesso/engine"
	"nesso/engine/report"
)

// Practising is true when the practice data is open.
func (a *App) Practising() bool { return a.Engine.practice != nil }

// FolderFor gives the folder that a new connection for a file should read. Practice has one of its own,
// or a practice run would take the file away from the real work that waits for it.
func (a *App) FolderFor(file string) string {
	if a.Practising() {
		return a.Engine.practice.Files()
	}
	return filepath.Dir(file)
}

// Practice is the practice CRM, or nil outside practice mode.
func (a *App) Practice() *sandbox.Practice { return a.Engine.practice }

// ResetPractice removes the practice data of a data folder. Practice mode must be closed.
func ResetPractice(dir string) error {
	dir, err := home.Find(dir)
	if err != nil {
		return err
	}
	return sandbox.ResetPractice(dir)
}

// Trial gives the data folder's trial. It always connects the real data, which practice mode opens for it.
func (a *App) Trial() *sandbox.Trial {
	return sandbox.NewTrial(a.home, a.sleep, func(ctx context.Context, use func(*engine.Engine) error) error {
		if !a.Practising() {
			return use(a.Engine.unchecked)
		}
		data, err := Open(ctx, Options{Home: a.home, Now: a.now, Sleep: a.sleep})
		if err != nil {
			return err
		}
		return errors.Join(use(data.Engine.unchecked), data.Close())
	})
}

// Demo opens the demo where it was left.
func (a *App) Demo(ctx context.Context, lang report.Language) (*sandbox.Demo, error) {
	return sandbox.OpenDemo(ctx, a.Engine.unchecked, a.Engine.practice, a.Trial(), a.now, lang)
}
