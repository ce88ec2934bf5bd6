package sandbox_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"testing"

	"nesso/app"
	"nesso/app/internal/trial"
	"nesso/engine/practice"
	"nesso/engine/report"
)

func openRealData(t *testing.T, home string) *app.App {
	t.Helper()
	a, err := app.Open(t.Context(), app.Options{Home: home})
	succeed(t, err)
	t.Cleanup(func() { _ = a.Close() })
	return a
}

// unlabelled makes the practice CRM pass for a company's own Espo.
type unlabelled struct{ http.ResponseWriter }

func (w unlabelled) WriteHeader(status int) {
	w.Header().Del("X-Nesso-Practice")
	w.ResponseWriter.WriteHeader(status)
}

func (w unlabelled) Write(body []byte) (int, error) {
	w.Header().Del("X-Nesso-Practice")
	return w.ResponseWriter.Write(body)
}

func connectOwnEspo(t *testing.T, a *app.App) (url string) {
	t.Helper()
	crm, err := practice.New(practice.Options{})
	succeed(t, err)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { crm.ServeHTTP(unlabelled{w}, r) }))
	t.Cleanup(server.Close)
	prepareAsAdministrator(t, a, server.URL)
	return server.URL
}

func TestTrialNeverTakesThePlaceOfARealEspo(t *testing.T) {
	home := t.TempDir()
	a := openRealData(t, home)
	url := connectOwnEspo(t, a)
	for _, from := range []*app.App{a, openPractising(t, home)} {
		driven := from.Trial()
		driven.Driver().Run = func(_ context.Context, c trial.Command) (string, error) {
			t.Errorf("ran %v", c.Line)
			return "", exec.ErrNotFound
		}
		if err := driven.Up(t.Context(), report.English, nil); !errors.Is(err, report.Say("trial.other_espo")) || !strings.Contains(err.Error(), url) {
			t.Errorf("practising %v: %v", from.Practising(), err)
		}
	}
}

func TestTrialStatusSaysWhyDockerCannotBeUsed(t *testing.T) {
	driven := openRealData(t, t.TempDir()).Trial()
	driven.Driver().Run = func(context.Context, trial.Command) (string, error) { return "", exec.ErrNotFound }
	status, err := driven.Status(t.Context())
	if err != nil || status.Ready || status.Problem == nil || status.Problem.Code != "trial.no_docker" {
		t.Errorf("got %+v (%v)", status, err)
	}
}
