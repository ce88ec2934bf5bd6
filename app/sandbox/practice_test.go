package sandbox_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func openPractising(t *testing.T, home string) *app.App {
	t.Helper()
	a, err := app.Open(t.Context(), app.Options{Home: home, Practice: true})
	succeed(t, err)
	t.Cleanup(func() { _ = a.Close() })
	return a
}

func succeed(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestPracticeIsConnectedAtOnceAndKeptUntilReset(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	a := openPractising(t, home)
	succeed(t, a.Engine.Ping(ctx))
	succeed(t, a.Practice().Edit(ctx, "Account", "", map[string]string{"name": "Alfa"}))
	succeed(t, a.Close())

	a = openPractising(t, home)
	if _, total, err := a.Practice().Records(ctx, "Account", nil, "", 0, 10); total != 1 {
		t.Errorf("after a restart there are %d accounts (%v), want 1", total, err)
	}
	inUse := report.Say("app.practice_in_use")
	if _, err := app.Open(ctx, app.Options{Home: home, Practice: true}); !errors.Is(err, inUse) {
		t.Errorf("a second open gave %v", err)
	}
	if err := app.ResetPractice(home); !errors.Is(err, inUse) {
		t.Errorf("a reset while open gave %v", err)
	}
	succeed(t, a.Close())
	succeed(t, app.ResetPractice(home))
	if _, total, err := openPractising(t, home).Practice().Records(ctx, "Account", nil, "", 0, 10); total != 0 || err != nil {
		t.Errorf("after a reset there are %d accounts (%v), want 0", total, err)
	}
}

func TestPracticeNeverMixesWithRealWork(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	if _, err := openPractising(t, home).Engine.Connect(ctx, "https://crm.invalid", "key", ""); !errors.Is(err, report.Say("app.practice_only")) {
		t.Errorf("connecting another Espo gave %v", err)
	}
	work, err := app.Open(ctx, app.Options{Home: home})
	succeed(t, err)
	defer work.Close()
	if overview, err := work.Engine.Overview(ctx); err != nil || overview.Espo.URL != "" || work.Practising() {
		t.Errorf("the real data has %+v (%v)", overview.Espo, err)
	}
	if err := work.Practice().Edit(ctx, "Account", "", nil); !errors.Is(err, report.Say("app.not_practising")) {
		t.Errorf("an edit outside practice mode gave %v", err)
	}
}

func TestPracticeLeavesARealFileWhereItIs(t *testing.T) {
	ctx, a, folder := t.Context(), openPractising(t, t.TempDir()), t.TempDir()
	file := filepath.Join(folder, "customers.csv")
	succeed(t, os.WriteFile(file, []byte("code;name\nA;Alfa\n"), 0o600))
	succeed(t, a.Engine.Save(ctx, rule.Config{
		Connections: []rule.Connection{{ID: "erp", Kind: rule.Folder, Path: folder, SettleSeconds: new(0)}},
		Integrations: []rule.Integration{{
			ID: "accounts", Connection: "erp", Entity: "Account", Identity: rule.Names{"code"}, Mapping: []rule.MappingRow{{Column: "name", Field: "name"}},
		}},
	}, false))
	result, err := a.Engine.Run(ctx, "accounts", engine.RunOptions{})
	succeed(t, err)
	defer result.Close()
	if _, err := os.Stat(file); err != nil || result.Counts.Create != 1 {
		t.Errorf("after %+v the file gives %v", result.Counts, err)
	}
}

func TestPracticeRecordsReadAsTheyWereTyped(t *testing.T) {
	ctx, a := t.Context(), openPractising(t, t.TempDir())
	succeed(t, a.Practice().Edit(ctx, "Account", "", map[string]string{"name": "Rossi, Bianchi & C."}))
	succeed(t, a.Practice().Edit(ctx, "Team", "", map[string]string{"name": "Nord"}))
	typed := map[string]string{
		"lastName": "De Forlì", "account": "Rossi, Bianchi & C.", "teams": "Nord", "doNotCall": "true",
		"emailAddress": "a@example.com", "description": "",
	}
	succeed(t, a.Practice().Edit(ctx, "Contact", "", typed))
	fields := []string{"lastName", "account", "teams", "doNotCall", "emailAddress", "description"}
	records, _, err := a.Practice().Records(ctx, "Contact", fields, "forl", 0, 10)
	if err != nil || len(records) != 1 {
		t.Fatalf("found %v (%v), want one contact", records, err)
	}
	if diff := cmp.Diff(typed, records[0].Values); diff != "" {
		t.Error(diff)
	}
	for code, values := range map[string]map[string]string{
		"app.person_required":     {"lastName": ""},
		"app.person_bad_value":    {"emailAddress": "no address"},
		"app.person_no_such_name": {"account": "Nobody"},
	} {
		if err := a.Practice().Edit(ctx, "Contact", records[0].ID, values); err == nil || report.Explain(err).Code != code {
			t.Errorf("saving %v gave %v, want %s", values, err, code)
		}
	}
}

func TestPracticeRecordsPageBeyondEsposLimit(t *testing.T) {
	ctx, a := t.Context(), openPractising(t, t.TempDir())
	for i := range 230 {
		succeed(t, a.Practice().Edit(ctx, "Account", "", map[string]string{"name": fmt.Sprintf("A%03d", i)}))
	}
	records, total, err := a.Practice().Records(ctx, "Account", []string{"name"}, "", 10, 215)
	if err != nil || total != 230 || len(records) != 215 || records[214].Values["name"] != "A224" {
		t.Errorf("got %d of %d (%v)", len(records), total, err)
	}
}

func TestPracticeIsPreparedInTheLanguageOfTheRealData(t *testing.T) {
	for language, want := range map[report.Language]string{report.Italian: "Partita IVA", report.English: "VAT number"} {
		ctx, home := t.Context(), t.TempDir()
		work, err := app.Open(ctx, app.Options{Home: home})
		succeed(t, err)
		succeed(t, errors.Join(work.Engine.Set(ctx, "language", string(language)), work.Close()))
		fields, err := openPractising(t, home).Engine.Fields(ctx, "Account", language)
		if !slices.ContainsFunc(fields, func(f report.Field) bool { return f.Label == want }) {
			t.Errorf("no field is labelled %q: %v (%v)", want, fields, err)
		}
	}
}

func TestLanguageIsTheSettingOrElseTheSystems(t *testing.T) {
	ctx, a := t.Context(), openPractising(t, t.TempDir())
	if got := a.Language(ctx); got != app.SystemLanguage() {
		t.Errorf("unset, the language is %q", got)
	}
	for _, language := range []report.Language{report.Italian, report.English} {
		succeed(t, a.Engine.Set(ctx, "language", string(language)))
		if got := a.Language(ctx); got != language {
			t.Errorf("the language is %q, want %q", got, language)
		}
	}
}
