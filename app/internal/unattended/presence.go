package unattended

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"
	"github.com/natefinch/atomic"

	"nesso/app/internal/listen"
	"nesso/engine/report"
)

// ErrServing means that another process holds the data folder's scheduler lock.
var ErrServing = report.Say("serve.already")

const (
	lockFile     = "scheduler.lock"
	listenerFile = "listener.json"
	// lockPatience is how long to try for the lock, since Served holds it for an instant when it checks.
	lockPatience = 300 * time.Millisecond
)

func newLock(dir string) *flock.Flock {
	return flock.New(filepath.Join(dir, lockFile), flock.SetPermissions(0o600))
}

func lock(ctx context.Context, dir string) (unlock func(), err error) {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), lockPatience)
	defer cancel()
	held := newLock(dir)
	switch locked, err := held.TryLockContext(ctx, lockPatience/10); {
	case locked:
		return func() { _ = held.Close() }, nil
	case errors.Is(err, context.DeadlineExceeded):
		return nil, ErrServing
	default:
		return nil, report.Say("data.cannot_open").With("path", held.Path()).Because(err)
	}
}

// Served is true while some process serves a data folder. It asks with a shared lock, so that two who ask do
// not take each other for the scheduler, and creates no file, since whoever asks may be another user.
func Served(dir string) bool {
	probe := flock.New(filepath.Join(dir, lockFile), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return err == nil && !free
}

// publish leaves the listener's status where the window and the command line can read it.
func (s *server) publish(status listen.Status) {
	s.listening = status
	data, _ := json.Marshal(status)
	if err := atomic.WriteFile(filepath.Join(s.Engine.Dir(), listenerFile), bytes.NewReader(data)); err != nil {
		s.Log.Error("cannot keep the listener's status", "error", err)
	}
}

// ListenerStatus is the status of the listener of whichever process serves a data folder, and zero when none does.
func ListenerStatus(dir string) (status listen.Status) {
	if data, err := os.ReadFile(filepath.Join(dir, listenerFile)); err == nil && Served(dir) {
		_ = json.Unmarshal(data, &status) // it is replaced whole
	}
	return status
}
