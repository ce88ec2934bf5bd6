package inbound

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// allThatWaits is the usual input. The rejected rows that a person has corrected, or has dealt with and the source
// will not send again, come before the source's own.
func (r *run) allThatWaits(ctx context.Context) error {
	if err := r.fromSource(ctx); err != nil {
		return err
	}
	r.fetched.looks = true
	rejects, answered, err := mendedRows(ctx, r.job)
	if err != nil {
		return err
	}
	// Corrected rows are no sign that the night's file has come.
	r.fetched.outOfDate = r.fetched.outOfDate || len(rejects) > 0 && len(r.fetched.delivery.Parts)+answered == 0
	r.fetched.delivery.Parts = append(rejectedParts(rejects, r.job.Planner.Mapping.Columns), r.fetched.delivery.Parts...)
	return nil
}

// fromSource takes what is new in the source, and the file that a person named.
func (r *run) fromSource(ctx context.Context) (err error) {
	j, f := r.job, &r.fetched
	if f.conn, f.source, err = openSourceOf(j); err != nil {
		return err
	}
	if err := r.holdFolder(ctx); err != nil {
		return err
	}
	if err := r.connect(ctx); err != nil {
		return err
	}
	request, state := r.request(), j.Scope.State
	if !j.Options.Check && state.CursorMapping == r.cursorMapping() {
		request.Cursor = state.Cursor
	}
	if f.delivery, err = f.source.Fetch(ctx, request); err == nil {
		err = r.chooseFiles(ctx)
	}
	if err == nil && len(f.delivery.Parts) == 0 && j.Options.Check {
		err = r.addKeptFiles(ctx)
	}
	if archive, ok := f.source.(source.Archive); ok && err == nil && f.kept {
		err = r.refuseOlderList(ctx, archive)
	}
	return err
}

// chooseFiles takes the old files out of the delivery, and adds those from outside the folder.
func (r *run) chooseFiles(ctx context.Context) (err error) {
	j, f := r.job, &r.fetched
	if f.untaken, err = untakenIn(ctx, j, f.conn.Connection, f.source); err != nil {
		return err
	}
	r.passOverLeftFiles()
	r.holdBackOldFiles()
	r.passOverPractisedFiles()
	// A file that is still growing may hold more lines of any code. A suspect input has to stay in sight.
	if len(f.delivery.StillChanging) > 0 && j.Planner.Mapping.HasTotals() && j.Options.File == "" && r.shown == nil {
		f.delivery.Parts = nil
	}
	if r.onlyChanges() && j.Options.File == "" {
		r.waitBehindUnsettled()
	}
	if j.Options.File != "" {
		if err := r.addNamedFile(ctx); err != nil {
			return err
		}
	}
	r.rememberSuperseded()
	if err := r.keepOrder(); err != nil {
		return err
	}
	return r.addUnfinishedFiles(ctx)
}

// firstRows is a dry run's input: an example, a named file, or whatever the source has, however old.
func (r *run) firstRows(ctx context.Context) (err error) {
	j, f := r.job, &r.fetched
	f.limit, f.outOfDate = work.DryRunRows, true
	f.conn, err = j.Connection()
	switch {
	case j.Options.Example != nil && err == nil:
		f.source = webhook.Example(f.conn.ID, j.Options.Example)
	case j.Options.File != "":
		f.source = folder.File(f.conn.Connection, j.Options.File) // its connection need not be saved
	default:
		if f.conn, f.source, err = openSourceOf(j); err != nil {
			return err
		}
	}
	if err := r.connect(ctx); err != nil {
		return err
	}
	if f.delivery, err = f.source.Fetch(ctx, r.request()); err != nil || len(f.delivery.Parts) > 0 {
		return err
	}
	if f.untaken, err = untakenIn(ctx, j, f.conn.Connection, f.source); err != nil {
		return err
	}
	return r.addKeptFiles(ctx)
}

// addNamedFile adds the file that a person named, unless it is among those that wait.
func (r *run) addNamedFile(ctx context.Context) error {
	path, delivery := r.job.Options.File, &r.fetched.delivery
	conn, err := asFolder(r.job.Setup, r.fetched.conn.Connection)
	if err != nil {
		return err
	}
	name, isLocal := filepath.Base(path), conn.Kind.Can(rule.HasLocalFolder)
	named, missing := os.Stat(path) // Fetch says what is wrong with it
	inFolder, _ := os.Stat(filepath.Join(conn.Path, name))
	// A name alone is the only way to point at a file on a server.
	if isLocal && os.SameFile(named, inFolder) || name == path && (missing != nil || !isLocal) {
		taken := slices.ContainsFunc(delivery.Parts, func(part source.Part) bool { return part.Info().Name == name })
		if taken || slices.Contains(delivery.StillChanging, name) || r.chooseSuperseded(name) {
			return nil
		}
	}
	if !isLocal {
		return report.Say("run.file_needs_folder").With("id", conn.ID)
	}
	guest, err := folder.Guest(conn, path).Fetch(ctx, r.request())
	delivery.Parts, delivery.StillChanging = append(delivery.Parts, guest.Parts...), append(delivery.StillChanging, guest.StillChanging...)
	return err
}

// addKeptFiles reads again the files that were last run, if they are still in elaborati as they were.
func (r *run) addKeptFiles(ctx context.Context) error {
	f := &r.fetched
	archive, ok := f.source.(source.Archive)
	if !ok {
		return nil
	}
	for _, file := range r.job.Scope.State.Kept {
		part, file := r.findKept(file)
		if part == nil {
			var err error
			if part, err = archive.Kept(ctx, r.request(), file.Name); err != nil || part.Info().Digest != file.Digest {
				return cmp.Or(ctx.Err(), error(report.Say("run.kept_file_gone").With("file", file.Name)))
			}
		}
		f.delivery.Parts, f.outOfDate, f.kept = append(f.delivery.Parts, part), true, true
	}
	return nil
}
