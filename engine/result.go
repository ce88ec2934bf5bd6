package engine

import (
	"errors"
	"iter"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"nesso/engine/internal/ledger"
	"nesso/engine/report"
)

// Result is a preview or a run: its counts, and its rows to page through. Rows that are unchanged and have
// nothing to tell are only counted. The rows are on disk until Close.
type Result struct {
	report.Summary
	// Pairs is set by PreviewLinks, and Undo by PreviewUndo.
	Pairs []report.Pair
	Undo  report.Undo

	rows    *ledger.Ledger
	scratch *scratch
}

func (e *Engine) newResult() (*Result, error) {
	dir, err := e.newScratch()
	if err != nil {
		return nil, err
	}
	rows, err := ledger.New(dir.path)
	if err != nil {
		return nil, errors.Join(err, dir.remove())
	}
	return &Result{Summary: report.Summary{Status: report.OK}, rows: rows, scratch: dir}, nil
}

// Page gives some of the rows that pass a filter, cleared fields and conflicts first, and how many pass it.
func (r *Result) Page(filter report.Filter, offset, limit int) ([]report.Row, int, error) {
	return r.rows.Page(filter, offset, limit)
}

// All gives every row that passes a filter, in the order of Page. An error ends the sequence.
func (r *Result) All(filter report.Filter) iter.Seq2[report.Row, error] { return r.rows.All(filter) }

// Close removes the rows from disk.
func (r *Result) Close() error { return errors.Join(r.rows.Close(), r.scratch.remove()) }

// add counts a row and keeps it if it has something to tell.
func (r *Result) add(row report.Row, keepQuiet bool) error {
	r.count(row.Action)
	for _, change := range row.Changes {
		if change.Action != row.Action {
			r.count(change.Action)
		}
	}
	if len(row.Warnings) > 0 {
		r.Warnings++
	}
	if row.Action == report.Unchanged && len(row.Changes) == 0 && len(row.Warnings) == 0 && !keepQuiet {
		return nil
	}
	return r.rows.Add(row)
}

func (r *Result) count(action report.Action) {
	switch c := &r.Counts; action {
	case report.Create:
		c.Create++
	case report.Update:
		c.Update++
	case report.Unchanged:
		c.Unchanged++
	case report.Rejected:
		c.Reject++
	case report.Queue:
		c.Conflict++
	case report.Close:
		c.Close++
	case report.ClosePending:
		c.ClosePending++
	case report.Reopen:
		c.Reopen++
	case report.Send:
		c.Send++
	case report.Skip:
		c.Skip++
	case report.WriteBack:
		c.WriteBack++
	}
}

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
