package inbound

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrNoSuspect means that no suspect input waits.
var ErrNoSuspect = report.Say("suspect.none")

// recallSuspect gives what was last shown as suspect. For a yes, it has the job read that same input.
func recallSuspect(ctx context.Context, j *work.Job) (*store.Suspect, error) {
	shown, err := j.Suspect(ctx)
	switch options := &j.Options; {
	case err != nil:
		return nil, err
	case options.Shown != "" && options.Shown != shown.ID():
		return nil, work.ErrChanged
	case shown != nil && options.Accept && options.File == "" && !options.Check:
		options.File, options.Check = shown.File, shown.Check
	}
	return shown, nil
}

// alreadyHeld spares the scheduler a second look at files that wait just as the last run left them.
func alreadyHeld(ctx context.Context, j *work.Job, shown *store.Suspect) bool {
	if !j.Options.Automatic || !shown.Waits() || j.Scope.State.LastStatus != report.Suspect {
		return false
	}
	waiting, _ := Waiting(ctx, j) // the run itself says why a source cannot be listed
	return waiting.Counted
}

// stillSuspect ends a run with the question that is already open.
func stillSuspect(j *work.Job, shown *store.Suspect) {
	j.Result.Status, j.Result.Suspicions, j.Result.Shown = report.Suspect, shown.Suspicions, shown.ID()
	j.Repeats = j.Options.Automatic && j.Scope.State.LastStatus == report.Suspect
}

// show ends a run or a preview as suspect, and notes the input that a yes would cover.
func (r *run) show(ctx context.Context, held bool) error {
	j := r.job
	s := &store.Suspect{
		Held: held, Recoding: r.shown != nil && r.shown.Recoding, Reading: r.reading(), Check: j.Options.Check, Suspicions: r.verdict.Suspicions,
	}
	// A file on a server has only a name.
	if s.File = j.Options.File; s.File != "" && r.fetched.conn.Has(rule.FolderPath) {
		var err error
		if s.File, err = filepath.Abs(j.Options.File); err != nil {
			return err
		}
	}
	// The lists before a suspect one are older still, so they go with it.
	lastBlamed := slices.Max(r.verdict.Blamed)
	for i, part := range r.index.Parts {
		if part.Info().Digest == "" {
			continue
		}
		blamed := slices.Contains(r.verdict.Blamed, i) || (i < lastBlamed && !r.onlyChanges() && !part.Info().Partial)
		s.Parts = append(s.Parts, store.SuspectPart{File: fileOf(part), Blamed: blamed})
		if result, ok := part.Part.(source.Fleeting); ok {
			if err := keepResult(j, result, part.Info().Digest); err != nil {
				return err
			}
		}
	}
	repeats := r.shown.Waits() && r.shown.ID() == s.ID()
	stillSuspect(j, s)
	j.Repeats = j.Repeats && repeats
	if j.Options.Accept {
		j.Note(report.Say("suspect.not_shown"))
	}
	if len(r.parts) > 0 {
		j.Note(report.Say("suspect.behind").Count(len(r.parts)))
	}
	return j.SaveSuspect(ctx, s)
}

// keepResult puts a SELECT's rows in the place of any that were kept before.
func keepResult(j *work.Job, result source.Fleeting, digest string) error {
	dir := j.KeptRows()
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return report.Say("data.cannot_open").With("path", dir).Because(err)
	}
	earlier, err := os.ReadDir(dir)
	for _, file := range earlier {
		if file.Name() != digest {
			err = errors.Join(err, os.Remove(filepath.Join(dir, file.Name())))
		}
	}
	return errors.Join(err, result.Keep(filepath.Join(dir, digest)))
}

func (c counting) hold(ctx context.Context, r *run) error {
	if err := c.close(ctx, r); err != nil {
		return err
	}
	r.job.Note(report.Say("suspect.would_wait"))
	return r.show(ctx, false)
}

// hold counts the run as a preview would. Its decisions were only added up, so all but a single batch are made again.
func (w *writing) hold(ctx context.Context, r *run) error {
	err := r.eachBatch(func(rows []plan.Row) (err error) {
		decisions := w.onlyBatch
		if len(decisions) != r.tally.ToPlan {
			if decisions, err = r.decideRows(ctx, rows); err != nil {
				return err
			}
		}
		return r.countRows(decisions)
	})
	if err != nil {
		return err
	}
	// No close is put up for a yes, so none is said to wait.
	if err := r.job.WithoutNotes(func() error { return counting{}.close(ctx, r) }); err != nil {
		return err
	}
	r.job.Note(report.Say("suspect.waits"))
	return r.show(ctx, true)
}

// takeAnswer comes before the first write: it stores a yes, or sets aside the input that a later list replaces.
func (w *writing) takeAnswer(ctx context.Context, r *run) error {
	switch {
	case r.accepted && !r.shown.Accepted:
		r.job.Note(report.Say("suspect.accepted"))
		for _, s := range r.shown.Suspicions {
			r.job.Note(s.Message)
		}
		if err := w.expectAgain(ctx, r); err != nil {
			return err
		}
		r.shown.Accepted, r.shown.Held = true, true
		return r.job.SaveSuspect(ctx, r.shown)
	case len(r.replaced) > 0:
		if err := r.job.Brake(); err != nil {
			return err
		}
		r.job.Note(report.Say("suspect.replaced"))
		return w.setAsideReplaced(ctx, r)
	}
	return nil
}

// setAsideReplaced treats a file that has just been opened elsewhere like one that was open from the start.
func (w *writing) setAsideReplaced(ctx context.Context, r *run) error {
	f, opened := &r.fetched, false
	for _, part := range r.replaced {
		if err := r.setAside(ctx, w.locked, []source.Part{part}); errors.Is(err, source.ErrInUse) {
			name := part.Info().Name
			r.job.Note(report.Say("run.unsettled").With("file", name))
			f.delivery.StillChanging, opened = append(f.delivery.StillChanging, name), true
			f.noLongerWaits(name)
		} else if err != nil {
			return err
		}
	}
	if r.replaced = nil; opened {
		return nil
	}
	r.shown = nil
	return w.locked.DropSuspect(ctx)
}

func (w *writing) expectAgain(ctx context.Context, r *run) error {
	j := r.job
	if !j.Options.ExpectAgain {
		return nil
	}
	// The job's own mapping lacks the rows that have no field.
	saved, err := j.Setup.Integration(j.Integration.ID)
	if err != nil {
		return err
	}
	saved.Mapping = slices.Clone(saved.Mapping)
	for i, slot := range rule.Slots(saved.Mapping) {
		if slices.Contains(report.Recurring(r.shown.Suspicions), slot) {
			saved.Mapping[i].Volatile = true
			j.Note(report.Say("suspect.expected").With("field", slot))
		}
	}
	return w.locked.Update(ctx, func(tx *store.Tx) { tx.SaveIntegration(saved.Integration, j.Now()) })
}

// endSuspect comes once input has gone through. What was shown is then run, or no longer there, unless it is being rewritten.
func (w *writing) endSuspect(ctx context.Context, r *run) error {
	if r.shown == nil || r.shownIsChanging() {
		return nil
	}
	// The yes is spent, and what waited behind that input is not told that it was meant.
	r.job.Options.Accept = r.job.Options.Accept && !r.accepted
	r.shown, r.accepted = nil, false
	return w.locked.DropSuspect(ctx)
}

func (r *run) shownIsChanging() bool {
	return slices.ContainsFunc(r.shown.Parts, func(part store.SuspectPart) bool {
		return slices.Contains(r.fetched.delivery.StillChanging, part.Name) || slices.Contains(r.fetched.behind, part.Name)
	})
}

// endIdle deals with a suspect input that a run did not find. Taking a file away is as good as setting it aside,
// but a check, or a file named from elsewhere, was never among those that wait.
func (w *writing) endIdle(ctx context.Context, r *run) error {
	switch s := r.shown; {
	case s == nil:
		return nil
	case s.Check || s.File != "" || r.shownIsChanging():
		if s.Waits() {
			stillSuspect(r.job, s)
		}
		return nil
	case s.Waits():
		r.job.Note(report.Say("suspect.gone"))
	}
	return w.endSuspect(ctx, r)
}

func (r *run) setAside(ctx context.Context, l *work.Locked, parts []source.Part) error {
	for _, part := range parts {
		_, ok := part.(source.Removable)
		if forgetUnfinished(r.job, part.Info().Digest); !ok {
			continue
		}
		if !r.mayChangeSource() {
			rememberContent(&r.job.Scope.State, part.Info().Digest) // later runs pass over it
			r.job.Note(report.Say("practice.file_left").With("file", part.Info().Name))
			continue
		}
		if _, err := r.leave(ctx, l, part, true); err != nil {
			return err
		}
		r.fetched.noLongerWaits(part.Info().Name)
	}
	return nil
}

// SetAside takes the suspect input out of the way, and says what became of it. It needs no Espo.
func SetAside(ctx context.Context, l *work.Locked) (notes []report.Message, err error) {
	j := l.Job
	r := &run{job: j, manner: manner{holdsFolder: true}}
	defer r.release()
	defer removeFinishedCopies(j)
	if r.shown, err = recallSuspect(ctx, j); err != nil {
		return nil, err
	} else if r.shown == nil {
		return nil, ErrNoSuspect
	}
	err = l.Journal(ctx, report.SetAsideRun, func() error {
		if err := r.setAsideBlamed(ctx, l); err != nil {
			return err
		}
		j.Note(report.Say("suspect.set_aside"))
		return EndWait(ctx, l)
	})
	return j.Notes(), err
}

func (r *run) setAsideBlamed(ctx context.Context, l *work.Locked) (err error) {
	j, f := r.job, &r.fetched
	if f.conn, f.source, err = openSourceOf(j); err != nil {
		return err
	}
	if _, waitsAsFiles := f.source.(source.Watchable); !waitsAsFiles {
		j.Note(report.Say("suspect.read_afresh"))
		return nil
	}
	if err := r.holdFolder(ctx); err != nil {
		return err
	}
	if f.copies, err = j.NewScratch(); err != nil {
		return err
	}
	if f.delivery, err = f.source.Fetch(ctx, source.Request{Scratch: f.copies.Path, Now: j.Now}); err != nil {
		return err
	}
	if err := r.fileInUse(); err != nil && r.shownIsChanging() {
		return err
	}
	for _, part := range r.shown.Parts {
		if part.Blamed {
			forgetUnfinished(j, part.Digest)
		}
	}
	var blamed []source.Part
	found := r.among(f.delivery.Parts)
	for i, part := range f.delivery.Parts {
		if found[i].Blamed {
			blamed = append(blamed, part)
		}
	}
	// The files that stay may be only the rest of a list.
	j.Scope.State.SplitList = j.Scope.State.SplitList || (len(blamed) < len(found) && !r.onlyChanges())
	return r.setAside(ctx, l, blamed)
}

// EndWait forgets a suspect input that a person has dealt with, and lets the scheduler look again at what waits.
func EndWait(ctx context.Context, l *work.Locked) error {
	state := &l.Job.Scope.State
	if state.Counted = ""; state.LastStatus == report.Suspect {
		state.LastStatus = report.OK
	}
	if err := l.DropSuspect(ctx); err != nil {
		return err
	}
	return l.SaveState(ctx)
}
