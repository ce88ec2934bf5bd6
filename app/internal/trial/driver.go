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

// begin checks Docker and keeps other programs off the trial until end is called.
func (d *Driver) begin(ctx context.Context) (s State, end func(), err error) {
	if err := d.Check(ctx); err != nil {
		return s, nil, err
	}
	if err := os.MkdirAll(d.Dir, 0o700); err != nil {
		return s, nil, d.cannotWrite(err)
	}
	lock := flock.New(filepath.Join(d.Dir, "lock"), flock.SetPermissions(0o600))
	if locked, err := lock.TryLock(); err != nil {
		return s, nil, d.cannotWrite(err)
	} else if !locked {
		return s, nil, report.Say("trial.busy")
	}
	end = func() { _ = lock.Close() }
	if s, err = d.State(); err != nil {
		end()
	}
	return s, end, err
}

// Down stops the services and keeps their data.
func (d *Driver) Down(ctx context.Context) error {
	s, end, err := d.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	if s.Project == "" {
		return nil
	}
	// Espo goes first, so that it does not write to a database that has left.
	for _, one := range slices.Backward(services) {
		if _, err := d.compose(ctx, s, "stop", one.id); err != nil {
			return d.explain(ctx, s, err, report.Say("trial.docker_failed"))
		}
	}
	return nil
}

// Reset removes the services, their data and their passwords.
func (d *Driver) Reset(ctx context.Context) error {
	s, end, err := d.begin(ctx)
	if err != nil {
		return err
	}
	defer end()
	if s.Project == "" {
		return nil
	}
	if _, err := d.compose(ctx, s, "down", "--volumes", "--remove-orphans"); err != nil {
		return d.explain(ctx, s, err, report.Say("trial.docker_failed"))
	}
	if !slices.Contains(s.FormerURLs, s.URL()) {
		s.FormerURLs = append(s.FormerURLs, s.URL())
	}
	return d.save(State{FormerURLs: s.FormerURLs})
}

// Log gives the last lines of each service, with no password in them.
func (d *Driver) Log(ctx context.Context) (string, error) {
	s, err := d.State()
	if err != nil || s.Project == "" {
		return "", err
	}
	log, err := d.compose(ctx, s, "logs", "--no-color", "--tail", logLines)
	return log, d.explain(ctx, s, err, report.Say("trial.docker_failed"))
}
