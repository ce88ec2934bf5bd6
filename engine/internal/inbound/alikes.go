package inbound

import (
	"context"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// readAtOnce bounds how many records are held whole while they join a pool.
const readAtOnce = 2000

// findAlikes finds the records that each new row may be. Espo is searched only when some row would otherwise be
// created. A reject that stands costs one reading of the records that it names.
func (r *run) findAlikes(ctx context.Context) error {
	j := r.job
	if j.Planner.Borrowed || r.manner.knowsRecords || !r.hasNewRows() {
		return nil
	}
	sent, err := r.sentForACode(ctx)
	pool := plan.NewPool(j.Planner, j.Integration.FindsLookAlikes(), sent)
	if pool == nil || err != nil {
		return err
	}
	open, err := j.Store.Rejects(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	rejects := store.ByKey(open)
	left := r.leftCodes()
	join := func(records []crm.Record) error {
		for _, rec := range records {
			if r.isFree(rec.Text(j.Planner.KeyField()), left) && !j.Reader.Entity.Withdrawn(rec) && j.Planner.Naming[rec.ID()] == nil {
				pool.Add(rec)
			}
		}
		return ctx.Err()
	}
	if err := r.readEach(ctx, r.namedRecords(open, left), pool, join); err != nil {
		return err
	}
	search, err := r.needsSearch(pool, rejects)
	if search && err == nil {
		err = r.search(ctx, pool, left, sent, join)
	}
	if err != nil || pool.Len() == 0 {
		return err
	}
	return r.compareNewRows(ctx, pool, rejects)
}

func (r *run) compareNewRows(ctx context.Context, pool *plan.Pool, rejects map[string]store.Reject) error {
	var rows []plan.Traits
	var identities []string
	var named [][]report.Record
	err := r.eachNewRow(func(row plan.Row) bool {
		rows, identities = append(rows, pool.TraitsOf(row.Identity, row.Cells)), append(identities, row.Identity)
		named = append(named, rejects[row.Identity].Others)
		return true
	})
	if err != nil {
		return err
	}
	found, err := pool.FindAll(ctx, rows, named)
	for i, alikes := range found {
		if len(alikes) > 0 {
			r.job.Planner.Survey.Alikes[identities[i]] = alikes
		}
	}
	return err
}

// sentForACode gives the ids of the records that new_for has sent to this source, and that have not come back.
func (r *run) sentForACode(ctx context.Context) (ids []string, err error) {
	j := r.job
	for _, out := range j.Setup.Integrations {
		if out.NewFor != j.Integration.ID || !j.Integration.FindsLookAlikes() {
			continue
		}
		scope, err := j.Store.Scope(ctx, j.Setup.Espo.ID(), out.ID, out.Entity)
		if err != nil {
			return nil, err
		}
		sent, err := j.Store.SentRecords(ctx, scope.ID)
		if err != nil {
			return nil, err
		}
		ids = append(ids, sent...)
	}
	if len(ids) == 0 {
		return nil, nil
	}
	keyed, err := j.Store.KeyedRecords(ctx, j.Scope.ID)
	slices.Sort(keyed)
	return slices.DeleteFunc(ids, func(id string) bool { _, back := slices.BinarySearch(keyed, id); return back }), err
}

func (r *run) readEach(ctx context.Context, ids []string, pool *plan.Pool, join func([]crm.Record) error) error {
	for some := range slices.Chunk(ids, readAtOnce) {
		records, err := r.job.Reader.ByID(ctx, some, pool.Attributes())
		if err != nil {
			return err
		}
		if err := join(slices.Collect(maps.Values(records))); err != nil {
			return err
		}
	}
	return nil
}

func (r *run) hasNewRows() bool {
	for range r.index.Unknown() {
		return true
	}
	return false
}

// eachNewRow gives the rows that have no remembered record and name none by id, for as long as visit says true.
func (r *run) eachNewRow(visit func(plan.Row) bool) error {
	for row, err := range r.index.Rows() {
		if err != nil {
			return err
		}
		if !row.Known && row.Problem == nil && r.job.Planner.EspoID(row) == "" && !visit(row) {
			break
		}
	}
	return nil
}

// leftCodes gives the stored codes that the list no longer has, and whether each one's record is still open.
func (r *run) leftCodes() map[string]bool {
	whole, left := r.showsAbsence(), map[string]bool{}
	for identity, flags := range r.index.Known(false) {
		if whole || flags.Has(plan.Absent) {
			left[identity] = !flags.Has(plan.Closed | plan.Ignored)
		}
	}
	for _, identity := range r.index.Unremembered() {
		if whole {
			left[identity] = true
		}
	}
	return left
}

func (r *run) showsAbsence() bool {
	return r.meantAsWhole() && r.flaw() == nil && !r.job.Scope.State.SplitList
}

// isFree says whether a record with a key could take a new row's.
func (r *run) isFree(key string, left map[string]bool) bool {
	identity, ours := strings.CutPrefix(key, r.job.Planner.Prefix)
	_, hasLeft := left[identity]
	return key == "" || ours && hasLeft
}

// namedRecords gives the ids of the free records that open rejects name, or that hold a row's unique value.
func (r *run) namedRecords(rejects []store.Reject, left map[string]bool) []string {
	ids := map[string]bool{}
	note := func(records []report.Record) {
		for _, record := range records {
			if r.isFree(record.Key, left) {
				ids[record.ID] = true
			}
		}
	}
	for _, reject := range rejects {
		if reject.MayExist() && r.index.Applied(reject.Identity) {
			note(reject.Others)
		}
	}
	for _, holders := range r.job.Planner.Survey.Holders {
		note(holders)
	}
	return slices.Sorted(maps.Keys(ids))
}

// needsSearch says whether some new row has neither a person's answer nor a reject that would come again.
func (r *run) needsSearch(pool *plan.Pool, rejects map[string]store.Reject) (needed bool, err error) {
	planner := r.job.Planner
	anew := r.manner.searchesAnew || r.job.Options.Check
	err = r.eachNewRow(func(row plan.Row) bool {
		reject, rejected := rejects[row.Identity]
		switch {
		case r.index.Flags(row.Identity).Has(plan.CreateAnyway):
		case anew || !rejected:
			needed = true
		case planner.CannotCreate(row):
		default:
			before := pool.TraitsOf(row.Identity, reject.CellsFor(planner.Mapping.Columns))
			needed = !before.Equal(pool.TraitsOf(row.Identity, row.AsSent())) || !pool.StillAsks(pool.TraitsOf(row.Identity, row.Cells), reject.Others)
		}
		return !needed
	})
	return needed, err
}

// search hands over every free record when names count, and otherwise those that were sent or that equal a
// row on a match_by field.
func (r *run) search(ctx context.Context, pool *plan.Pool, left map[string]bool, sent []string, join func([]crm.Record) error) error {
	j := r.job
	if !pool.ComparesNames() {
		if err := r.readEach(ctx, sent, pool, join); err != nil {
			return err
		}
		return j.Reader.KeylessEqualTo(ctx, j.Planner.Mapping, r.index.Rows(), r.tally.ToPlan, pool.Attributes(), join)
	}
	err := j.Reader.Keyless(ctx, pool.Attributes(), func(page []crm.Record) error {
		j.Progress(report.Say("link.step.reading"), pool.Len(), 0)
		return join(page)
	})
	if err != nil {
		return err
	}
	var open []string
	for identity, isOpen := range left {
		if isOpen {
			open = append(open, identity)
		}
	}
	for identities := range slices.Chunk(open, readAtOnce) {
		records, err := j.Reader.ByKey(ctx, identities, pool.Attributes())
		if err != nil {
			return err
		}
		if err := join(slices.Concat(slices.Collect(maps.Values(records))...)); err != nil {
			return err
		}
	}
	return nil
}

// inDoubt gives the codes that have left the list and whose record may be a new row's. Such a record is not closed
// until a person has decided. A unique value that is taken spares none, since it may be only a wrong cell.
func (r *run) inDoubt() map[string]bool {
	planner, identities := r.job.Planner, map[string]bool{}
	note := func(record report.Record) {
		if identity, ours := strings.CutPrefix(record.Key, planner.Prefix); ours {
			identities[identity] = true
		}
	}
	for _, records := range planner.Survey.Respelt {
		for _, record := range records {
			note(record)
		}
	}
	for identity, alikes := range planner.Survey.Alikes {
		for _, alike := range alikes {
			if !alike.HoldsUnique && !r.index.Flags(identity).Has(plan.CreateAnyway) {
				note(alike.Record)
			}
		}
	}
	return identities
}
