package engine_test

import (
	"bytes"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (w *world) dataFolderHolds(text string) (found bool) {
	w.must(filepath.WalkDir(w.Dir(), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			data, _ := os.ReadFile(path)
			found = found || bytes.Contains(data, []byte(text))
		}
		return err
	}))
	return found
}

func (w *world) overview() report.Overview {
	overview, err := w.Overview(w.ctx)
	w.must(err)
	return overview
}

func TestTheSealCoversNewSecretsAndThoseThatAreMoved(t *testing.T) {
	scenario(t, func(w *world) {
		apiKey := w.crm.Prepare().APIKey
		equal(w, w.overview().Switches, report.Switches{NewSecrets: report.ClearText, ClearSecrets: 1})
		equal(w, w.dataFolderHolds(apiKey), true)

		w.must(w.Close())
		w.open(w.Dir(), "a long passphrase")
		w.must(w.Ping(w.ctx))
		w.listenAs(rule.Webhook)
		equal(w, []report.SecretPlace{w.overview().Espo.Secret, w.overview().Secrets["erp"]}, []report.SecretPlace{report.ClearText, report.Sealed})
		moved, err := w.MoveSecrets(w.ctx, report.Sealed)
		w.must(err)
		equal(w, moved, 1)
		equal(w, w.dataFolderHolds(apiKey) || w.dataFolderHolds(token), false)

		for _, key := range []string{"", "another passphrase"} {
			w.open(w.Dir(), key)
			w.contains(w.Ping(w.ctx).Error(), "NESSO_SECRET_KEY")
		}
		_, err = w.Connect(w.ctx, w.crm.URL, apiKey, "")
		w.must(err)
		w.must(w.Ping(w.ctx))
	}, espotest.PracticeOnly())
}

func TestASecretDoesNotFollowItsConnectionToAnotherAddress(t *testing.T) {
	scenario(t, func(w *world) {
		save := func(name, url string) report.SecretPlace {
			w.must(w.Save(w.ctx, rule.Config{Connections: []rule.Connection{{ID: "shop", Name: name, Kind: rule.HTTP, URL: url}}}, false))
			return w.overview().Secrets["shop"]
		}
		save("Shop", "https://shop.example/a")
		w.must(w.SetSecret(w.ctx, "shop", token))
		equal(w, save("Renamed", "https://shop.example/a"), report.ClearText)
		equal(w, save("Renamed", "https://other.example/a"), "")
		equal(w, w.dataFolderHolds(token), false)
	}, espotest.PracticeOnly())
}

func TestABackupOpensWithEverythingAndOnlyForItsOwner(t *testing.T) {
	scenario(t, func(w *world) {
		queued(w)
		restored := w.t.TempDir()
		backup := filepath.Join(restored, "nesso.db")
		w.must(w.Backup(w.ctx, backup, true))
		w.fails(w.Backup(w.ctx, backup, true), report.Say("data.backup_exists"))
		files, _ := filepath.Glob(filepath.Join(w.Dir(), "nesso.db*"))
		for _, file := range append(files, backup) {
			if info, err := os.Stat(file); err != nil || (info.Mode().Perm() != 0o600 && runtime.GOOS != "windows") {
				w.t.Errorf("%s is not for its owner alone: %v", file, err)
			}
		}
		w.open(restored, "")
		equal(w, len(w.conflicts()), 1)
		w.traffic.Reset()
		w.night(report.Counts{Unchanged: 1}, "A;Alfa;;;theirs")
		equal(w, w.traffic.Writes(), 0)
	}, espotest.PracticeOnly())
}
