package engine

import (
	"cmp"
	"context"
	"encoding/json"
	"path/filepath"
	"slices"

	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Config gives the connections, the integrations and the activation plan. It holds no secret.
func (e *Engine) Config(ctx context.Context) (rule.Config, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return rule.Config{}, err
	}
	return s.config(), nil
}

// CheckSave says what Save would say, and saves nothing. Any other error comes before ErrRekey.
func (e *Engine) CheckSave(ctx context.Context, change rule.Config) error {
	s, err := e.setup(ctx)
	if err != nil {
		return err
	}
	return e.checkSave(ctx, s, change, false)
}

func (e *Engine) checkSave(ctx context.Context, s *setup, change rule.Config, rekey bool) error {
	merged := s.config()
	merged.Connections = replaceByID(merged.Connections, change.Connections, func(c rule.Connection) string { return c.ID })
	merged.Integrations = replaceByID(merged.Integrations, change.Integrations, func(in rule.Integration) string { return in.ID })
	if change.Plan != nil {
		merged.Plan = change.Plan
	}
	if err := merged.Validate(); err != nil || rekey {
		return err
	}
	for _, in := range change.Integrations {
		old, err := s.integration(in.ID)
		if err != nil {
			err = json.Unmarshal([]byte(s.stored[store.Removed+in.ID]), &old.Integration)
		}
		if err != nil || (old.Entity == in.Entity && old.KeyOf == in.KeyOf && slices.EqualFunc(old.Identity, in.Identity, source.SameColumn)) {
			continue
		}
		if keyed, err := e.db.HasKeys(ctx, in.ID); err != nil || keyed {
			return cmp.Or(err, error(ErrRekey.With("id", in.ID)))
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

// Save adds connections and integrations, all or none, replacing those whose id exists; a Plan that is not
// nil replaces the activation plan. It gives ErrRekey unless rekey confirms a change of entity or identity.
// A connection keeps its secret only while it points to the same place.
func (e *Engine) Save(ctx context.Context, change rule.Config, rekey bool) error {
	s, err := e.setup(ctx)
	if err != nil {
		return err
	}
	if err := e.checkSave(ctx, s, change, rekey); err != nil {
		return err
	}
	var connections []store.Connection
	var dropped []string
	for _, c := range change.Connections {
		if err := anchor(&c); err != nil {
			return err
		}
		saved := store.Connection{Connection: c}
		if old, err := s.connection(c.ID); err == nil && samePlace(old.Connection, c) {
			saved.Secret, saved.HostKey = old.Secret, cmp.Or(c.HostKey, old.HostKey)
		} else if err == nil {
			dropped = append(dropped, old.Secret)
		}
		connections = append(connections, saved)
	}
	return e.updateSecrets(ctx, dropped, func(tx *store.Tx) {
		for _, c := range connections {
			tx.SaveConnection(c)
		}
		for _, in := range change.Integrations {
			tx.SaveIntegration(in, e.now())
		}
		if change.Plan != nil {
			tx.SetPlan(change.Plan)
		}
	})
}

// anchor makes a relative path absolute, since the service starts in another folder.
func anchor(c *rule.Connection) (err error) {
	switch {
	case c.Kind == rule.Folder && c.Path != "":
		c.Path, err = filepath.Abs(c.Path)
	case c.Kind == rule.Database && c.Driver == "sqlite" && c.Address != "":
		c.Address, err = filepath.Abs(c.Address)
	}
	return err
}

func samePlace(a, b rule.Connection) bool {
	return a.Kind == b.Kind && a.Address == b.Address && a.URL == b.URL && a.User == b.User
}

// RemoveIntegration removes an integration that no other depends on. Its records keep their keys.
func (e *Engine) RemoveIntegration(ctx context.Context, id string) error {
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil {
		return err
	}
	for _, other := range j.integrations {
		if slices.Contains(other.Waits(), id) {
			return report.Say("config.in_use").With("id", id).With("other", other.Title())
		}
	}
	unlock, err := e.lock(id)
	if err != nil {
		return err
	}
	defer unlock()
	return e.db.Update(ctx, func(tx *store.Tx) { tx.DeleteIntegration(id) })
}

// RemoveConnection removes a connection that no integration uses, with its secret.
func (e *Engine) RemoveConnection(ctx context.Context, id string) error {
	s, err := e.setup(ctx)
	if err != nil {
		return err
	}
	c, err := s.connection(id)
	if err != nil {
		return err
	}
	for _, in := range s.integrations {
		if in.Connection == id {
			return report.Say("config.in_use").With("id", id).With("other", in.Title())
		}
	}
	return e.updateSecrets(ctx, []string{c.Secret}, func(tx *store.Tx) { tx.DeleteConnection(id) })
}
