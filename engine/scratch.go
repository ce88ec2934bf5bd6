package engine

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"nesso/engine/report"
)

// scratch is a private folder that lasts as long as its lock is held.
type scratch struct {
	path string
	lock *flock.Flock
}

const scratchLock = "in-use"

func (e *Engine) newScratch() (*scratch, error) {
	parent, err := e.subfolder("scratch")
	if err != nil {
		return nil, err
	}
	sweepScratch(parent)
	path, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", parent).Because(err)
	}
	s := &scratch{path: path, lock: flock.New(filepath.Join(path, scratchLock), flock.SetPermissions(0o600))}
	return s, s.lock.Lock()
}

func (s *scratch) remove() error { return errors.Join(s.lock.Close(), os.RemoveAll(s.path)) }

// sweepScratch removes the copies of customers' files that a killed process left. What it cannot remove
// now, it will next time.
func sweepScratch(parent string) {
	// A folder is made a moment before it is locked.
	const grace = time.Minute
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		if info, err := entry.Info(); err != nil || time.Since(info.ModTime()) < grace {
			continue
		}
		path := filepath.Join(parent, entry.Name())
		left := &scratch{path: path, lock: flock.New(filepath.Join(path, scratchLock))}
		if free, _ := left.lock.TryLock(); free {
			_ = left.remove()
		}
	}
}
