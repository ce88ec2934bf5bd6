package inbound

import (
	"context"
	"errors"
	"maps"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// PreviewLinks lists the rows that may have a record, and counts the sure pairs as if they were linked already.
func PreviewLinks(ctx context.Context, j *work.Job) (*work.Result, error) {
	return previewPairs(ctx, j, &pairing{})
}

// LookAlikes is the list of PreviewLinks alone. A file that is rejected gives an error, since its rows would be missing.
func LookAlikes(ctx context.Context, j *work.Job) ([]report.LookAlike, error) {
	return listPairs(ctx, j, &pairing{})
}

// PreviewPair gives what the next run would change on the record of a pair, and nothing when the row is not at hand.
func PreviewPair(ctx context.Context, j *work.Job, pair report.Pair) ([]report.Change, error) {
	alikes, err := listPairs(ctx, j, &pairing{chosen: &pair})
	if len(alikes) == 0 {
		return nil, err
	}
	return alikes[0].Candidates[0].Changes, err
}

func listPairs(ctx context.Context, j *work.Job, p *pairing) ([]report.LookAlike, error) {
	result, err := previewPairs(ctx, j, p)
	switch {
	case err != nil:
		return nil, err
	case result.Failure != nil:
		return nil, errors.Join(*result.Failure, result.Close())
	case result.Status == report.FileRejected && len(result.LookAlikes) == 0:
		return nil, errors.Join(report.Say("link.file_rejected"), result.Close())
	}
	return result.LookAlikes, result.Close()
}

func previewPairs(ctx context.Context, j *work.Job, p *pairing) (*work.Result, error) {
	j.ListUnchanged = true
	return j.Preview(func() error {
		r := newPreview(j, (*run).toLink, p)
		r.manner.searchesAnew, r.manner.knowsRecords = true, p.chosen != nil
		return r.do(ctx)
	})
}

// toLink is the input that waits, and the rejected rows that a person may link and of which it says nothing newer.
func (r *run) toLink(ctx context.Context) error {
	if err := r.fromSource(ctx); err != nil {
		return err
	}
	rejects, err := r.job.Store.Rejects(ctx, r.job.Scope.ID)
	rejects = slices.DeleteFunc(rejects, func(reject store.Reject) bool { return !slices.Contains(reject.Choices, report.ChooseLink) })
	for i := range rejects {
		rejects[i].Row.Once = false // so that it is read last, and holds no call back
	}
	r.fetched.delivery.Parts = append(rejectedParts(rejects, r.job.Planner.Mapping.Columns), r.fetched.delivery.Parts...)
	return err
}

// pairing is the effects of PreviewLinks.
type pairing struct {
	counting
	// chosen, unless nil, is the only pair to look at.
	chosen *report.Pair
	// asked holds the rows that may have a record, by identity, and sureOf counts the rows that are sure of each record.
	asked  map[string]*report.LookAlike
	sureOf map[string]int
}

func (p *pairing) decided(r *run, decisions []plan.Decision) error {
	if p.asked == nil {
		p.asked, p.sureOf = map[string]*report.LookAlike{}, map[string]int{}
	}
	for _, d := range decisions {
		alike := report.LookAlike{Key: d.Row.Identity, Name: d.Name, File: r.index.Parts[d.Row.Part].Info().Name, Line: d.Row.Line}
		switch {
		case p.chosen != nil && p.chosen.Key == alike.Key:
			alike.Candidates = []report.Candidate{{Record: report.Record{ID: p.chosen.RecordID}}}
		case p.chosen == nil && d.Reject != nil && d.Reject.MayExist():
			alike.Field, alike.CanCreate = d.Reject.Field, slices.Contains(d.Reject.Choices, report.ChooseCreate)
			alike.Candidates = r.job.Planner.Survey.Candidates(d.Reject)
		default:
			continue
		}
		for _, candidate := range alike.Candidates {
			if candidate.Sure {
				p.sureOf[candidate.ID]++
			}
		}
		p.asked[alike.Key] = &alike
	}
	return nil
}

func (*pairing) close(context.Context, *run) error { return nil }

func (p *pairing) write(ctx context.Context, r *run) error {
	j := r.job
	j.Result.Counts, j.Result.Cleared = report.Counts{}, 0
	for _, alike := range p.asked {
		p.keepOneToOne(alike)
	}
	return r.eachBatch(func(rows []plan.Row) error {
		rows = slices.DeleteFunc(rows, func(row plan.Row) bool { return row.Problem != nil || p.asked[row.Identity] == nil })
		for rank, ranked := 0, slices.Clone(rows); len(ranked) > 0; rank++ {
			if err := p.compare(ctx, r, ranked, rank); err != nil {
				return err
			}
			ranked = slices.DeleteFunc(ranked, func(row plan.Row) bool { return len(p.asked[row.Identity].Candidates) == rank+1 })
		}
		for _, row := range rows {
			j.Result.LookAlikes = append(j.Result.LookAlikes, *p.asked[row.Identity])
		}
		return nil
	})
}

// keepOneToOne leaves a record sure only when neither it nor its row has a second sure match.
func (p *pairing) keepOneToOne(alike *report.LookAlike) {
	sure := 0
	for _, candidate := range alike.Candidates {
		if candidate.Sure {
			sure += p.sureOf[candidate.ID]
		}
	}
	for i := range alike.Candidates {
		alike.Candidates[i].Sure = alike.Candidates[i].Sure && sure == 1
	}
}

// compare decides each row as if it were linked to its candidate of one rank.
func (p *pairing) compare(ctx context.Context, r *run, rows []plan.Row, rank int) error {
	j := r.job
	ids := make([]string, len(rows))
	for i, row := range rows {
		ids[i] = p.asked[row.Identity].Candidates[rank].ID
	}
	records, err := j.Reader.ByID(ctx, ids, j.Planner.Attributes())
	if err != nil {
		return err
	}
	found := map[string][]crm.Record{}
	for i, row := range rows {
		if rec := records[ids[i]]; rec != nil {
			found[row.Identity] = []crm.Record{maps.Clone(rec)} // rows may share it, and it is completed in place
		}
	}
	decisions, err := r.decideAgainst(ctx, rows, func([]string) (map[string][]crm.Record, error) { return found, nil })
	if err != nil {
		return err
	}
	for i, d := range decisions {
		candidate := &p.asked[d.Row.Identity].Candidates[rank]
		if d.RecordID == "" {
			candidate.Sure = false // it was deleted a moment ago
			continue
		}
		shown := d.Shown()
		candidate.Values, candidate.Changes = j.Planner.SideBySide(rows[i], found[d.Row.Identity][0]), shown.Changes
		if d.Reject != nil {
			candidate.Problem, candidate.Sure = &d.Reject.Message, false
		}
		if candidate.Sure {
			j.Result.Pairs = append(j.Result.Pairs, report.Pair{Key: d.Row.Identity, RecordID: d.RecordID})
			if err := j.Count(shown); err != nil {
				return err
			}
		}
	}
	return nil
}

// Dropped says which codes a whole list that waits no longer has, for a job that is about to move their records.
func Dropped(ctx context.Context, linker *work.Job) (dropped func(identity string) bool, err error) {
	j, err := linker.Another(ctx)
	if err != nil {
		return nil, err
	}
	j.Options.File = linker.Options.File
	if err := j.StartResult(); err != nil {
		return nil, err
	}
	r := newPreview(j, (*run).fromSource, counting{})
	defer func() { r.release(); err = errors.Join(err, j.Result.Close()) }()
	if err := r.fetch(ctx); err != nil || len(r.parts) == 0 {
		return func(string) bool { return false }, err
	}
	if err := r.scan(ctx); err != nil {
		return nil, err
	}
	whole := r.showsAbsence()
	return func(identity string) bool { return whole && !r.index.Listed(identity) }, nil
}
