package preview_test

import (
	"net"
	"runtime"
	"testing"

	"github.com/google/go-cmp/cmp"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/practice"
	"nesso/engine/rule"
	"nesso/ui/internal/preview"
	"nesso/ui/internal/uitest"
)

const question = "Do this every night?"

func runByHand(b *uitest.Bench, rows ...string) {
	b.Arrive(rows...)
	show(b, preview.Request{Run: true})
}

func savedState(t *testing.T, b *uitest.Bench) app.State {
	state, err := b.App.State(t.Context())
	b.Must(err)
	return state
}

func TestOnlyTheFirstGoodRunAsksToBeRepeated(t *testing.T) {
	b := uitest.New(t)
	b.AddAccounts(func(in *rule.Integration) { in.Close = nil })
	runByHand(b, "C1;;Udine;;")
	b.DoesNotSee(question, "Every night…")
	runByHand(b, "C1;Alba;Udine;;")
	b.Sees(question, "1 new", b.Folder)
	b.DoesNotSee("Start Nesso when I log in") // practice changes nothing on this computer
	b.Tap("Not now")
	if in := savedState(t, b).Integrations[0]; in.Cadence.Automatic() || in.Expect != nil {
		t.Errorf("a no has saved %q and %v", in.Cadence, in.Expect)
	}
	runByHand(b, "C1;Alba;Trieste;;")
	b.DoesNotSee(question)
	b.Tap("Every night…")
	b.Tap("Yes, every night")
	b.DoesNotSee("Every night…")
	if cadence := savedState(t, b).Integrations[0].Cadence; cadence != rule.OnArrival {
		t.Errorf("the cadence is %q", cadence)
	}
	runByHand(b, "C1;Alba;Gorizia;;")
	b.DoesNotSee(question, "Every night…")
}

func TestOneYesSetsTheCadenceTheExpectedTimeTheAlertsAndTheLogin(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the start at login would go in this computer's own registry")
	}
	ctx, b := t.Context(), uitest.NewUnconnected(t)
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	preparation, err := b.App.Engine.Prepare(ctx, engine.PrepareOptions{URL: uitest.ServeCRM(t).URL, Admin: practice.Admin, Password: practice.Password})
	b.Must(err)
	_, err = preparation.Apply(ctx, nil)
	b.Must(err)
	b.AddAccounts(func(in *rule.Integration) { in.Cadence = "1h" })
	b.Must(b.App.Engine.SetPaused(ctx, "accounts", true))
	b.Must(b.App.Engine.Set(ctx, "alert_desktop", "0"))
	runByHand(b, "C1;Alba;Udine;;")
	if faults := b.Faults(); len(faults) > 0 {
		t.Error(faults)
	}
	b.Choose("It runs", "Every day at…")
	b.Type("Expected by", "late")
	b.Tap("Yes, every night")
	b.Sees(question, "in hours and minutes")
	b.Type("Expected by", "06:30")
	b.Tap("Show alerts on this desktop")

	// A mail server that hangs up leaves all as it was.
	server, err := net.Listen("tcp", "127.0.0.1:0")
	b.Must(err)
	defer server.Close()
	go func() {
		for call, err := server.Accept(); err == nil; call, err = server.Accept() {
			_ = call.Close()
		}
	}()
	b.Tap("Send alerts by e-mail too")
	b.Tap("Yes, every night")
	b.Sees("give the recipients and the mail server")
	b.Type("anna@example.com", "anna@example.com")
	b.Type("smtp.example.com:587", server.Addr().String())
	b.Type("nesso@example.com", "nesso@example.com")
	b.Tap("Yes, every night")
	b.Tap("Close")
	settings, err := b.App.Engine.Settings(ctx)
	if err != nil || settings.MailServer != "" || !savedState(t, b).Of("accounts").Paused || app.StartsAtLogin() {
		t.Fatalf("after a failed test message the server is %q, or it runs by itself (%v)", settings.MailServer, err)
	}

	b.Tap("Send alerts by e-mail too")
	b.Tap("Yes, every night")
	b.DoesNotSee(question)
	settings, err = b.App.Engine.Settings(ctx)
	b.Must(err)
	state := savedState(t, b)
	in, now := state.Integrations[0], state.Of("accounts")
	got := []any{in.Cadence, in.Expect.By, len(in.Mapping), now.Paused, now.Late, settings.AlertDesktop, app.StartsAtLogin()}
	if diff := cmp.Diff([]any{rule.Cadence("0 2 * * *"), "06:30", 4, false, false, true, true}, got); diff != "" {
		t.Error(diff)
	}
}
