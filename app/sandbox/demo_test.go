package sandbox_test

import (
	"errors"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/app"
	"nesso/app/sandbox"
	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/report"
)

const (
	demoCustomers = "meridia-clienti"
	// The steps that the tests stop at.
	demoLoad, demoPreview, demoRun = 1, 3, 4
)

func openDemo(t *testing.T, a *app.App) *sandbox.Demo {
	t.Helper()
	d, err := a.Demo(t.Context(), report.English)
	if err != nil {
		t.Fatal(err)
	}
	return d
}

// playDemoStep gives the next step's sentences, and its summary if it has one.
func playDemoStep(t *testing.T, d *sandbox.Demo) (said string, summary report.Summary) {
	t.Helper()
	number := d.Next()
	outcome, err := d.Do(t.Context(), number, nil)
	if err != nil {
		t.Fatalf("step %d: %v", number, err)
	}
	if outcome.Result != nil {
		summary = outcome.Result.Summary
		defer outcome.Result.Close()
	}
	step := d.Steps()[number]
	for _, m := range append(outcome.Sentences, step.Title, step.About, step.LookAt) {
		if both := m.In(report.English) + m.In(report.Italian); strings.Contains(both, "<no value>") {
			t.Errorf("a placeholder is not filled: %s", both)
		}
	}
	for _, sentence := range outcome.Sentences {
		said += sentence.In(report.English) + "\n"
	}
	for _, c := range outcome.Comparisons {
		said += c.Name + ": " + c.Before.In(report.English) + " | " + c.File.Args["value"] + " | " + c.After.In(report.English) + " | " + c.Why.Code + "\n"
	}
	return said, summary
}

func demoAccount(t *testing.T, a *app.App, name string, fields ...string) map[string]string {
	t.Helper()
	found, _, err := a.Practice().Records(t.Context(), "Account", fields, name, 0, 2)
	if err != nil || len(found) != 1 {
		t.Fatalf("%s: found %v (%v)", name, found, err)
	}
	return found[0].Values
}

func demoSays(t *testing.T, said string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(said, phrase) {
			t.Errorf("%q is not in:\n%s", phrase, said)
		}
	}
}

func TestDemoPlaysTheFourNights(t *testing.T) {
	t.Parallel()
	ctx, a := t.Context(), openPractising(t, t.TempDir())
	d := openDemo(t, a)
	playDemoStep(t, d)

	said, load := playDemoStep(t, d)
	if load.Counts != (report.Counts{Create: 300}) || strings.Contains(said, "rejected") {
		t.Errorf("night one gave %+v:\n%s", load.Counts, said)
	}
	demoSays(t, said, "meridia-clienti:C007", "Active", "Meridia Nord Est", "updated from the ERP")
	contacts, total, err := a.Practice().Records(ctx, "Contact", []string{"account", "teams"}, "", 0, 1000)
	unattached := func(r sandbox.Record) bool { return r.Values["account"] == "" || r.Values["teams"] == "" }
	if err != nil || total < 300 || slices.ContainsFunc(contacts, unattached) {
		t.Errorf("of %d contacts, some lack their company or team (%v)", total, err)
	}

	said, _ = playDemoStep(t, d)
	demoSays(t, said, "last edited by")

	night := report.Counts{Create: 1, Update: 2, Unchanged: 297, Reject: 1, Conflict: 1, ClosePending: 1}
	for range []string{"preview", "run"} {
		var summary report.Summary
		if said, summary = playDemoStep(t, d); summary.Counts != night {
			t.Errorf("night two gave %+v, want %+v", summary.Counts, night)
		}
	}
	demoSays(t, said, "contratto | Paga in ritardo | Richiamare", "Udine |  | (empty) | demo.why_city", "| Via dei Cantieri 4 | Via dei Cantieri 4 | demo.why_street",
		"(not in the CRM) | Nord Est Srl | Nord Est Srl", "Vetrerie Lagunari | demo.why_twin", "Active |  | Active | demo.why_not_closed")
	want := map[string]string{"billingAddressCity": "", "description": "Richiamare lunedì per il rinnovo del contratto"}
	if diff := cmp.Diff(want, demoAccount(t, a, "Alba Imballaggi", "billingAddressCity", "description")); diff != "" {
		t.Error(diff)
	}
	if note := demoAccount(t, a, "Molino Trerive", "description")["description"]; note == "" {
		t.Error("an empty cell erased a person's note")
	}
	demoAccount(t, a, "Lagunari")

	said, _ = playDemoStep(t, d)
	demoSays(t, said, "Paga in ritardo")
	said, _ = playDemoStep(t, d)
	demoSays(t, said, "1 customer closed", "Active |  | Closed")
	said, _ = playDemoStep(t, d)
	demoSays(t, said, "2 fields put back", "1 field kept", "(empty) |  | Udine", "Closed |  | Active", "ingresso B | demo.why_typed")
	said, swapped := playDemoStep(t, d)
	demoSays(t, said, "RAGIONE SOCIALE and CITTÀ have changed places", "Records written: 0.")
	if len(swapped.Suspicions) != 1 {
		t.Errorf("night three gave %+v", swapped.Suspicions)
	}
	said, truncated := playDemoStep(t, d)
	demoSays(t, said, "sospetti", "cut short", "Records written: 0. Closed: 0. Up for closing: 0.")
	if truncated.Status != report.FileRejected {
		t.Errorf("night four ended as %s", truncated.Status)
	}

	overview, err := a.Engine.Overview(ctx)
	if on := overview.Switches; err != nil || on.Seal || on.RetryQueue || on.PortalFilter || on.WriteBack {
		t.Errorf("the switches are %+v (%v)", on, err)
	}
	if _, err := d.Do(ctx, 0, nil); !errors.Is(err, report.Say("demo.over")) || !strings.Contains(err.Error(), "start over") {
		t.Errorf("a step after the end gave %v", err)
	}
}

func TestDemoSurvivesAPersonWhoGetsThereFirst(t *testing.T) {
	t.Parallel()
	ctx, a := t.Context(), openPractising(t, t.TempDir())
	d, options := openDemo(t, a), engine.RunOptions{}
	runNow := func() {
		result, err := a.Engine.Run(ctx, demoCustomers, options)
		succeed(t, err)
		succeed(t, result.Close())
	}
	for d.Next() <= demoPreview {
		playDemoStep(t, d)
		runNow()
	}
	said, _ := playDemoStep(t, d)
	demoSays(t, said, "no longer waiting", "1 new, 2 changed")

	conflicts, err := a.Engine.Conflicts(ctx, demoCustomers)
	succeed(t, err)
	_, err = a.Engine.KeepSource(ctx, []int64{conflicts[0].ID}, options)
	succeed(t, err)
	said, _ = playDemoStep(t, d)
	demoSays(t, said, "nothing to decide", "Paga in ritardo | Paga in ritardo | Paga in ritardo")

	_, err = a.Engine.Closes(ctx, demoCustomers)
	succeed(t, err)
	_, err = a.Engine.ConfirmCloses(ctx, demoCustomers, options)
	succeed(t, err)
	said, _ = playDemoStep(t, d)
	demoSays(t, said, "nothing to confirm", "Closed |  | Closed | \n")

	_, err = a.Engine.Undo(ctx, demoCustomers, options)
	succeed(t, err)
	runNow()
	said, _ = playDemoStep(t, d)
	demoSays(t, said, "already been undone")
	said, _ = playDemoStep(t, d)
	demoSays(t, said, "Records written: 0.")
}

func TestDemoKeepsItsPlaceAndWaitsUnderABrake(t *testing.T) {
	t.Parallel()
	ctx, home := t.Context(), t.TempDir()
	a := openPractising(t, home)
	if _, err := openDemo(t, a).Do(ctx, demoRun, nil); !errors.Is(err, report.Say("demo.out_of_turn")) {
		t.Errorf("a later step gave %v", err)
	}
	playDemoStep(t, openDemo(t, a))
	succeed(t, a.Engine.StopWrites(ctx, true))
	if _, err := openDemo(t, a).Do(ctx, demoLoad, nil); !errors.Is(err, report.Say("demo.braked")) {
		t.Errorf("night one under the brake gave %v", err)
	}
	succeed(t, a.Close())

	a = openPractising(t, home)
	d := openDemo(t, a)
	if d.Next() != demoLoad {
		t.Fatalf("after a restart the next step is %d", d.Next())
	}
	succeed(t, a.Engine.StopWrites(ctx, false))
	if _, load := playDemoStep(t, d); load.Counts.Create != 300 {
		t.Errorf("once released, night one gave %+v", load.Counts)
	}
}

func connectServedPractice(t *testing.T, a *app.App) {
	t.Helper()
	crm, err := practice.New(practice.Options{})
	succeed(t, err)
	server := httptest.NewServer(crm)
	t.Cleanup(server.Close)
	prepareAsAdministrator(t, a, server.URL)
}

func prepareAsAdministrator(t *testing.T, a *app.App, url string) {
	t.Helper()
	preparation, err := a.Engine.Prepare(t.Context(), engine.PrepareOptions{URL: url, Admin: practice.Admin, Password: practice.Password})
	succeed(t, err)
	_, err = preparation.Apply(t.Context(), nil)
	succeed(t, err)
}

func TestDemoStartsOverOnAnEmptyEspo(t *testing.T) {
	t.Parallel()
	a := openRealData(t, t.TempDir())
	connectServedPractice(t, a)
	first := openDemo(t, a)
	playDemoStep(t, first)
	leftOver := filepath.Join(a.Engine.Dir(), "demo", "clienti", "CLIENTI_0003.csv")
	succeed(t, os.WriteFile(leftOver, []byte("CODICE;RAG"), 0o600))

	connectServedPractice(t, a)
	if _, err := first.Do(t.Context(), demoLoad, nil); !errors.Is(err, report.Say("demo.espo_changed")) {
		t.Errorf("a demo opened on the other Espo gave %v", err)
	}
	second := openDemo(t, a)
	if second.Next() != 0 {
		t.Fatalf("the next step is %d", second.Next())
	}
	playDemoStep(t, second)
	if _, err := os.Stat(leftOver); err == nil {
		t.Error("the earlier showing's file still waits")
	}
}

func TestDemoRefusesAnyOtherEspo(t *testing.T) {
	ctx, a := t.Context(), openRealData(t, t.TempDir())
	if _, err := a.Demo(ctx, report.English); !errors.Is(err, report.Say("demo.no_espo")) {
		t.Errorf("with no Espo: %v", err)
	}
	connectOwnEspo(t, a)
	t.Setenv("NESSO_TRIAL_ADMIN_PASSWORD", practice.Password)
	if _, err := a.Demo(ctx, report.English); !errors.Is(err, report.Say("demo.real_espo")) {
		t.Errorf("with a company's own Espo: %v", err)
	}
}
