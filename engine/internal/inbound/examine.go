package inbound

import (
	"context"
	"os"
	"path/filepath"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// A list holds nearly all the codes of the last when it lacks no more than these few, or than this share.
const fewMissing, fewMissingPercent = 2, 10

// examineNext scans, decides and judges the parts that go next. Input that was shown as suspect goes by itself,
// ahead of what has come since, unless a later list takes its place.
func (r *run) examineNext(ctx context.Context) error {
	carried, shown, later := r.sortOutParts()
	yes := r.shown != nil && (r.shown.Accepted || r.job.Options.Accept) && r.shown.Reading == r.reading()
	if r.accepted = yes && len(r.shown.Parts) == 0 && len(carried) > 0; r.accepted {
		return r.examine(ctx, carried, later)
	}
	if len(shown) == 0 {
		return r.examine(ctx, r.parts, nil)
	}
	behind := later
	if slices.ContainsFunc(later, isFleeting) {
		behind = nil // it is read afresh at the next turn
	}
	r.accepted = yes && len(r.among(shown)) == len(shown)
	if r.accepted || len(later) == 0 || (len(behind) > 0 && r.onlyChanges()) {
		return r.examine(ctx, slices.Concat(carried, shown), behind)
	}
	startOver := r.job.Checkpoint()
	if err := r.examine(ctx, slices.Concat(carried, later), nil); err != nil {
		return err
	}
	switch suspect := len(r.verdict.Suspicions) > 0; {
	case len(behind) == 0 && (suspect || !r.listsEveryRow()):
		return nil
	case !suspect && r.meantAsWhole() && r.census.Missing <= max(fewMissing, r.census.Last*fewMissingPercent/100):
		r.replaced = shown
		return nil
	case suspect && r.meantAsWhole():
		// The person is asked about the newest list, and one answer covers those before it.
		shown, behind = slices.Concat(shown, later), nil
	}
	if err := startOver(); err != nil {
		return err
	}
	return r.examine(ctx, slices.Concat(carried, shown), behind)
}

// examine leaves in r.parts those that it did not get to, and then the ones behind.
func (r *run) examine(ctx context.Context, parts, behind []source.Part) error {
	r.parts = parts
	if err := r.scan(ctx); err != nil {
		return err
	}
	r.parts = slices.Concat(r.parts, behind)
	if err := r.decide(ctx); err != nil {
		return err
	}
	return r.judge(ctx)
}

// sortOutParts splits the parts that are left. carried are rows from Nesso's own store, which come first and go with
// any input. shown ends with the last part that was shown as suspect.
func (r *run) sortOutParts() (carried, shown, later []source.Part) {
	if r.shown == nil {
		return nil, nil, r.parts
	}
	n := 0
	for n < len(r.parts) && r.parts[n].Info().Digest == "" && !isFleeting(r.parts[n]) {
		n++
	}
	carried, later = r.parts[:n], r.parts[n:]
	if len(later) == 1 && isFleeting(later[0]) {
		return carried, r.keptResult(later[0].(source.Fleeting)), later
	}
	n = 0
	for i := range r.among(later) {
		n = max(n, i+1)
	}
	return carried, later[:n], later[n:]
}

func isFleeting(part source.Part) bool {
	_, is := part.(source.Fleeting)
	return is
}

// keptResult gives the rows of the SELECT that was shown, if they still have a say.
func (r *run) keptResult(fresh source.Fleeting) []source.Part {
	s := r.shown
	if len(s.Parts) != 1 || s.Reading != r.reading() || (!s.Held && !r.job.Options.Accept) {
		return nil
	}
	path := filepath.Join(r.job.KeptRows(), s.Parts[0].Digest)
	if _, err := os.Stat(path); err != nil {
		return nil
	}
	return []source.Part{fresh.Kept(path, s.Parts[0].Digest)}
}

// among finds the parts that were shown as suspect, by their place. Of two equal calls, one shown stands for the first.
func (r *run) among(parts []source.Part) map[int]store.SuspectPart {
	left := map[store.File][]store.SuspectPart{}
	for _, part := range r.shown.Parts {
		left[part.File] = append(left[part.File], part)
	}
	found := map[int]store.SuspectPart{}
	for i, part := range parts {
		if file := fileOf(part); len(left[file]) > 0 {
			found[i], left[file] = left[file][0], left[file][1:]
		}
	}
	return found
}

func fileOf(part source.Part) store.File {
	return store.File{Name: part.Info().Name, Digest: part.Info().Digest}
}

func (r *run) onlyChanges() bool {
	return r.job.Integration.ChangesOnly || r.fetched.conn.Kind.Can(rule.ReadsEvents)
}

// reading changes whenever the same input could come to other writes.
func (r *run) reading() string {
	in := rule.Integration{ChangesOnly: r.job.Integration.ChangesOnly}
	marks := []string{r.cursorMapping()}
	if r.job.Options.Check {
		marks = append(marks, string(report.CheckRun))
	}
	return work.Digest(in, r.fetched.conn.Connection, marks)
}
