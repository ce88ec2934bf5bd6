package suspect_test

import (
	"path/filepath"
	"testing"
	"time"

	"nesso/engine/rule"
	"nesso/ui/internal/preview"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

func TestOnlyItsOwnButtonSendsTheFirstRecords(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Nuova;;;")
	b.Edit("Nuova", "cExternalKey", "")
	b.Clock.Add(time.Minute)
	other := rule.Integration{ID: "shop", Connection: "erp", Entity: "Account", Identity: rule.Names{"code"}, Mapping: []rule.MappingRow{{Column: "name", Field: "name"}}}
	out := rule.Integration{ID: "out", Direction: rule.Outbound, Connection: "erp", Entity: "Account", NewFor: "shop", Mapping: other.Mapping}
	b.Must(b.App.Engine.Save(t.Context(), rule.Config{Integrations: []rule.Integration{other, out}}, false))
	sent := func(want int) {
		t.Helper()
		if files, _ := filepath.Glob(filepath.Join(b.Folder, "out_*")); len(files) != want {
			t.Fatalf("files = %v, want %d", files, want)
		}
	}

	b.Show(func(env *screen.Env) screen.Screen { return preview.Screen(env, preview.Request{ID: "out"}) })
	b.Sees("Nuova would be sent", "Leave them out…")
	b.DoesNotSee("Incoming")
	b.Tap("Run now")
	sent(0)
	b.Tap("Send them…")
	b.Sees("cannot be taken back")
	b.Tap("Send")
	sent(1)
}
