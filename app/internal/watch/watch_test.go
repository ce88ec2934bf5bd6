package watch

import (
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"time"
)

// running lets go of its folders before the test removes them.
func running(t *testing.T) *Watcher {
	w := New(slog.New(slog.DiscardHandler))
	var group sync.WaitGroup
	group.Go(func() { w.Run(t.Context()) })
	t.Cleanup(group.Wait)
	return w
}

func TestAFolderThatComesBackIsWatchedAgain(t *testing.T) {
	path, hints := filepath.Join(t.TempDir(), "share"), make(chan struct{}, 16)
	folders := []Folder{{Path: path, Hint: func() { hints <- struct{}{} }}}
	hinted := func(when string, err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		select {
		case <-hints:
		case <-time.After(10 * time.Second):
			t.Fatalf("no hint %s", when)
		}
	}
	w := running(t)
	for _, earlier := range []string{"first", "second"} {
		err := os.Mkdir(path, 0o700)
		w.Set(folders)
		hinted("when the watch begins", err)
		hinted("for a new entry", os.Mkdir(filepath.Join(path, "new"), 0o700))
		if err := os.Rename(path, path+earlier); err != nil {
			t.Fatal(err)
		}
	}
}

func TestEachSpellingOfAFolderGetsItsHints(t *testing.T) {
	path := filepath.Join(t.TempDir(), "out")
	other := filepath.Join(filepath.Dir(path), "OUT")
	if err := os.Mkdir(path, 0o700); err != nil {
		t.Fatal(err)
	}
	if _, err := os.Stat(other); err != nil { // letter case counts here, so a link stands in
		if err := os.Symlink(path, other); err != nil {
			t.Fatal(err)
		}
	}
	hints := make(chan string, 16)
	w := running(t)
	w.Set([]Folder{{path, func() { hints <- path }}, {other, func() { hints <- other }}})
	for _, entry := range []string{"first", "second"} {
		for hinted := map[string]bool{}; len(hinted) < 2; {
			select {
			case spelling := <-hints:
				hinted[spelling] = true
			case <-time.After(10 * time.Second):
				t.Fatalf("before the %s entry, only %v had a hint", entry, hinted)
			}
		}
		if err := os.Mkdir(filepath.Join(path, entry), 0o700); err != nil {
			t.Fatal(err)
		}
	}
}
