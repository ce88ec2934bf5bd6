package watch

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"
	"time"
)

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
	w := New(slog.New(slog.DiscardHandler))
	go w.Run(t.Context())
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
