package setup

import (
	"context"
	"testing"

	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
)

type fakeTrial struct {
	problem  *report.Message
	advice   report.Message
	refusal  error
	made, up bool
}

func (f *fakeTrial) Status(context.Context) (sandbox.TrialStatus, error) {
	service := sandbox.TrialService{Name: "EspoCRM", State: report.Say("trial.state_stopped")}
	if f.up {
		service.State, service.Up = report.Say("trial.state_up"), true
	}
	status := sandbox.TrialStatus{Problem: f.problem, Advice: f.advice, Services: []sandbox.TrialService{service}, Ready: f.up}
	if f.made {
		status.URL, status.Admin, status.Password = "http://127.0.0.1:8080", "admin", "made-up"
	}
	return status, nil
}

func (f *fakeTrial) Up(context.Context, report.Language, func(report.Progress)) error {
	f.made, f.up = true, f.refusal == nil
	return f.refusal
}

func (f *fakeTrial) Down(context.Context) error          { f.up = false; return nil }
func (f *fakeTrial) Reset(context.Context) error         { f.made, f.up = false, false; return nil }
func (f *fakeTrial) Log(context.Context) (string, error) { return "ready for connections", nil }

func showTrial(t *testing.T, driver *fakeTrial) *uitest.Bench {
	b := uitest.NewUnconnected(t)
	b.Show(func(env *screen.Env) screen.Screen { return trialScreen(env, driver) })
	return b
}

func TestWithoutDockerPracticeIsOffered(t *testing.T) {
	b := showTrial(t, &fakeTrial{problem: new(report.Say("trial.no_docker"))})
	b.Sees("Docker is not installed")
	b.DoesNotSee("nesso demo", "Start the trial")
	b.Tap(b.Env.T("ui.welcome.practice"))
	b.WentTo("UsePractice(true)")
}

func TestTheTrialIsNotOfferedInPlaceOfARealEspo(t *testing.T) {
	b := showTrial(t, &fakeTrial{advice: report.Say("trial.other_espo").With("url", "https://crm.example.com")})
	b.Sees("https://crm.example.com", b.Env.T("ui.welcome.practice"))
	equal(t, b.CanTap("Start the trial"), false)
}

func TestTheTrialStartsStopsAndResetsAfterAsking(t *testing.T) {
	driver := &fakeTrial{refusal: report.Say("trial.disk_full")}
	b := showTrial(t, driver)
	b.Tap("Start the trial")
	b.Sees("run out of disk space")
	driver.refusal = nil
	b.Tap("Start the trial")
	b.Sees("EspoCRM | up", "made-up", "Open Espo")
	b.DoesNotSee("disk space")
	b.Tap("Load the demo")
	b.WentTo("PlayDemo(false)")
	b.Tap("Show the log")
	b.Sees("ready for connections")
	b.Tap("Close")

	b.Tap("Stop")
	b.Sees("EspoCRM | stopped")
	b.Tap("Reset…")
	equal(t, driver.made, true)
	b.Tap("Delete its data")
	b.DoesNotSee("made-up")
}
