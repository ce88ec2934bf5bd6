package config

import (
	"context"
	"slices"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// NewSecretsPlace is where the next secret goes.
func (s *Setup) NewSecretsPlace() report.SecretPlace {
	switch {
	case s.Settings.Keyring:
		return report.Keyring
	case s.data.Secrets.HasKey():
		return report.Sealed
	default:
		return report.ClearText
	}
}

// replaceSecret stores a secret in the place of an old one. The empty secret removes it.
func (s *Setup) replaceSecret(ctx context.Context, old, plain string, save func(tx *store.Tx, stored string)) (err error) {
	var stored string
	if plain != "" {
		if stored, err = s.data.Secrets.Put(s.NewSecretsPlace(), plain); err != nil {
			return err
		}
	}
	return updateSecrets(ctx, s.data, []string{old}, func(tx *store.Tx) { save(tx, stored) })
}

// updateSecrets makes a change and then removes every trace of the secrets that it dropped.
func updateSecrets(ctx context.Context, data *datadir.Dir, dropped []string, change func(*store.Tx)) error {
	if err := data.DB.Update(ctx, change); err != nil {
		return err
	}
	dropped = slices.DeleteFunc(dropped, func(stored string) bool { return stored == "" })
	if len(dropped) == 0 {
		return nil
	}
	for _, stored := range dropped {
		// The change is made. A keyring that cannot be reached is often why a secret is typed again.
		_ = data.Secrets.Discard(stored)
	}
	return data.DB.Scrub(ctx)
}

// ConnectionSecret gives a connection's secret in clear text.
func (s *Setup) ConnectionSecret(c store.Connection) (string, error) {
	plain, err := s.data.Secrets.Get(c.Secret)
	if err != nil {
		return "", report.Say("config.connection_secret").With("id", c.ID).Because(err).Offer(report.SetSecret, c.ID)
	}
	return plain, nil
}

func SetSecret(ctx context.Context, data *datadir.Dir, connection, plain string) error {
	s, err := Load(ctx, data)
	if err != nil {
		return err
	}
	c, err := s.Connection(connection)
	if err != nil {
		return err
	}
	old := c
	rest, err := s.takeURL(&c, plain)
	// An address alone leaves the headers as they are.
	if err == nil && (rest != "" || plain == "") {
		c.Secret, err = data.Secrets.Put(s.NewSecretsPlace(), rest)
	}
	if err != nil {
		return err
	}
	return updateSecrets(ctx, data, droppedBy(old, c), func(tx *store.Tx) { tx.SaveConnection(c) })
}

// droppedBy lists what a change to a connection drops of its secrets, and of an address that may have been one.
func droppedBy(old, changed store.Connection) (dropped []string) {
	for _, pair := range [][2]string{{old.Secret, changed.Secret}, {old.SecretURL, changed.SecretURL}, {old.URL, changed.URL}} {
		if pair[0] != pair[1] {
			dropped = append(dropped, pair[0])
		}
	}
	return dropped
}

// storedSecret is one stored secret and the way to replace it.
type storedSecret struct {
	stored string
	save   func(tx *store.Tx, stored string)
	// leftOut asks for the secret after a restore.
	leftOut report.Message
}

func (s *Setup) storedSecrets() []storedSecret {
	all := []storedSecret{{s.Espo.Secret, func(tx *store.Tx, stored string) {
		link := s.Espo
		link.Secret = stored
		link.save(tx)
	}, report.Say("config.espo_left_out").Offer(report.ConnectEspo, s.Espo.URL)}}
	for _, c := range s.Connections {
		into := func(field *string) func(*store.Tx, string) {
			return func(tx *store.Tx, stored string) {
				*field = stored
				tx.SaveConnection(c)
			}
		}
		leftOut := report.Say("config.connection_left_out").With("id", c.ID).Offer(report.SetSecret, c.ID)
		all = append(all, storedSecret{c.Secret, into(&c.Secret), leftOut}, storedSecret{stored: c.SecretURL, save: into(&c.SecretURL)})
	}
	for _, setting := range settingRules {
		if setting.Secret {
			leftOut := report.Say("config.setting_left_out").With("setting", setting.Name).Offer(report.SetSetting, setting.Name)
			all = append(all, storedSecret{s.stored[setting.Name], func(tx *store.Tx, stored string) { tx.Set(setting.Name, stored) }, leftOut})
		}
	}
	return slices.DeleteFunc(all, func(h storedSecret) bool { return h.stored == "" })
}

// MoveSecrets copies every secret to its new place before it drops any.
func MoveSecrets(ctx context.Context, data *datadir.Dir, to report.SecretPlace) (int, error) {
	if !slices.Contains([]report.SecretPlace{report.ClearText, report.Sealed, report.Keyring}, to) {
		return 0, report.Say("secret.unknown_place").With("place", string(to))
	}
	s, err := Load(ctx, data)
	if err != nil {
		return 0, err
	}
	moving := slices.DeleteFunc(s.storedSecrets(), func(h storedSecret) bool { return secret.PlaceOf(h.stored) == to || h.stored == secret.LeftOut })
	var old, fresh []string
	for _, h := range moving {
		stored, err := copySecret(data.Secrets, h.stored, to)
		if err != nil {
			for _, unused := range fresh {
				_ = data.Secrets.Discard(unused) // the first error is the one to tell
			}
			return 0, err
		}
		old, fresh = append(old, h.stored), append(fresh, stored)
	}
	return len(moving), updateSecrets(ctx, data, old, func(tx *store.Tx) {
		for i, h := range moving {
			h.save(tx, fresh[i])
		}
		tx.Set(keyringSetting, SwitchValue(to == report.Keyring))
	})
}

func copySecret(secrets *secret.Keeper, stored string, to report.SecretPlace) (string, error) {
	plain, err := secrets.Get(stored)
	if err != nil {
		return "", err
	}
	return secrets.Put(to, plain)
}

// Secret gives a secret setting in clear text, or "" when it is not set.
func (s *Setup) Secret(setting string) (string, error) { return s.data.Secrets.Get(s.stored[setting]) }

// ClearSecrets counts the secrets that are kept in clear text.
func (s *Setup) ClearSecrets() int {
	return len(slices.DeleteFunc(s.storedSecrets(), func(h storedSecret) bool { return secret.PlaceOf(h.stored) != report.ClearText }))
}
