package app

import (
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
)

func TestAFailedWriteLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "page.html")
	a := openPractising(t, t.TempDir())
	broken := errors.New("broken")
	for _, attempt := range []struct {
		text string
		err  error
	}{{"old", nil}, {"half", broken}} {
		err := a.WriteFile(path, func(w io.Writer) error {
			_, _ = io.WriteString(w, attempt.text)
			return attempt.err
		})
		if !errors.Is(err, attempt.err) {
			t.Fatalf("got %v, want %v", err, attempt.err)
		}
	}
	content, _ := os.ReadFile(path)
	if files, _ := os.ReadDir(filepath.Dir(path)); string(content) != "old" || len(files) != 1 {
		t.Errorf("left %q and %d files", content, len(files))
	}
}

func TestNoneOfNessosOwnFilesIsReplaced(t *testing.T) {
	home := t.TempDir()
	succeed(t, openPractising(t, home).Close())
	a, err := Open(t.Context(), Options{Home: home})
	succeed(t, err)
	defer a.Close()
	succeed(t, os.Mkdir(filepath.Join(home, "trial"), 0o700))
	succeed(t, os.WriteFile(filepath.Join(home, "trial", "state.json"), nil, 0o600))
	write := func(path string) error { return a.WriteFile(path, func(io.Writer) error { return nil }) }

	for _, name := range []string{"nesso.db", "practice.lock", "practice/nesso.db", "practice/crm.json", "trial/state.json"} {
		if err := write(filepath.Join(home, name)); !errors.Is(err, ErrOwnFile) {
			t.Errorf("saving over %s gave %v", name, err)
		}
	}
	link := filepath.Join(t.TempDir(), "link")
	_ = os.Symlink(filepath.Join(home, "nesso.db"), link) // not every account on Windows can make one
	if _, err := os.Lstat(link); err == nil {
		if err := write(link); !errors.Is(err, ErrOwnFile) {
			t.Errorf("saving through a link gave %v", err)
		}
	}
	succeed(t, write(filepath.Join(home, "new.html")))
}
