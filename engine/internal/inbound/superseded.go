package inbound

import (
	"path/filepath"
	"slices"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// filesRemembered is how many of the files that were run Nesso knows again by their content.
const filesRemembered = 60

// holdBackOldFiles takes out of the delivery the files that are dated before the last one that was run.
// Once held back a file stays so, even when a person's choice of another moves that date back.
func (r *run) holdBackOldFiles() {
	f, state := &r.fetched, &r.job.Scope.State
	if !f.conn.Kind.Can(rule.ReadsFiles) {
		return
	}
	f.delivery.Parts = slices.DeleteFunc(f.delivery.Parts, func(part source.Part) bool {
		old := isOld(*state, datedName(part), part.Info().ModTime, r.job.Now())
		if old {
			f.superseded = append(f.superseded, part)
		}
		return old
	})
}

// waitBehindUnsettled leaves the files that are newer than one which is open or growing. If they went ahead, that one
// would be old, and no later file of changes makes up for it.
func (r *run) waitBehindUnsettled() {
	f := &r.fetched
	first := slices.IndexFunc(f.waiting, func(file source.File) bool {
		dated := store.DatedName{Name: file.Name, ModTime: file.ModTime.UnixNano()}
		return slices.Contains(f.delivery.StillChanging, file.Name) && !isOld(r.job.Scope.State, dated, file.ModTime, r.job.Now())
	})
	if first < 0 {
		return
	}
	unsettled := f.waiting[first]
	f.delivery.Parts = slices.DeleteFunc(f.delivery.Parts, func(part source.Part) bool {
		info := part.Info()
		behind := source.File{Name: info.Name, ModTime: info.ModTime}.Compare(unsettled) > 0
		if behind {
			r.job.Note(report.Say("run.behind_unsettled").With("file", info.Name).With("other", unsettled.Name))
			f.noLongerWaits(info.Name) // the scheduler must still take it for new
			f.behind = append(f.behind, info.Name)
		}
		return behind
	})
}

func isOld(state store.State, file store.DatedName, dated, now time.Time) bool {
	return dated.Before(lastFileAt(state, now)) || slices.Contains(state.Superseded, file)
}

func datedName(part source.Part) store.DatedName {
	return store.DatedName{Name: part.Info().Name, ModTime: part.Info().ModTime.UnixNano()}
}

// lastFileAt passes over the times that lie in the future, which a clock that was ahead has left.
func lastFileAt(state store.State, now time.Time) time.Time {
	if !state.LastFileAt.After(now) {
		return state.LastFileAt
	}
	for _, file := range slices.Backward(state.FilesRun) {
		if !file.At.After(now) {
			return file.At
		}
	}
	return time.Time{}
}

// noteFileRun makes a file the one that others are dated against.
func (r *run) noteFileRun(info source.Info) {
	state := &r.job.Scope.State
	if !r.fetched.conn.Kind.Can(rule.ReadsFiles) {
		return
	}
	// A file dated in the future must not supersede all those that follow it.
	if state.LastFileAt = info.ModTime; info.ModTime.After(r.job.Now()) {
		state.LastFileAt = r.job.Now()
	}
	rememberContent(state, info.Digest)
}

func rememberContent(state *store.State, digest string) {
	state.FilesRun = slices.DeleteFunc(state.FilesRun, func(file store.FileRun) bool { return file.Digest == digest })
	state.FilesRun = append(state.FilesRun[max(0, len(state.FilesRun)+1-filesRemembered):], store.FileRun{Digest: digest, At: state.LastFileAt})
}

// wasRun says whether a file's content is that of one which was run.
func (r *run) wasRun(part source.Part) bool {
	state, digest := r.job.Scope.State, part.Info().Digest
	return slices.ContainsFunc(state.FilesRun, func(file store.FileRun) bool { return file.Digest == digest }) ||
		slices.ContainsFunc(state.Kept, func(file store.File) bool { return file.Digest == digest })
}

// chooseSuperseded puts an old file before the newer ones that wait, so that they still win.
func (r *run) chooseSuperseded(name string) (found bool) {
	f := &r.fetched
	i := slices.IndexFunc(f.superseded, func(part source.Part) bool { return part.Info().Name == name })
	if i < 0 {
		return false
	}
	f.chosen, f.outOfDate = f.superseded[i], len(f.delivery.Parts) == 0
	f.superseded, f.delivery.Parts = slices.Delete(f.superseded, i, i+1), slices.Insert(f.delivery.Parts, 0, f.chosen)
	return true
}

// rememberSuperseded comes once the input is known.
func (r *run) rememberSuperseded() {
	state := &r.job.Scope.State
	state.Superseded = nil
	for _, part := range r.fetched.superseded {
		state.Superseded = append(state.Superseded, datedName(part))
	}
}

// noteSuperseded tells of the files that were held back. Content that has never been run needs a person,
// since it may be tonight's, from an exporter whose clock is wrong.
func (r *run) noteSuperseded() {
	j, f := r.job, &r.fetched
	var unseen []report.Message
	for _, part := range f.superseded {
		name := part.Info().Name
		if r.wasRun(part) {
			j.Note(report.Say("run.superseded").With("file", name))
			continue
		}
		note := report.Say("run.superseded_unseen").With("file", name)
		// Only the oldest is offered, so that following the offers runs them in their order.
		if len(unseen) == 0 {
			if f.conn.Has(rule.FolderPath) {
				name = filepath.Join(f.conn.Path, name)
			}
			note = note.Offer(report.RunFile, name, j.Integration.ID)
		}
		unseen = append(unseen, note)
	}
	slices.Reverse(unseen)
	r.needPerson(unseen...)
}

// needPerson ends the run's notes with files that stay until a person acts, as a rejected one does.
func (r *run) needPerson(why ...report.Message) {
	if j := r.job; len(why) > 0 {
		j.Note(why...)
		if j.Idle = false; j.Result.Status == report.OK {
			j.Result.Status = report.FileRejected
		}
	}
}
