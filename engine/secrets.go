package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// newSecretsPlace is where the next secret goes.
func (e *Engine) newSecretsPlace(s *setup) report.SecretPlace {
	switch {
	case s.settings.Keyring:
		return report.Keyring
	case e.secrets.HasKey():
		return report.Sealed
	default:
		return report.ClearText
	}
}

// replaceSecret stores a secret in the place of an old one. The empty secret removes it.
func (e *Engine) replaceSecret(ctx context.Context, s *setup, old, plain string, save func(tx *store.Tx, stored string)) (err error) {
	var stored string
	if plain != "" {
		if stored, err = e.secrets.Put(e.newSecretsPlace(s), plain); err != nil {
			return err
		}
	}
	return e.updateSecrets(ctx, []string{old}, func(tx *store.Tx) { save(tx, stored) })
}

// updateSecrets makes a change and then removes every trace of the secrets that it dropped.
func (e *Engine) updateSecrets(ctx context.Context, dropped []string, change func(*store.Tx)) error {
	if err := e.db.Update(ctx, change); err != nil {
		return err
	}
	dropped = slices.DeleteFunc(dropped, func(stored string) bool { return stored == "" })
	if len(dropped) == 0 {
		return nil
	}
	for _, stored := range dropped {
		// The change is made. A keyring that cannot be reached is often why a secret is typed again.
		_ = e.secrets.Discard(stored)
	}
	return e.db.Scrub(ctx)
}

func (e *Engine) connectionSecret(c store.Connection) (string, error) {
	plain, err := e.secrets.Get(c.Secret)
	if err != nil {
		return "", report.Say("config.connection_secret").With("id", c.ID).Because(err)
	}
	return plain, nil
}

// SetSecret sets a connection's password, key, token or header lines. The empty secret removes it.
func (e *Engine) SetSecret(ctx context.Context, connection, plain string) error {
	s, err := e.setup(ctx)
	if err != nil {
		return err
	}
	c, err := s.connection(connection)
	if err != nil {
		return err
	}
	return e.replaceSecret(ctx, s, c.Secret, plain, func(tx *store.Tx, stored string) {
		c.Secret = stored
		tx.SaveConnection(c)
	})
}

// heldSecret is one stored secret and the way to replace it.
type heldSecret struct {
	stored string
	save   func(tx *store.Tx, stored string)
}

func (s *setup) heldSecrets() []heldSecret {
	held := []heldSecret{{s.link.Secret, func(tx *store.Tx, stored string) {
		link := s.link
		link.Secret = stored
		link.save(tx)
	}}}
	for _, c := range s.connections {
		held = append(held, heldSecret{c.Secret, func(tx *store.Tx, stored string) {
			c.Secret = stored
			tx.SaveConnection(c)
		}})
	}
	for _, setting := range settingRules {
		if setting.Secret {
			held = append(held, heldSecret{s.stored[setting.Name], func(tx *store.Tx, stored string) { tx.Set(setting.Name, stored) }})
		}
	}
	return slices.DeleteFunc(held, func(h heldSecret) bool { return h.stored == "" })
}

// MoveSecrets moves every secret to one place, all or none, and says how many moved. Later secrets go to
// the keyring if that is the place; otherwise they are sealed whenever NESSO_SECRET_KEY is set.
func (e *Engine) MoveSecrets(ctx context.Context, to report.SecretPlace) (int, error) {
	if !slices.Contains([]report.SecretPlace{report.ClearText, report.Sealed, report.Keyring}, to) {
		return 0, report.Say("secret.unknown_place").With("place", string(to))
	}
	s, err := e.setup(ctx)
	if err != nil {
		return 0, err
	}
	moving := slices.DeleteFunc(s.heldSecrets(), func(h heldSecret) bool { return secret.PlaceOf(h.stored) == to })
	var old, fresh []string
	for _, h := range moving {
		stored, err := e.copySecret(h.stored, to)
		if err != nil {
			for _, unused := range fresh {
				_ = e.secrets.Discard(unused) // the first error is the one to tell
			}
			return 0, err
		}
		old, fresh = append(old, h.stored), append(fresh, stored)
	}
	return len(moving), e.updateSecrets(ctx, old, func(tx *store.Tx) {
		for i, h := range moving {
			h.save(tx, fresh[i])
		}
		tx.Set(keyringSetting, switchValue(to == report.Keyring))
	})
}

func (e *Engine) copySecret(stored string, to report.SecretPlace) (string, error) {
	plain, err := e.secrets.Get(stored)
	if err != nil {
		return "", err
	}
	return e.secrets.Put(to, plain)
}

// AlertAddress gives the address that alerts are posted to, or "" when there is none. It is a secret.
func (e *Engine) AlertAddress(ctx context.Context) (string, error) {
	s, err := e.setup(ctx)
	if err != nil {
		return "", err
	}
	return e.secrets.Get(s.stored[alertURLSetting])
}
