package work

import (
	"context"
	"strings"

	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

// ErrKeysElsewhere means that records hold the integration's keys in a field that is no longer its key field.
var ErrKeysElsewhere = report.Say("keys.elsewhere")

// checkKeyField stops work that would not recognise its records, and so would make twins of them.
func (j *Job) checkKeyField(ctx context.Context) error {
	keys := j.Reader
	// To new_for, a record whose key is elsewhere would look new.
	if owner := j.Integration.NewFor; owner != "" {
		keys.Entity, keys.Prefix = j.Schema.Lent(keys.Entity.Name, owner), owner+":"
	}
	entity, field := keys.Entity, keys.Entity.KeyField()
	if err := entity.CheckKeyField(); err != nil || entity.Fields[field] == nil {
		return err
	}
	// Asked only of a field that is new to the integration, so that one slip in Espo does not stop the nights.
	if !entity.HasMainKeys() && j.Scope.State.KeyField != field {
		typed, err := j.Reader.Espo.Count(ctx, entity.Name, espo.Lacks(field, ":"), espo.NotEquals(field, ""))
		if err != nil {
			return err
		}
		if typed > 0 {
			return report.Say("keys.holds_values").Count(typed).With("name", field)
		}
	}
	for _, old := range entity.OtherKeyLike(j.Scope.State.KeyField) {
		left, err := j.Reader.Espo.Count(ctx, entity.Name, keys.KeysLeftIn(old)...)
		if err != nil {
			return err
		}
		if owner := strings.TrimSuffix(keys.Prefix, ":"); left > 0 {
			return ErrKeysElsewhere.Count(left).With("id", owner).With("old", old).With("name", field).Offer(report.MoveKeys, owner)
		}
	}
	j.Scope.State.KeyField = field
	return nil
}

// FormerKeyFields are the other fields in which the integration may have kept its keys.
func (j *Job) FormerKeyFields() []string { return j.Reader.Entity.OtherKeyLike(j.Scope.State.KeyField) }
