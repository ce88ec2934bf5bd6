package home_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/home"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

func build(env *screen.Env) screen.Screen { return home.Screen(env, true) }

func TestWithNoIntegrationHomeAsksForAFile(t *testing.T) {
	b := uitest.New(t)
	b.Show(build)
	b.Sees("Switched off: seal, retry queue, portal filter, write-back.")
	b.Tap("Settings")
	b.WentTo("Settings")
	b.Tap("See the demo")
	b.WentTo("PlayDemo(false)")
	file := uitest.WriteLines(t, t.TempDir(), "mine.csv", uitest.Header)
	b.Tap("Choose your file…")
	b.GivePath(file)
	b.WentTo("NewIntegration(" + file + ")")
}

func TestHomeAsksForASecretAddressThatAnImportLeftOut(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	shop := rule.Connection{ID: "shop", Kind: rule.HTTP, URL: "https://shop.invalid/in?…"}
	b.Must(b.App.Engine.Save(t.Context(), rule.Config{Connections: []rule.Connection{shop}}, false))
	b.Show(build)
	b.Sees("The address of the connection shop is a secret")
	b.Tap(report.Say("ui.remedy.set_secret").Error())
	b.WentTo("EditConnection(shop)")
}

func TestACardTellsHowTheLastRunsWent(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Show(build)
	b.Sees("Customers | Not run yet", "Last success | never")

	b.Night("C1;Alba;Udine;;", "C2;;Udine;;")
	b.Screen.Refresh()
	b.Sees("Customers | To review", "Last success | today", "Nesso loaded customers.csv: | 1 new record, | 1 row to correct.")
	b.DoesNotSee("All is well")
	b.Tap("1 new record,")
	b.WentTo("Entry(1)")
	b.Tap("1 row to correct.")
	b.WentTo("ReviewList(accounts, rejects)")

	uitest.WriteLines(t, b.Folder, "bad.csv", "code;name", "C1;Alba")
	result, err := b.App.Engine.Run(t.Context(), "accounts", engine.RunOptions{})
	b.Must(err)
	b.Must(result.Close())
	b.Screen.Refresh()
	b.Sees("File rejected", "bad.csv was rejected", "Changes in the last 2 runs · 1 failed")
}

func TestACardPreviewsRunsChecksAndPullsBrakes(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Cadence, in.ReadHours = "15m", "until Friday" })
	b.Show(build)
	b.Tap("Preview")
	b.WentTo("Preview(accounts, )")
	b.Tap("Run now")
	b.WentTo("Run(accounts)")
	for _, item := range []string{"Check against Espo", "Pause automatic runs", "Turn read mode on"} {
		b.Tap("More")
		b.Tap(item)
	}
	b.WentTo("Check(accounts, )")
	b.Sees("Paused | Read mode", "none while paused", "until Friday")
	b.Tap("More")
	b.Tap("Resume automatic runs")
	b.DoesNotSee("Paused")
}

func TestACardIsLateOnceItsDeadlineHasPassed(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Expect = &rule.Expect{By: "07:00"} })
	b.Show(build)
	b.DoesNotSee("Late")
	b.Clock.Add(25 * time.Hour)
	b.Screen.Refresh()
	b.Sees("Late", "07:00")
}

func TestAFileGoesToTheOnlyIntegrationOrElseAsks(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Show(build)
	home.TakeFile(b.Env, "new.csv")
	b.WentTo("Preview(accounts, new.csv)")
	b.AddAccounts(func(in *rule.Integration) { in.ID, in.Name = "suppliers", "Suppliers" })
	home.TakeFile(b.Env, "new.csv")
	b.Sees("What is in new.csv?")
	b.Tap("Suppliers")
	b.WentTo("Preview(suppliers, new.csv)")
}

func TestARunThatWasStoppedIsNotCountedAsFailed(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.StoppedNight("C1;Alba;Udine;;")
	b.Show(func(env *screen.Env) screen.Screen { return home.Screen(env, false) })
	b.Sees("Customers | Interrupted", "the next one does the rest")
	b.DoesNotSee("Error", "failed")
}

func TestAWebhookIsSaidToRunWhenItIsCalled(t *testing.T) {
	b := uitest.New(t)
	b.Must(b.App.Engine.Save(t.Context(), rule.Config{
		Version:     rule.Version,
		Connections: []rule.Connection{{ID: "shop", Kind: rule.Webhook}},
		Integrations: []rule.Integration{{
			ID: "orders", Connection: "shop", Entity: "Account", Identity: rule.Names{"code"},
			Mapping: []rule.MappingRow{{Column: "name", Field: "name"}},
		}},
	}, false))
	b.Show(build)
	b.Sees("As soon as data arrives")
}

func TestACardShowsANewFileThatIsNotTaken(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	uitest.WriteLines(t, b.Folder, "manual.pdf", "x")
	b.Night("C1;Alba;Udine;;")
	b.Show(build)
	b.DoesNotSee("not taken")
	file := uitest.WriteLines(t, b.Folder, "customers.dat", uitest.Header)
	b.Screen.Refresh()
	b.Sees("customers.dat is in the folder but is not taken")
	b.Tap("Preview this file")
	b.WentTo("Preview(accounts, " + file + ")")
	b.Tap("Change the pattern")
	b.WentTo("EditConnection(erp)")
}

func TestACardAsksAboutAnOlderFileThatWasNeverRun(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;;")
	file := b.Arrive("C1;Alba;Grado;;")
	b.Must(os.Chtimes(file, time.Time{}, b.Clock.Now().Add(-time.Hour)))
	result, err := b.App.Engine.Run(t.Context(), "accounts", engine.RunOptions{})
	b.Must(err)
	b.Must(result.Close())
	b.Show(build)
	b.DoesNotSee("All is well", "File rejected")
	b.Sees("Older file", "customers.csv is superseded and was not run")
	b.Tap("Preview this file")
	b.WentTo("Preview(accounts, " + file + ")")
}

func TestHomeOffersToPrepareAgainAnEspoThatLacksAGuard(t *testing.T) {
	b, espo := uitest.NewUnconnected(t), uitest.ServeCRM(t)
	preparation, err := b.App.Engine.Prepare(t.Context(), engine.PrepareOptions{URL: espo.URL, Admin: practice.Admin, Password: practice.Password, Language: report.English})
	b.Must(err)
	_, err = preparation.Apply(t.Context(), nil)
	b.Must(err)
	b.AddAccounts()
	b.Show(build)
	b.DoesNotSee("simultaneous saves")

	turnOff := httptest.NewRequest(http.MethodPost, "/api/v1/EntityManager/action/updateEntity", strings.NewReader(`{"name":"Contact","optimisticConcurrencyControl":false}`))
	turnOff.SetBasicAuth(practice.Admin, practice.Password)
	turnOff.Header.Set("Content-Type", "application/json")
	espo.Config.Handler.ServeHTTP(httptest.NewRecorder(), turnOff)
	b.Night("C1;Alba;Udine;;")
	b.Screen.Refresh()
	b.Sees("Espo does not guard Contact against simultaneous saves")
	b.Tap(report.Say("form.record.prepare").In(report.English))
	b.WentTo("PrepareEspo(Contact)")
}

func TestTheRestOfALostFileIsGivenUpAfterAYesAndThenNotAskedAgain(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	options := b.Env.RunOptions(func(p report.Progress) {
		if p.Step.Code == "step.writing" && len(keptCopies(t, b)) > 0 {
			cancel()
		}
	})
	options.File = uitest.WriteLines(t, t.TempDir(), "mine.csv", uitest.Header, "C1;Alba;Udine;;")
	result, err := b.App.Engine.Run(ctx, "accounts", options)
	b.Must(err)
	b.Must(result.Close())
	for _, path := range keptCopies(t, b) {
		b.Must(os.Remove(path))
	}
	result, err = b.App.Engine.Run(t.Context(), "accounts", engine.RunOptions{})
	b.Must(err)
	b.Must(result.Close())

	b.Show(build)
	b.Sees("File left half done", "could not finish loading mine.csv")
	b.DoesNotSee("File rejected")
	b.Tap("Do without the rest")
	b.Sees("What was written stays")
	b.Tap("Do without the rest")
	b.Sees("Last input not written", "mine.csv")
	b.DoesNotSee("Do without the rest", "File rejected")
}

func keptCopies(t *testing.T, b *uitest.Bench) []string {
	paths, err := filepath.Glob(filepath.Join(b.App.Engine.Dir(), "unfinished", "*", "*", "mine.csv"))
	if err != nil {
		t.Error(err)
	}
	return paths
}

func TestTheBrightButtonIsTheOneToPress(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	bright := func(want string) {
		t.Helper()
		b.Show(build)
		var got []string
		for _, button := range uitest.Find[*widget.Button](b.Person) {
			if button.Importance == widget.HighImportance {
				got = append(got, button.Text)
			}
		}
		if strings.Join(got, ", ") != want {
			t.Fatalf("bright: %q, want %q, in %s", got, want, b.Reads())
		}
	}
	bright("Open folder")
	b.Arrive("C1;;Udine;;")
	bright("Preview")
	b.Night("C1;;Udine;;")
	bright("Review them")
	b.Sees("Every row rejected")
	b.Night("C1;Alba;Udine;;")
	bright("")
	b.Sees("All is well")
	b.StoppedNight("C1;Alba;Grado;;")
	bright("Run now")
	b.Night("C1;Alba;Grado;;")
	b.Must(b.App.Engine.SetPaused(t.Context(), "accounts", true))
	bright("Resume automatic runs")
	_, err := b.App.Engine.Undo(t.Context(), "accounts", engine.RunOptions{})
	b.Must(err)
	bright("")
	b.Sees("has since been undone")
}

func TestADoubtfulVATNumberLeadsToItsCustomer(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts()
	b.Night("C1;Alba;Udine;01234560302;")
	b.Show(build)
	b.Tap("1 doubtful VAT number or fiscal code.")
	b.Sees("Rows with a warning", "01234560302")
	uitest.Find[*kit.Tile](b.Person)[0].OnTapped()
	b.WentTo("Customer(accounts, C1)")
}
