package work

import (
	"context"
	"maps"
	"slices"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// meetOtherSources tells the planner who else knows the entity's records, and the reader of every alias.
func (j *Job) meetOtherSources(ctx context.Context) (err error) {
	for _, other := range j.Integration.OtherSources(j.Setup.Config().Integrations) {
		attribute := j.Schema.EntityOf(other.Integration).KeyField()
		// Unseen, the other's keys would pass for none, and the two would write over each other.
		if field := j.Reader.Entity.Fields[attribute]; field != nil && field.NoRead {
			return report.Say("convert.field_forbidden").With("entity", other.Entity).With("field", attribute)
		}
		j.Planner.OtherSources = append(j.Planner.OtherSources, plan.OtherSource{OtherSource: other, Attribute: attribute})
	}
	j.Reader.AllAliases, err = j.Store.AliasesOn(ctx, j.Setup.Espo.ID())
	return err
}

// AskOtherSources adds to the memories of some keys what the other sources remember of their records. A source
// that has never said that a code is gone, as one of changes cannot, counts as listing it.
func (j *Job) AskOtherSources(ctx context.Context, memories map[string]plan.Memory, records map[string][]crm.Record) error {
	if status := j.Integration.Close; status == nil || slices.Contains(j.Integration.Wins, status.Field) {
		return nil
	}
	for _, other := range j.Planner.OtherSources {
		ours := map[string]string{}
		for identity, found := range records {
			if len(found) != 1 {
				continue
			}
			if code, known := other.CodeOn(found[0]); known {
				ours[code] = identity
			}
		}
		scope, err := j.Store.Scope(ctx, j.Setup.Espo.ID(), other.ID, other.Entity)
		if err != nil {
			return err
		}
		theirs, err := j.Store.Memories(ctx, scope.ID, slices.Collect(maps.Keys(ours)))
		if err != nil {
			return err
		}
		for code, identity := range ours {
			memory, flags := memories[identity], theirs[code].Flags
			dropped := flags.Has(plan.Ignored) || flags.Has(plan.Absent) && !flags.Has(plan.Declined|plan.KeptByAlias)
			memory.Elsewhere.Listed = memory.Elsewhere.Listed || !dropped
			memory.Elsewhere.Closed = memory.Elsewhere.Closed || flags.Has(plan.Closed)
			memories[identity] = memory
		}
	}
	return nil
}
