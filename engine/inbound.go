package engine

import (
	"context"
	"errors"

	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// inbound is a pass once its parts have been scanned.
type inbound struct {
	*pass
	index *scan.Index
	tally scan.Tally
	// anyKey is false when Espo has none of the integration's keys, so that there is nothing to look up.
	anyKey bool
	// whole is true when the parts are a whole list, so that absence means something.
	whole bool
	// cannotClose is why records are not closed, if they are not.
	cannotClose error
	// backs holds what write-back has to do, by part.
	backs            map[int][]backWrite
	journaledRejects int
}

// read takes the pass from its first row to its end.
func (p *pass) read(ctx context.Context) error {
	if p.in.Direction == rule.Outbound {
		return p.sendOut(ctx)
	}
	if len(p.delivery.Parts) == 0 {
		return p.idle(ctx)
	}
	if p.looking {
		if err := p.foreseeIntents(ctx); err != nil {
			return err
		}
	}
	for parts := p.delivery.Parts; len(parts) > 0; {
		taken, err := p.readSome(ctx, parts)
		if parts = parts[taken:]; err != nil || p.limit > 0 {
			return err
		}
		if p.looking && len(parts) > 0 {
			p.note(report.Say("run.more_calls").Count(len(parts)))
			break
		}
	}
	return nil
}

// readSome takes as many parts as can be decided together, and says how many. That is all of them, but for
// webhook calls about one key: each may leave fields out, so each has to be written in its turn.
func (p *pass) readSome(ctx context.Context, parts []source.Part) (taken int, err error) {
	in := &inbound{pass: p, backs: map[int][]backWrite{}}
	p.planner.Closing, in.cannotClose = findClosing(p.schema, p.in.Integration)
	if in.index, err = p.scan(ctx, parts); err != nil {
		return 0, err
	}
	defer func() { _ = in.index.Close() }()
	in.tally = in.index.Tally()
	in.openLane()
	defer in.tellLane()

	steps := []func(context.Context) error{in.rejectFiles, in.planRows, in.closeAbsent, in.finish}
	if p.pairing != nil {
		steps = []func(context.Context) error{in.rejectFiles, in.planRows, in.planPairs}
	}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return 0, err
		}
	}
	return len(in.index.Parts), nil
}

func (p *pass) idle(ctx context.Context) error {
	p.entry.Idle = true
	if p.conn.Kind == rule.Webhook {
		p.note(report.Say("run.no_calls"))
	} else {
		p.note(report.Say("run.nothing_waiting"))
	}
	if p.looking {
		return nil
	}
	return p.db.Update(ctx, func(tx *store.Tx) { tx.DropKeylessRejects(p.scope.ID, p.entry.ID, false) })
}

func (p *pass) scan(ctx context.Context, parts []source.Part) (*scan.Index, error) {
	p.progress(report.Say("step.reading"), 0, 0)
	remembered, err := p.db.CountKeys(ctx, p.scope.ID)
	if err != nil {
		return nil, err
	}
	index, err := scan.New(scan.Options{
		Integration: p.in.Integration, Columns: p.planner.Mapping.Columns, Fingerprint: p.planner.Mapping.Fingerprint,
		Remembered: remembered, Dir: p.copies.path, Everything: p.options.Check || p.planner.WriteBack, CountRejected: p.looking, Limit: p.limit,
		Reopens: p.planner.Closing != nil, OnePartPerKey: p.conn.Kind == rule.Webhook,
		Progress: func(rows int) { p.progress(report.Say("step.reading"), rows, 0) },
	})
	if err != nil {
		return nil, err
	}
	err = p.eachKey(ctx, index.Remember)
	for _, part := range parts {
		if err == nil && !index.Full() {
			err = index.Read(ctx, part)
		}
	}
	if err != nil {
		return nil, errors.Join(err, index.Close())
	}
	return index, nil
}

func (in *inbound) rejectFiles(ctx context.Context) error {
	var faults []report.Reject
	for _, part := range in.index.Parts {
		if len(part.Faults) == 0 {
			continue
		}
		in.fileRejected, faults = true, append(faults, part.Faults...)
		note := report.Say("run.file_rejected")
		if in.looking {
			note = report.Say("run.file_would_be_rejected")
		}
		in.note(note.With("file", part.Info().Name).Because(part.Faults[0].Message))
	}
	for _, fault := range faults {
		if err := in.result.add(report.Row{Action: report.Rejected, Line: fault.Line, Reject: &fault}, false); err != nil {
			return err
		}
	}
	if in.looking || len(faults) == 0 {
		return nil
	}
	return in.db.Update(ctx, func(tx *store.Tx) {
		for _, fault := range faults {
			tx.AddReject(in.scope.ID, in.entry.ID, store.Reject{Reject: fault}, in.now())
		}
	})
}
