package work

import (
	"encoding/json"
	"errors"
	"fmt"
	"iter"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/ledger"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Result is a preview or a run: its counts, and its rows to page through. Rows that are unchanged and have
// nothing to tell are only counted. The rows are on disk until Close.
type Result struct {
	report.Summary
	// LookAlikes and Pairs are set by PreviewLinks, and Undo by PreviewUndo and PreviewRewind.
	LookAlikes []report.LookAlike
	Pairs      []report.Pair
	Undo       report.Undo

	rows    *ledger.Ledger
	scratch *datadir.Scratch
	warned  []report.Message
}

// StartResult gives the job an empty Result, which someone has to close.
func (j *Job) StartResult() error {
	dir, err := j.NewScratch()
	if err != nil {
		return err
	}
	rows, err := ledger.New(dir.Path)
	if err != nil {
		return errors.Join(err, dir.Remove())
	}
	j.Result = &Result{Summary: report.Summary{Status: report.OK}, rows: rows, scratch: dir}
	return nil
}

// CheckFingerprint gives the result its fingerprint, and ErrChanged if the job's options ask for another.
func (j *Job) CheckFingerprint(conn rule.Connection, contents []string) error {
	j.Result.Fingerprint = Digest(j.Integration.Integration, conn, contents)
	if want := j.Options.Fingerprint; want != "" && want != j.Result.Fingerprint {
		return ErrChanged
	}
	return nil
}

// Digest changes whenever the integration, the connection or one of the marks does.
func Digest(in rule.Integration, conn rule.Connection, marks []string) string {
	data, _ := json.Marshal([]any{in, conn, marks})
	return fmt.Sprintf("%x", xxh3.Hash128(data).Bytes())
}

// Page gives some of the rows that pass a filter, cleared fields and conflicts first, and how many pass it.
func (r *Result) Page(filter report.Filter, offset, limit int) ([]report.Row, int, error) {
	return r.rows.Page(filter, offset, limit)
}

// All gives every row that passes a filter, in the order of Page. An error ends the sequence.
func (r *Result) All(filter report.Filter) iter.Seq2[report.Row, error] { return r.rows.All(filter) }

// Close removes the rows from disk.
func (r *Result) Close() error { return errors.Join(r.rows.Close(), r.scratch.Remove()) }

// Count counts a row in the job's Result, and lists it there if it has something to tell.
func (j *Job) Count(row report.Row) error {
	r := j.Result
	r.count(row.Action)
	for _, change := range row.Changes {
		if change.Action != row.Action {
			r.count(change.Action)
		} else if change.Clears() && (row.Action == report.Update || row.Action == report.Reopen) {
			r.Cleared++
		}
	}
	r.NewDrift += row.NewDrift
	if row.Reject != nil && row.Reject.MayExist() {
		r.MayExist++
	}
	if len(row.Warnings) > 0 {
		j.noteWarnings(row)
	}
	for _, cell := range row.CellRejects {
		if r.Counts.CellReject++; cell.New {
			r.NewCellRejects++
		}
	}
	if row.Action == report.Unchanged && len(row.Changes)+len(row.Warnings)+len(row.CellRejects) == 0 && !j.ListUnchanged {
		return nil
	}
	return j.List(row)
}

// CountUnlisted is Count for a key that the input does not list, which is no unchanged row.
func (j *Job) CountUnlisted(row report.Row) error {
	if row.Action != report.Unchanged {
		return j.Count(row)
	}
	if len(row.Changes)+len(row.CellRejects) == 0 {
		return nil
	}
	j.Result.Counts.Unchanged--
	return j.Count(row)
}

// List adds a row to the job's Result without counting it.
func (j *Job) List(row report.Row) error { return j.Result.rows.Add(row) }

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
	case report.Drift:
		c.Drift++
	case report.Send:
		c.Send++
	case report.Skip:
		c.Skip++
	case report.WriteBack:
		c.WriteBack++
	}
}
