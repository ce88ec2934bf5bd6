package datadir

import (
	"errors"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"nesso/engine/report"
)

// Scratch is a private folder that lasts as long as its lock is held.
type Scratch struct {
	Path string
	lock *flock.Flock
}

const scratchLock = "in-use"

func (d *Dir) NewScratch() (*Scratch, error) {
	parent, err := d.Subfolder("scratch")
	if err != nil {
		return nil, err
	}
	sweepScratch(parent)
	path, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", parent).Because(err)
	}
	s := &Scratch{Path: path, lock: flock.New(filepath.Join(path, scratchLock), flock.SetPermissions(0o600))}
	return s, s.lock.Lock()
}

func (s *Scratch) Remove() error { return errors.Join(s.lock.Close(), os.RemoveAll(s.Path)) }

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
		left := &Scratch{Path: path, lock: flock.New(filepath.Join(path, scratchLock))}
		if free, _ := left.lock.TryLock(); free {
			_ = left.Remove()
		}
	}
}
