package inbound

import (
	"context"
	"errors"
	"slices"
	"time"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// input takes a run's rows from somewhere, and puts them in run.fetched. It calls run.connect on the way.
type input func(*run, context.Context) error

// fetched is what a run reads, and where it came from.
type fetched struct {
	conn     store.Connection
	source   source.Source
	delivery source.Delivery
	// copies holds the private copies and the spool, which go as soon as the run ends.
	copies *datadir.Scratch
	// waiting are the files that were there at the start and have not been moved since.
	waiting []source.File
	// superseded are the files that are held back as old, and chosen is the one of them that a person named.
	superseded []source.Part
	chosen     source.Part
	// behind names the files that wait for an older one to become steady.
	behind []string
	// left are the files that the integration has finished with, and that stay for the others in sharing.
	left    []source.Part
	sharing sharing
	// releaseFolder, unless nil, lets the next of those integrations run.
	releaseFolder func()
	// untaken names the files in the folder that no connection takes.
	untaken []string
	// lost tells of the unfinished files whose copy is gone.
	lost []report.Message
	// outOfDate is true for a sample, and for a file that was run before or is older than one that was.
	// What it does not list is not absent.
	outOfDate bool
	// kept is true when the files come from elaborati, and looks when the run also asks Espo what others have done.
	kept, looks bool
	// limit, unless 0, is how many rows are read.
	limit int
}

func (f *fetched) noLongerWaits(name string) {
	f.waiting = slices.DeleteFunc(f.waiting, func(file source.File) bool { return file.Name == name })
}

// fetch does all that comes before the first row.
func (r *run) fetch(ctx context.Context) (err error) {
	j, f := r.job, &r.fetched
	if f.copies, err = j.NewScratch(); err != nil {
		return err
	}
	if err := r.input(r, ctx); err != nil {
		return err
	}
	r.parts = f.delivery.Parts
	j.Input.OnlyStored = len(r.parts) > 0
	var digests []string
	for _, part := range r.parts {
		digests = append(digests, part.Info().Digest)
		if name := part.Info().Name; !slices.Contains(j.Result.Files, name) {
			j.Result.Files = append(j.Result.Files, name)
		}
		if _, stored := part.(rejectedRow); !stored {
			if j.Input.OnlyStored = false; f.conn.Kind.Can(rule.ReadsFiles) {
				j.Input.Files = append(j.Input.Files, part.Info().Name)
			}
		}
	}
	for _, name := range f.delivery.StillChanging {
		j.Note(report.Say("run.unsettled").With("file", name))
		f.noLongerWaits(name) // closing a file does not change it, and the scheduler must still take it for new
	}
	if err := j.CheckFingerprint(f.conn.Connection, digests); err != nil {
		return errors.Join(r.fileInUse(), err) // a preview reads a file that is open in Excel, and a run does not
	}
	j.Idle = len(r.parts) == 0
	j.Fresh = !j.Idle && (!f.outOfDate || f.chosen != nil && !r.wasRun(f.chosen))
	if j.Idle && f.conn.Kind.Can(rule.ReadsEvents) {
		j.Note(report.Say("run.no_calls"))
	} else {
		r.noteUntaken()
	}
	return nil
}

// fileInUse tells of a file that was left out of the delivery because another program has it open.
func (r *run) fileInUse() error {
	if place, ok := r.fetched.source.(source.Folder); ok {
		if open := place.InUse(r.fetched.delivery.StillChanging); len(open) > 0 {
			return source.ErrInUse.With("file", open[0])
		}
	}
	return nil
}

// connect reaches Espo and fits the mapping to it.
func (r *run) connect(ctx context.Context) (err error) {
	j, in := r.job, r.job.Integration.Integration
	if err := j.Connect(ctx); err != nil {
		return err
	}
	p := j.Planner
	if p.Mapping, err = convert.Compile(in, j.Schema, j.Now()); err != nil {
		return err
	}
	p.Closing, _ = closing.Status(j.Schema, in) // the reason is told only when there is something to close
	p.Recheck, p.FromFiles = j.Options.Check, r.fetched.conn.Kind.Can(rule.ReadsFiles)
	p.OnlyChanges = in.ChangesOnly || r.fetched.conn.Cursor != "" || r.fetched.conn.Kind.Can(rule.ReadsEvents)
	p.WriteBack = slices.ContainsFunc(p.Mapping.Targets, func(t convert.Target) bool { return t.WriteBack }) && bool(in.WriteBack)
	return r.effects.prepare(ctx, r)
}

func (r *run) request() source.Request {
	j := r.job
	request := source.Request{Columns: j.Planner.Mapping.SourceColumns(), Scratch: r.fetched.copies.Path, Now: j.Now}
	request.MayKeep = r.manner.judged && !j.Integration.Guard.IsOff()
	if r.manner.waitForFiles {
		request.Sleep = func(ctx context.Context, d time.Duration) error {
			j.Progress(report.Say("step.settling"), 0, 0)
			return j.Sleep(ctx, d)
		}
	}
	return request
}

// cursorMapping changes whenever the rows that a cursor has passed would have to be read again.
func (r *run) cursorMapping() string {
	in, mapping := r.job.Integration, r.job.Planner.Mapping
	return work.Digest(rule.Integration{Identity: in.Identity, Only: in.Only}, rule.Connection{}, []string{mapping.Fingerprint + mapping.Today()})
}
