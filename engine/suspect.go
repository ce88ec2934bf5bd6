package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/config"
	"nesso/engine/internal/guard"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/outbound"
	"nesso/engine/internal/review"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrNoSuspect means that no suspect input waits.
var ErrNoSuspect = inbound.ErrNoSuspect

// SetAside takes the suspect input out of the way, and says what became of it. It gives ErrNoSuspect when there is none.
func (e *Engine) SetAside(ctx context.Context, id string, options RunOptions) ([]report.Message, error) {
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) ([]report.Message, error) {
		if l.Job.Integration.Direction == rule.Outbound {
			return outbound.SetAside(ctx, l)
		}
		return inbound.SetAside(ctx, l)
	})
}

// GiveUpLostFiles stops the wait for the interrupted files whose copy is gone, and has a sentence for each.
func (e *Engine) GiveUpLostFiles(ctx context.Context, id string, options RunOptions) ([]report.Message, error) {
	return locked(ctx, e, id, options, inbound.GiveUpLostFiles)
}

// PreviewRecode pairs the new codes of the list that waits with the records whose codes have left it.
func (e *Engine) PreviewRecode(ctx context.Context, id string, options RunOptions) (report.Recodes, error) {
	j, err := work.OpenRunnable(ctx, e.data, id, options)
	switch {
	case err != nil:
		return report.Recodes{}, err
	case j.Integration.Direction == rule.Outbound:
		return report.Recodes{}, ErrNoSuspect
	case j.Integration.KeyOf != "":
		return report.Recodes{}, report.Say("link.borrowed").With("other", j.Integration.KeyOf)
	}
	return inbound.PreviewRecode(ctx, j)
}

// Recode moves each record's key to its new code, writes nothing else, and says how many it moved. The list is
// left for the next run.
func (e *Engine) Recode(ctx context.Context, id string, pairs []report.Recode, options RunOptions) (int, error) {
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (int, error) {
		if len(pairs) == 0 {
			return 0, nil
		}
		if err := inbound.BeginRecode(ctx, l, pairs); err != nil {
			return 0, err
		}
		links := make([]report.Pair, len(pairs))
		for i, pair := range pairs {
			links[i] = report.Pair{Key: pair.New, RecordID: pair.RecordID}
		}
		moved, err := review.Link(ctx, l, links, nil)
		if err != nil {
			return moved, err
		}
		return moved, inbound.EndWait(ctx, l)
	})
}

// Learned names the mapped fields that Nesso has learned to be volatile. It asks Espo for their types only when there may be one.
func (e *Engine) Learned(ctx context.Context, id string) ([]string, error) {
	j, err := e.job(ctx, id)
	if err != nil {
		return nil, err
	}
	fields, err := j.Store.OftenRewritten(ctx, j.Scope.ID, guard.RewritesToLearn)
	if err != nil || len(fields) == 0 {
		return fields, err
	}
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	return slices.DeleteFunc(fields, func(name string) bool {
		entity := schema.Entities[j.Integration.Entity]
		mapped := slices.ContainsFunc(j.Integration.Mapping, func(row rule.MappingRow) bool { return row.Field == name })
		return !mapped || entity == nil || entity.Fields[name] == nil || !entity.Fields[name].IsQuantity()
	}), nil
}

// ForgetLearned has a field's next rewrites in bulk wait for a yes again.
func (e *Engine) ForgetLearned(ctx context.Context, id, field string) error {
	j, err := e.job(ctx, id)
	if err != nil {
		return err
	}
	seen, err := j.Store.OftenRewritten(ctx, j.Scope.ID, 1)
	if err != nil {
		return err
	}
	if !slices.Contains(seen, field) {
		return report.Say("suspect.not_learned").With("field", field)
	}
	return e.data.DB.Update(ctx, func(tx *store.Tx) { tx.ForgetRewrites(j.Scope.ID, field) })
}
