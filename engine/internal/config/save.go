package config

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"path/filepath"
	"slices"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrRekey means that a change of entity, identity or key field needs a person's confirmation.
var ErrRekey = report.Say("config.rekey")

// CheckSave says what Save would say. Any other error comes before ErrRekey.
func (s *Setup) CheckSave(ctx context.Context, change rule.Config, rekey bool) error {
	merged := s.Config()
	merged.Connections = replaceByID(merged.Connections, change.Connections, func(c rule.Connection) string { return c.ID })
	merged.Integrations = replaceByID(merged.Integrations, change.Integrations, func(in rule.Integration) string { return in.ID })
	if change.Plan != nil {
		merged.Plan = change.Plan
	}
	if err := merged.Validate(); err != nil || rekey {
		return err
	}
	for _, in := range change.Integrations {
		old, err := s.Integration(in.ID)
		if err != nil {
			err = json.Unmarshal([]byte(s.stored[store.Removed+in.ID]), &old.Integration)
		}
		why := ErrRekey.With("id", in.ID).With("moves", "")
		if old.Entity == in.Entity && old.KeyOf == in.KeyOf && slices.EqualFunc(old.Identity, in.Identity, source.SameColumn) {
			if old.KeyFieldAmong(nil) == in.KeyFieldAmong(nil) {
				continue
			}
			why = why.With("moves", "yes")
		}
		if err != nil {
			continue
		}
		if keyed, err := s.data.DB.HasKeys(ctx, in.ID); err != nil || keyed {
			return cmp.Or(err, error(why))
		}
	}
	return nil
}

func replaceByID[T any](old, changed []T, id func(T) string) []T {
	kept := slices.DeleteFunc(old, func(item T) bool {
		return slices.ContainsFunc(changed, func(other T) bool { return id(other) == id(item) })
	})
	return append(kept, changed...)
}

// Save stores a change whole or not at all. A connection keeps its secret only while it points to the same place.
func Save(ctx context.Context, data *datadir.Dir, change rule.Config, rekey bool) error {
	s, err := Load(ctx, data)
	if err != nil {
		return err
	}
	if err := s.CheckSave(ctx, change, rekey); err != nil {
		return err
	}
	var connections []store.Connection
	var dropped []string
	for _, c := range change.Connections {
		if err := makeAbsolute(&c); err != nil {
			return err
		}
		old, _ := s.Connection(c.ID) // a new one has nothing to keep
		saved, err := s.withSecrets(c, old)
		if err != nil {
			return err
		}
		connections, dropped = append(connections, saved), append(dropped, droppedBy(old, saved)...)
	}
	return updateSecrets(ctx, data, dropped, func(tx *store.Tx) {
		for _, c := range connections {
			tx.SaveConnection(c)
		}
		for _, in := range change.Integrations {
			tx.SaveIntegration(in, data.Now())
		}
		if change.Plan != nil {
			tx.SetPlan(change.Plan)
		}
	})
}

// makeAbsolute mends a relative path, since the service starts in another folder.
func makeAbsolute(c *rule.Connection) (err error) {
	if path := c.LocalPath(); path != nil && *path != "" {
		*path, err = filepath.Abs(*path)
	}
	return err
}

// SamePlace says whether one secret may serve both connections.
func SamePlace(a, b rule.Connection) bool {
	return a.Kind == b.Kind && a.Address == b.Address && a.URL == b.URL && a.User == b.User
}

func RemoveIntegration(ctx context.Context, data *datadir.Dir, id string) error {
	s, _, err := LoadFor(ctx, data, id)
	if err != nil {
		return err
	}
	for _, other := range s.Integrations {
		if slices.Contains(other.Waits(), id) {
			return report.Say("config.in_use").With("id", id).With("other", other.Title())
		}
	}
	unlock, err := data.Lock(id)
	if err != nil {
		return err
	}
	defer unlock()
	if err := data.DB.Update(ctx, func(tx *store.Tx) { tx.DeleteIntegration(id) }); err != nil {
		return err
	}
	return os.RemoveAll(filepath.Join(data.Path, datadir.KeptRows, id))
}

func RemoveConnection(ctx context.Context, data *datadir.Dir, id string) error {
	s, err := Load(ctx, data)
	if err != nil {
		return err
	}
	c, err := s.Connection(id)
	if err != nil {
		return err
	}
	for _, in := range s.Integrations {
		if in.Connection == id {
			return report.Say("config.in_use").With("id", id).With("other", in.Title())
		}
	}
	return updateSecrets(ctx, data, []string{c.Secret, c.SecretURL}, func(tx *store.Tx) { tx.DeleteConnection(id) })
}
