package config

import (
	"context"
	"errors"
	"path/filepath"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// BackupWithoutSecrets takes the clear-text secrets out of a private copy and then copies that, so that they
// never touch the backup's disk, nor linger in its free pages.
func BackupWithoutSecrets(ctx context.Context, data *datadir.Dir, path string) (err error) {
	scratch, err := data.NewScratch()
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, scratch.Remove()) }()
	private := filepath.Join(scratch.Path, datadir.DataFile)
	if err := data.DB.Backup(ctx, private); err != nil {
		return err
	}
	db, err := store.Open(ctx, private)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, db.Close()) }()
	s, err := Load(ctx, &datadir.Dir{Path: scratch.Path, DB: db})
	if err != nil {
		return err
	}
	if err := db.Update(ctx, func(tx *store.Tx) {
		for _, h := range s.storedSecrets() {
			if secret.PlaceOf(h.stored) == report.ClearText {
				h.save(tx, secret.LeftOut)
			}
		}
	}); err != nil {
		return err
	}
	return db.Backup(ctx, path)
}

// SecretsToType names the secrets that a backup or an export left out, each with the way to type it again.
func (s *Setup) SecretsToType() (missing []report.Message) {
	for _, h := range s.storedSecrets() {
		if h.stored == secret.LeftOut && h.leftOut.Code != "" {
			missing = append(missing, h.leftOut)
		}
	}
	for _, c := range s.Connections {
		if LacksURL(c) && !c.Draft {
			missing = append(missing, NoURL(c))
		}
	}
	return missing
}
