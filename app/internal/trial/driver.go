// Package trial drives the trial's database and EspoCRM through Docker Compose.
package trial

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"time"

	"github.com/gofrs/flock"

	"nesso/engine/report"
)

const logLines = "200"

// Driver is one data folder's trial.
type Driver struct {
	// Dir holds the Compose file and the passwords.
	Dir string
	// Services is the Compose file.
	Services []byte
	Run      Runner
	Sleep    func(context.Context, time.Duration) error

	mutex sync.Mutex
	// found is the Compose program, once it is known.
	found []string
}

// exclusively checks Docker, and keeps other programs off the trial while work is done on it.
func (d *Driver) exclusively(ctx context.Context, work func(State) error) error {
	if err := d.Check(ctx); err != nil {
		return err
	}
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return d.cannotWrite(err)
	}
	lock := flock.New(filepath.Join(d.Dir, "lock"), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); err != nil {
		return d.cannotWrite(err)
	} else if !locked {
		return report.Say("trial.busy")
	}
	defer lock.Close()
	s, err := d.State()
	if err != nil {
		return err
	}
	return work(s)
}

// Down stops the services and keeps their data.
func (d *Driver) Down(ctx context.Context) error {
	return d.exclusively(ctx, func(s State) error {
		if s.Project == "" {
			return nil
		}
		// Espo goes first, so that it does not write to a database that has left.
		for _, one := range slices.Backward(services) {
			if _, err := d.compose(ctx, s, "stop", one.id); err != nil {
				return err
			}
		}
		return nil
	})
}

// Reset removes the services, their data and their passwords.
func (d *Driver) Reset(ctx context.Context) error {
	return d.exclusively(ctx, func(s State) error {
		if s.Project == "" {
			return nil
		}
		if _, err := d.compose(ctx, s, "down", "--volumes", "--remove-orphans"); err != nil {
			return err
		}
		if !slices.Contains(s.FormerURLs, s.URL()) {
			s.FormerURLs = append(s.FormerURLs, s.URL())
		}
		return d.save(State{FormerURLs: s.FormerURLs})
	})
}

// Log gives the last lines of each service, with no password in them.
func (d *Driver) Log(ctx context.Context) (string, error) {
	s, err := d.State()
	if err != nil || s.Project == "" {
		return "", err
	}
	return d.compose(ctx, s, "logs", "--no-color", "--tail", logLines)
}
