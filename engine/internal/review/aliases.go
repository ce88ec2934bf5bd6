package review

import (
	"cmp"
	"context"
	"path"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// AddAlias makes a code stand for the record of another, and gives what it journaled. other is that code, or the
// record's id or address. Nothing is written to Espo.
func AddAlias(ctx context.Context, l *work.Locked, key, other string) (told report.Message, err error) {
	j := l.Job
	if key == "" || key != strings.TrimSpace(key) {
		return told, report.Say("link.bad_key").With("key", key)
	}
	if err := j.Connect(ctx); err != nil {
		return told, err
	}
	survivor, err := findSurvivor(ctx, j, key, strings.TrimSpace(other))
	if err != nil {
		return told, err
	}
	target := strings.TrimPrefix(survivor.Key, j.Reader.Prefix)
	err = l.Manual(ctx, report.AliasRun, func() error {
		// A create whose answer never came has been recovered by now, so this sees its record.
		own, err := j.Reader.ByKey(ctx, []string{key}, plan.Attributes(j.Reader.Entity))
		if err != nil {
			return err
		}
		if records := own[key]; len(records) > 0 {
			return report.Say("alias.has_record").With("key", key).Naming(plan.Pointers(records, j.Planner.KeyField()))
		}
		scopes, err := scopesOfKeys(ctx, j)
		if err != nil {
			return err
		}
		waiting, err := rejectedFor(ctx, j, key)
		if err != nil {
			return err
		}
		err = l.Update(ctx, func(tx *store.Tx) {
			for _, rows := range waiting {
				rows.release(tx)
			}
			tx.AddAlias(j.Scope.ID, key, target, j.Now())
			for _, scope := range scopes {
				tx.Retire(scope, key)
			}
		})
		if err == nil {
			told = withTotals(j, report.Say("alias.added").With("key", key).With("code", target).Naming([]report.Record{survivor}))
			for _, rows := range waiting {
				told = told.And(report.Say("alias.released").Count(len(rows.identities)).With("other", rows.in.Title()))
			}
			j.Note(told)
		}
		return err
	})
	return told, err
}

// findSurvivor gives the one record that other names, which has one of the integration's keys.
func findSurvivor(ctx context.Context, j *work.Job, key, other string) (report.Record, error) {
	attributes, code := plan.Attributes(j.Reader.Entity), strings.TrimPrefix(other, j.Reader.Prefix)
	further := cmp.Or(j.Reader.Aliases()[code], code)
	byKey, err := j.Reader.ByKey(ctx, slices.Compact([]string{code, further}), attributes)
	if err != nil {
		return report.Record{}, err
	}
	records := byKey[code]
	if len(records) == 0 {
		records = byKey[further]
	}
	if id := path.Base(other); len(records) == 0 {
		byID, err := j.Reader.ByID(ctx, []string{id}, attributes)
		if err != nil || byID[id] == nil {
			return report.Record{}, cmp.Or(err, error(report.Say("alias.no_record").With("code", other)))
		}
		records = []crm.Record{byID[id]}
	}
	found := plan.Pointers(records, j.Planner.KeyField())
	switch {
	case len(found) > 1:
		return report.Record{}, report.Say("row.key_on_several").Naming(found)
	case found[0].Key == "":
		return report.Record{}, report.Say("alias.keyless").With("key", key).Naming(found)
	case !strings.HasPrefix(found[0].Key, j.Reader.Prefix):
		return report.Record{}, report.Say("keys.record_of_other").With("other", found[0].Key).With("field", j.Planner.KeyField())
	case found[0].Key == j.Reader.Prefix+key:
		return report.Record{}, report.Say("alias.itself").With("key", key)
	}
	return found[0], nil
}

// scopesOfKeys gives the job's scope, and those of the integrations that borrow its keys.
func scopesOfKeys(ctx context.Context, j *work.Job) ([]store.ScopeID, error) {
	scopes := []store.ScopeID{j.Scope.ID}
	for _, in := range j.Setup.Integrations {
		if in.KeyOf == j.Integration.ID {
			scope, err := j.Store.Scope(ctx, j.Setup.Espo.ID(), in.ID, in.Entity)
			if err != nil {
				return nil, err
			}
			scopes = append(scopes, scope.ID)
		}
	}
	return scopes, nil
}

// withTotals also names the integrations whose totals an alias changes, which takes a whole list.
func withTotals(j *work.Job, told report.Message) report.Message {
	for _, in := range j.Setup.Integrations {
		totals := slices.ContainsFunc(in.Mapping, func(row rule.MappingRow) bool { return row.Total != "" })
		if totals && !in.Draft && in.KeyPrefix() == j.Integration.KeyPrefix() {
			told = told.And(report.Say("alias.totals").With("other", in.Title()).Offer(report.RunCheck, in.ID))
		}
	}
	return told
}

// RemoveAlias makes an alias a code like any other, and gives what it journaled.
func RemoveAlias(ctx context.Context, l *work.Locked, key string) (told report.Message, err error) {
	j := l.Job
	aliases, err := j.Store.Aliases(ctx, j.Scope.ID)
	if err != nil {
		return told, err
	}
	i := slices.IndexFunc(aliases, func(alias report.Alias) bool { return alias.Key == key })
	if i < 0 {
		return told, report.Say("alias.none").With("key", key)
	}
	err = l.Manual(ctx, report.AliasRun, func() error {
		err := l.Update(ctx, func(tx *store.Tx) { tx.DropAlias(j.Scope.ID, key) })
		if err == nil {
			told = withTotals(j, report.Say("alias.removed").With("key", key).With("code", aliases[i].Of))
			j.Note(told)
		}
		return err
	})
	return told, err
}
