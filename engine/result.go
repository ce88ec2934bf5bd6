package engine

import (
	"errors"
	"iter"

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
