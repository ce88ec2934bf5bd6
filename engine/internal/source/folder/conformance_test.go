package folder_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sourcetest"
	"nesso/engine/rule"
)

var tonight = time.Date(2026, time.March, 3, 2, 0, 0, 0, time.Local)

func put(t *testing.T, dir, name, content string, modTime time.Time) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(content), 0o640); err != nil {
		t.Fatal(err)
	}
	if err := os.Chtimes(path, modTime, modTime); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFolderKeepsTheContract(t *testing.T) {
	sourcetest.Run(t, sourcetest.Kind{
		Serve: func(t *testing.T, table sourcetest.Table) source.Source {
			dir := t.TempDir()
			put(t, dir, "clienti.csv", string(table.CSV()), tonight)
			return folder.New(rule.Connection{Path: dir})
		},
		Unreachable: func(t *testing.T) source.Source {
			return folder.New(rule.Connection{Path: filepath.Join(t.TempDir(), "not-mounted")})
		},
		Finishes: true, WritesBack: true,
	})
}

func TestGivenFileKeepsTheContract(t *testing.T) {
	sourcetest.Run(t, sourcetest.Kind{
		Serve: func(t *testing.T, table sourcetest.Table) source.Source {
			return folder.File(rule.Connection{Pattern: "other*"}, put(t, t.TempDir(), "list.dat", string(table.CSV()), tonight))
		},
		Unreachable: func(t *testing.T) source.Source {
			return folder.File(rule.Connection{}, filepath.Join(t.TempDir(), "gone.csv"))
		},
	})
}
