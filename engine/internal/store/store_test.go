package store

import (
	"bytes"
	"database/sql"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

const pageSize = 4096

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// dataFile gives a closed file of at least some bytes, nearly all of them keys.
func dataFile(t *testing.T, size int) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "nesso.db")
	db, err := Open(t.Context(), path)
	must(t, err)
	must(t, db.Update(t.Context(), func(tx *Tx) {
		for i := range size / 500 {
			tx.Remember(1, fmt.Sprintf("%0500d", i), plan.Memory{})
		}
	}))
	must(t, db.Close())
	return path
}

func rewrite(t *testing.T, path string, change func([]byte) []byte) {
	t.Helper()
	content, err := os.ReadFile(path)
	must(t, err)
	must(t, os.WriteFile(path, change(content), 0o600))
	// A coarse clock could give the file the time that it had.
	must(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)))
}

func scribble(content []byte) []byte {
	copy(content[len(content)/pageSize*3/4*pageSize:], bytes.Repeat([]byte("?"), 4*pageSize))
	return content
}

func execute(t *testing.T, path, statement string) {
	t.Helper()
	other, err := sql.Open("sqlite", dsn(path, ""))
	must(t, err)
	_, err = other.ExecContext(t.Context(), statement)
	must(t, errors.Join(err, other.Close()))
}

func refusedUntouched(t *testing.T, path string, want report.Message) {
	t.Helper()
	before, err := os.ReadFile(path)
	must(t, err)
	for range 2 {
		if _, err := Open(t.Context(), path); !errors.Is(err, want) || !strings.Contains(err.Error(), path) {
			t.Fatalf("error = %v, want %s", err, want.Code)
		}
	}
	if after, err := os.ReadFile(path); err != nil || !bytes.Equal(before, after) {
		t.Errorf("the file was changed (%v)", err)
	}
}

func TestADamagedFileIsRefusedAndLeftUntouched(t *testing.T) {
	for name, damage := range map[string]func([]byte) []byte{
		"header":              func(b []byte) []byte { return append(make([]byte, 100), b[100:]...) },
		"pages in the middle": scribble,
		"cut short":           func(b []byte) []byte { return b[:len(b)/2] },
		"some other file":     func([]byte) []byte { return []byte("code;name\nC1;Alfa\n") },
	} {
		for _, size := range []int{400_000, alwaysChecked} {
			t.Run(fmt.Sprint(name, " ", size), func(t *testing.T) {
				path := dataFile(t, size)
				rewrite(t, path, damage)
				refusedUntouched(t, path, report.Say("data.damaged"))
			})
		}
	}
}

func TestAnotherProgramsDatabaseIsRefusedAndLeftUntouched(t *testing.T) {
	path := filepath.Join(t.TempDir(), "nesso.db")
	execute(t, path, `CREATE TABLE invoices (total)`)
	refusedUntouched(t, path, report.Say("data.not_nesso"))
}

func TestANewerNessosFileIsRefusedAndLeftUntouched(t *testing.T) {
	path := dataFile(t, 0)
	execute(t, path, `INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1)`)
	refusedUntouched(t, path, report.Say("data.newer"))
}

func TestALargeFileAsNessoLeftItIsNotReadUntilItsDamageIsMet(t *testing.T) {
	path := dataFile(t, alwaysChecked)
	left, err := os.Stat(path)
	must(t, err)
	rewrite(t, path, scribble)
	must(t, os.Chtimes(path, time.Time{}, left.ModTime()))

	db, err := Open(t.Context(), path)
	must(t, err)
	read := db.EachKey(t.Context(), 1, func(string, plan.Hash, plan.Flags, bool) {})
	written := db.Update(t.Context(), func(tx *Tx) { tx.Set("language", "it") })
	if damaged := report.Say("data.damaged"); !errors.Is(read, damaged) || !errors.Is(written, damaged) {
		t.Errorf("reading gave %v, and writing %v", read, written)
	}
	must(t, db.Close())
	refusedUntouched(t, path, report.Say("data.damaged"))
}

func TestAFullDiskIsNamedAndLosesNothing(t *testing.T) {
	db, err := Open(t.Context(), dataFile(t, 5000))
	must(t, err)
	defer func() { must(t, db.Close()) }()
	err = db.Update(t.Context(), func(tx *Tx) {
		tx.exec(`PRAGMA max_page_count = 1`)
		tx.exec(`DELETE FROM keys`)
		tx.Remember(1, strings.Repeat("x", 1<<20), plan.Memory{})
	})
	keys := 0
	must(t, db.EachKey(t.Context(), 1, func(string, plan.Hash, plan.Flags, bool) { keys++ }))
	if !errors.Is(err, report.Say("data.disk_full")) || keys != 10 {
		t.Errorf("error = %v, with %d keys left of 10", err, keys)
	}
}
