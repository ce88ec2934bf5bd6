package alert

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"nesso/engine/report"
)

type transport func(*http.Request) (*http.Response, error)

func (f transport) RoundTrip(r *http.Request) (*http.Response, error) { return f(r) }

func TestEachChatToolGetsTheBodyThatItTakes(t *testing.T) {
	const (
		text = `{"text":"Late"}`
		card = `{"attachments":[{"content":{"body":[{"text":"Late","type":"TextBlock","wrap":true}],"type":"AdaptiveCard","version":"1.2"},` +
			`"contentType":"application/vnd.microsoft.card.adaptive"}],"type":"message"}`
	)
	for address, want := range map[string]string{
		"https://hooks.slack.com/services/x":                      text,
		"https://chat.googleapis.com/v1/spaces/x/messages?key=y":  text,
		"https://mattermost.example.com/hooks/x":                  text,
		"https://discord.com/api/webhooks/1/x":                    `{"content":"Late"}`,
		"https://discord.com/api/webhooks/1/x/slack":              text,
		"https://prod-1.westeurope.logic.azure.com:443/workflows": card,
		"https://x.environment.api.powerplatform.com/workflows":   card,
	} {
		var got []byte
		err := postTo(t.Context(), transport(func(r *http.Request) (*http.Response, error) {
			got, _ = io.ReadAll(r.Body)
			return httptest.NewRecorder().Result(), nil
		}), address, "Late")
		if err != nil || string(got) != want {
			t.Errorf("%s got %s (%v), want %s", address, got, err, want)
		}
	}
}

func TestARedirectIsNotFollowedAndTheErrorQuotesNothing(t *testing.T) {
	calls := 0
	err := postTo(t.Context(), transport(func(r *http.Request) (*http.Response, error) {
		calls++
		recorder := httptest.NewRecorder()
		http.Redirect(recorder, r, "https://elsewhere.invalid/s3cr3t", http.StatusTemporaryRedirect)
		return recorder.Result(), nil
	}), "https://chat.invalid/s3cr3t", "Late")
	if calls != 1 || !errors.Is(err, report.Say("alert.refused")) || strings.Contains(err.Error(), "s3cr3t") {
		t.Errorf("after %d calls the error is %v", calls, err)
	}
}
