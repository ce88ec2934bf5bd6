package inbound

import (
	"slices"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// mayChangeSource is false for a real source in practice mode, which is only read.
func (r *run) mayChangeSource() bool { return r.job.Setup.MayChange(r.fetched.conn.Connection) }

// passOverPractisedFiles treats as gone the files that real work would have moved by now. With no other
// file, the last is read again, but as one that closes nothing.
func (r *run) passOverPractisedFiles() {
	f := &r.fetched
	if r.mayChangeSource() || !f.conn.Kind.Can(rule.ReadsFiles) {
		return
	}
	f.superseded = slices.DeleteFunc(f.superseded, r.wasRun)
	if unseen := slices.DeleteFunc(slices.Clone(f.delivery.Parts), r.wasRun); len(unseen) > 0 || r.job.Options.File != "" {
		f.delivery.Parts = unseen
	} else {
		f.outOfDate = len(f.delivery.Parts) > 0
	}
}

// notePractice says why the count of cells to write back is only a count.
func (r *run) notePractice() {
	if j := r.job; j.Result.Counts.WriteBack > 0 && !r.mayChangeSource() {
		j.Note(report.Say("practice.not_written_back").Count(j.Result.Counts.WriteBack))
	}
}
