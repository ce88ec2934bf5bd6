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

const (
	scratchFolder = "scratch"
	scratchLock   = "in-use"
)

func (d *Dir) NewScratch() (*Scratch, error) {
	parent, err := d.Subfolder(scratchFolder)
	if err != nil {
		return nil, err
	}
	d.SweepScratch()
	path, err := os.MkdirTemp(parent, "")
	if err != nil {
		return nil, report.Say("data.cannot_open").With("path", parent).Because(err)
	}
	s := &Scratch{Path: path, lock: flock.New(filepath.Join(path, scratchLock), flock.SetPermissions(0o600))}
	return s, s.lock.Lock()
}

func (s *Scratch) Remove() error { return errors.Join(s.lock.Close(), os.RemoveAll(s.Path)) }

// SweepScratch removes the copies of customers' files that a killed process left. What it cannot remove
// now, it will next time.
func (d *Dir) SweepScratch() {
	// A folder is made a moment before it is locked, and holds no data until then.
	const grace = time.Minute
	parent := filepath.Join(d.Path, scratchFolder)
	entries, _ := os.ReadDir(parent)
	for _, entry := range entries {
		path := filepath.Join(parent, entry.Name())
		inside, _ := os.ReadDir(path)
		if info, err := entry.Info(); err != nil || len(inside) <= 1 && time.Since(info.ModTime()) < grace {
			continue
		}
		left := &Scratch{Path: path, lock: flock.New(filepath.Join(path, scratchLock))}
		if free, _ := left.lock.TryLock(); free {
			_ = left.Remove()
		}
	}
}
