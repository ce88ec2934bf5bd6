package engine

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"time"

	"nesso/engine/internal/config"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// Prune removes the journal, the history and the uploaded files that are older than keep_days. The last
// run that can be undone always stays.
func (e *Engine) Prune(ctx context.Context) error {
	settings, err := e.Settings(ctx)
	if err != nil {
		return err
	}
	before := e.data.Now().AddDate(0, 0, -settings.KeepDays)
	return errors.Join(e.data.DB.Update(ctx, func(tx *store.Tx) { tx.Prune(before) }), e.pruneUploads(before))
}

func (e *Engine) pruneUploads(before time.Time) error {
	inboxes, _ := os.ReadDir(filepath.Join(e.data.Path, datadir.Received)) // there may be none
	var dirs []string
	for _, inbox := range inboxes {
		path := filepath.Join(e.data.Path, datadir.Received, inbox.Name())
		dirs = append(dirs, filepath.Join(path, folder.Done), filepath.Join(path, folder.SetAside))
	}
	var failures []error
	for _, dir := range dirs {
		files, _ := os.ReadDir(dir)
		for _, file := range files {
			if info, err := file.Info(); err == nil && info.ModTime().Before(before) {
				failures = append(failures, os.Remove(filepath.Join(dir, file.Name())))
			}
		}
	}
	return errors.Join(failures...)
}

// Backup writes a consistent copy of the data file to a new file, even while runs go on. To restore it,
// name it nesso.db in an empty data folder. Secrets in clear text are left out, unless withSecrets.
func (e *Engine) Backup(ctx context.Context, path string, withSecrets bool) error {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if errors.Is(err, os.ErrExist) {
		return report.Say("data.backup_exists").With("path", path)
	}
	if err == nil {
		err = file.Close()
	}
	if err != nil {
		return report.Say("data.cannot_open").With("path", path).Because(err)
	}
	if withSecrets {
		err = e.data.DB.Backup(ctx, path)
	} else {
		err = config.BackupWithoutSecrets(ctx, e.data, path)
	}
	if err != nil {
		return errors.Join(err, os.Remove(path))
	}
	return nil
}
