package folder_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sourcetest"
	"nesso/engine/rule"
)

// locking is a folder in which another program has one file open.
type locking struct {
	folder.FS
	open *string
}

func (l locking) InUse(name string) bool { return name == *l.open }

func TestAFileInUseIsWaitedForAndThenLeft(t *testing.T) {
	for closedAfter, left := range map[time.Duration][]string{10 * time.Second: nil, time.Hour: {"a.csv"}} {
		dir, open, slept := t.TempDir(), "a.csv", time.Duration(0)
		put(t, dir, "a.csv", list, tonight)
		put(t, dir, "b.csv", list, tonight)
		from := folder.Over(rule.Connection{Path: dir, SettleSeconds: new(0)}, locking{folder.Local(dir), &open})
		got, err := from.Fetch(t.Context(), source.Request{Scratch: t.TempDir(), Sleep: func(_ context.Context, pause time.Duration) error {
			if slept += pause; slept >= closedAfter {
				open = ""
			}
			return nil
		}})
		must(t, err)
		equal(t, slept, min(closedAfter, time.Minute))
		equal(t, got.StillChanging, left)
		equal(t, len(got.Parts), 2-len(left))
	}
}

func TestAFileInUseIsPreviewedButNotMoved(t *testing.T) {
	dir, open := t.TempDir(), "a.csv"
	put(t, dir, "a.csv", list, tonight)
	part := sourcetest.OnlyPart(t, folder.Over(rule.Connection{Path: dir}, locking{folder.Local(dir), &open}))
	_, moveErr := part.(source.Finisher).Finish(t.Context())
	_, asideErr := part.(source.Removable).SetAside(t.Context())
	for _, err := range []error{moveErr, asideErr} {
		if !errors.Is(err, source.ErrInUse) {
			t.Errorf("error = %v", err)
		}
	}
	equal(t, contents(t, dir), map[string]string{"a.csv": list})
}
