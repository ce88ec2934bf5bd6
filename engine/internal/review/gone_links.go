package review

import (
	"context"
	"slices"

	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// offerAliasesForLinks offers an alias where a row links by a code that once had a record. Only the memory of the
// integration that owns the code can tell that from a code that never had one.
func offerAliasesForLinks(ctx context.Context, j *work.Job, rejects []store.Reject) error {
	for _, owner := range j.Setup.Integrations {
		var codes []string
		var unknown []*report.Message
		for i := range rejects {
			if why := &rejects[i].Message; why.Is(plan.ErrUnknownCode) && why.Args["other"] == owner.ID {
				codes, unknown = append(codes, why.Args["value"]), append(unknown, why)
			}
		}
		if len(codes) == 0 {
			continue
		}
		scope, err := j.Store.Scope(ctx, j.Setup.Espo.ID(), owner.ID, owner.Entity)
		if err != nil {
			return err
		}
		memories, err := j.Store.Memories(ctx, scope.ID, codes)
		if err != nil {
			return err
		}
		for i, why := range unknown {
			if memories[codes[i]].RecordID != "" {
				*why = why.Offer(report.AskAlias, owner.ID, codes[i])
			}
		}
	}
	return nil
}

// waitingRows are one integration's rows that were rejected for a code.
type waitingRows struct {
	in         rule.Integration
	scope      store.ScopeID
	identities []string
}

// rejectedFor finds the rows, of any integration, that link by one of the job's codes and did not find its record.
func rejectedFor(ctx context.Context, j *work.Job, code string) (all []waitingRows, err error) {
	isFor := func(why report.Message) bool {
		return why.Is(plan.ErrUnknownCode) && why.Args["other"] == j.Integration.ID && why.Args["value"] == code
	}
	for _, in := range j.Setup.Integrations {
		if !slices.ContainsFunc(in.Mapping, func(row rule.MappingRow) bool { return row.KeyOf == j.Integration.ID }) {
			continue
		}
		scope, err := j.Store.Scope(ctx, j.Setup.Espo.ID(), in.ID, in.Entity)
		if err != nil {
			return nil, err
		}
		rejects, err := j.Store.Rejects(ctx, scope.ID)
		if err != nil {
			return nil, err
		}
		rows := waitingRows{in: in.Integration, scope: scope.ID}
		for _, reject := range rejects {
			if reject.Identity != "" && reject.Message.More == nil && isFor(reject.Message) {
				rows.identities = append(rows.identities, reject.Identity)
			}
		}
		if len(rows.identities) > 0 {
			all = append(all, rows)
		}
	}
	return all, nil
}

// release has the next run write the rows, even if their source does not send them again.
func (w waitingRows) release(tx *store.Tx) {
	for _, identity := range w.identities {
		tx.KeepRejectedRow(w.scope, identity)
		tx.AnswerReject(w.scope, identity)
	}
}
