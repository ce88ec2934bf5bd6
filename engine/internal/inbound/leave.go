package inbound

import (
	"context"
	"errors"
	"path/filepath"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// holdFolder lists the folder and finds out who else reads it. Runs that may move or rewrite the same file go one
// at a time.
func (r *run) holdFolder(ctx context.Context) (err error) {
	j, f := r.job, &r.fetched
	if f.waiting, err = waitingIn(ctx, f.source); err != nil {
		return err
	}
	shares := func(other reader) bool {
		return other.conn.Pattern == f.conn.Pattern ||
			slices.ContainsFunc(f.waiting, func(file source.File) bool { return folder.Matches(other.conn, file.Name) })
	}
	f.sharing, err = loadSharing(ctx, j, f.conn.Connection, f.source)
	if err != nil || !r.manner.holdsFolder || !slices.ContainsFunc(f.sharing.others, shares) {
		return err
	}
	// However each spells the folder, all must take the same lock.
	place := f.conn.Place()
	for _, other := range f.sharing.others {
		place = min(place, other.conn.Place())
	}
	j.Progress(report.Say("shared.step"), 0, 0)
	if f.releaseFolder, err = j.HoldFolder(ctx, place); err != nil {
		return err
	}
	if f.waiting, err = waitingIn(ctx, f.source); err != nil {
		return err
	}
	f.sharing, err = loadSharing(ctx, j, f.conn.Connection, f.source)
	return err
}

// passOverLeftFiles treats as gone the files that are still there only for other integrations, but for one that a
// person names.
func (r *run) passOverLeftFiles() {
	f := &r.fetched
	f.delivery.Parts = slices.DeleteFunc(f.delivery.Parts, func(part source.Part) bool {
		done := f.sharing.ours.hasLeft(sharedFileOf(part))
		if done {
			f.left = append(f.left, part)
		}
		if done = done && part.Info().Name != filepath.Base(r.job.Options.File); done {
			f.noLongerWaits(part.Info().Name)
		}
		return done
	})
}

// keepOrder stops a run whose turn with a shared file has not come. A preview only says so.
func (r *run) keepOrder() error {
	for _, part := range r.fetched.delivery.Parts {
		if first := r.fetched.sharing.ahead(sharedFileOf(part), r.job.Now()); first != "" && isInFolder(part) {
			why := report.Say("shared.not_its_turn").With("file", part.Info().Name).With("other", first).Offer(report.RunFirst, first)
			if r.manner.holdsFolder {
				return why
			}
			r.job.Note(why)
			break
		}
	}
	return nil
}

func isInFolder(part source.Part) bool {
	_, moves := part.(source.Finisher)
	_, outside := part.(source.Outsider)
	return moves && !outside
}

// leave ends this integration's work on a file. If another still needs it, the file stays; otherwise it moves.
// gone is false when it has changed, and so waits to be run again.
func (r *run) leave(ctx context.Context, l *work.Locked, part source.Part, setAside bool) (gone bool, err error) {
	s, file := r.fetched.sharing, sharedFileOf(part)
	if ids := s.neededBy(file); len(ids) > 0 && isInFolder(part) {
		r.job.Note(leftFor(file.Name, ids))
		return true, l.Update(ctx, func(tx *store.Tx) {
			tx.SaveLeftFile(r.job.Scope.ID, store.LeftFile{DatedName: file.DatedName, LeftAs: file.digest, Digest: file.digest, SetAside: setAside})
		})
	}
	if removable, ok := part.(source.Removable); ok && (setAside || s.wasSetAside(file)) {
		note, err := removable.SetAside(ctx)
		if err != nil {
			return false, err
		}
		r.job.Note(note)
		gone = part.Info().KeptAs != ""
	} else if gone, err = part.(source.Finisher).Finish(ctx); err != nil {
		return false, err
	} else if !gone {
		r.job.Note(report.Say("run.file_changed").With("file", file.Name))
	} else if part.Info().KeptAs != "" {
		r.job.Note(report.Say("run.file_moved").With("file", file.Name))
	}
	if !gone || !s.isRemembered(file) {
		return gone, nil
	}
	return true, l.Update(ctx, func(tx *store.Tx) {
		s.change(tx, file, func(left *store.LeftFile) { left.MovedAs = part.Info().KeptAs })
	})
}

// tidy moves the files that were left for an integration which has since been deleted, or takes them no more. It
// also forgets those that are no longer of use.
func (w *writing) tidy(ctx context.Context, r *run) error {
	f := &r.fetched
	if len(f.sharing.ours.left) == 0 {
		return nil
	}
	for _, part := range f.left {
		file := sharedFileOf(part)
		if r.job.Options.Check || r.job.Options.File != "" || len(f.sharing.neededBy(file)) > 0 {
			continue
		}
		if _, err := r.leave(ctx, w.locked, part, false); err != nil && !errors.Is(err, source.ErrInUse) {
			return err
		}
	}
	return w.locked.Update(ctx, func(tx *store.Tx) {
		for _, left := range f.sharing.ours.left {
			stays := slices.ContainsFunc(f.left, func(part source.Part) bool { return sharedFileOf(part).is(left) })
			if !stays && (left.MovedAs == "" || !slices.Contains(r.job.Scope.State.Kept, store.File{Name: left.Name, Digest: left.LeftAs})) {
				tx.DropLeftFile(r.job.Scope.ID, left)
			}
		}
	})
}

// noteLeft says why a run with nothing to do has passed over the files that are there.
func (r *run) noteLeft() (told bool) {
	for _, part := range r.fetched.left[max(0, len(r.fetched.left)-mostLeftTold):] {
		if ids := r.fetched.sharing.neededBy(sharedFileOf(part)); len(ids) > 0 {
			r.job.Note(leftFor(part.Info().Name, ids))
			told = true
		}
	}
	return told
}

// readOnly hides all that a part can do to its original.
type readOnly struct{ source.Part }

// findKept follows a file that was last run to where the other integrations have left it: still in the folder,
// or in elaborati under the name that it gives.
func (r *run) findKept(file store.File) (source.Part, store.File) {
	for _, left := range slices.Backward(r.fetched.sharing.ours.left) {
		if left.Name != file.Name || left.LeftAs != file.Digest {
			continue
		}
		if i := slices.IndexFunc(r.fetched.left, func(part source.Part) bool { return sharedFileOf(part).is(left) }); i >= 0 {
			return readOnly{r.fetched.left[i]}, file
		}
		if left.MovedAs != "" {
			return nil, store.File{Name: left.MovedAs, Digest: left.Digest}
		}
	}
	return nil, file
}
