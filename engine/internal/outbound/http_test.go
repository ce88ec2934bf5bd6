package outbound_test

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"testing"
	"time"

	"nesso/engine/internal/outbound"
	"nesso/engine/report"
)

func TestTheSecretBecomesHeaders(t *testing.T) {
	f := practiceFixture(t, "A")
	for secret, want := range map[string][2]string{
		"":                 {"", ""},
		" t0k3n==\n":       {"Bearer t0k3n==", ""},
		"Bearer t0k3n":     {"Bearer t0k3n", ""},
		"x-api-key: a:b c": {"", "a:b c"},
		"Authorization: Basic eA==\r\n\r\nX-Api-Key:k": {"Basic eA==", "k"},
	} {
		f.transfer.Secret, f.transfer.Cursor, f.deliveries = secret, "", nil
		check(t, f.run())
		header := f.all()[0].header
		same(t, secret, [2]string{header.Get("Authorization"), header.Get("X-Api-Key")}, want)
	}
	for _, secret := range []string{"my hunter2", "A: b\nhunter2", "A: hunter2\rB: c", "Idempotency-Key: hunter2"} {
		f.transfer.Secret, f.transfer.Cursor, f.deliveries = secret, "", nil
		if err := f.run(); err == nil || strings.Contains(err.Error(), "hunter2") || len(f.all()) > 0 {
			t.Errorf("%q: got %v", secret, err)
		}
	}
}

func TestAFailureStopsThereAndShowsNoSecret(t *testing.T) {
	f := practiceFixture(t, "A", "B", "C")
	f.transfer.Secret, f.transfer.Connection.URL = "hunter2", f.transfer.Connection.URL+"/hunter2?token=hunter2"
	for status, cause := range map[int]string{
		0: "outbound.no_answer", 307: "outbound.redirect", 401: "outbound.denied", 404: "outbound.wrong_address",
		422: "outbound.refused", 503: "outbound.unavailable",
	} {
		f.transfer.Cursor, f.deliveries = "", nil
		f.answer = func(nth int, header http.Header) int {
			if nth != 2 {
				return http.StatusOK
			}
			header.Set("Location", "/hunter2/elsewhere")
			return status
		}
		said := report.Explain(f.run())
		same(t, "stopped at, why", []string{said.Args["name"], said.Cause.Code}, []string{"B", cause})
		same(t, "attempts", len(f.all()), 2)
		if text := said.In(report.Italian) + said.In(report.English); strings.Contains(text, "hunter2") || strings.Contains(text, "<no value>") {
			t.Error(text)
		}
		check(t, f.run())
		same(t, "after the next run", f.received(), []string{"A", "B", "C"})
	}
}

func TestOnlyAWholeWebPageIsTakenForALoginPage(t *testing.T) {
	for answer, want := range map[[2]string]bool{
		{"text/html", "<HTML lang=it><title>Accedi"}:                   true,
		{"", "<!-- portal -->\n<script>location='/login'</script>"}:    true,
		{"application/xhtml+xml", `<?xml version="1.0"?><html><body>`}: true,
		{"text/html", "<p>OK</p>"}:                                     false,
		{"text/html", `{"ok": true, "note": "<html> was kept"}`}:       false,
		{"application/xml", "<answer><head>1</head><body>ok</body>"}:   false,
	} {
		same(t, answer[1], outbound.IsPage(answer[0], []byte(answer[1])), want)
	}
}

func TestRetryAfterIsWaitedOutWithinBounds(t *testing.T) {
	f := practiceFixture(t, "A")
	for retryAfter, want := range map[string][]time.Duration{"7": {7 * time.Second, 7 * time.Second, 7 * time.Second}, "3600": nil} {
		var waits []time.Duration
		f.transfer.Sleep = func(_ context.Context, d time.Duration) error { waits = append(waits, d); return nil }
		f.answer = func(_ int, header http.Header) int {
			header.Set("Retry-After", retryAfter)
			return http.StatusTooManyRequests
		}
		same(t, "error", report.Explain(f.run()).Code, "outbound.stopped")
		same(t, "waits", waits, want)
	}
}

func TestTheGateHoldsEachSend(t *testing.T) {
	f := practiceFixture(t, "A", "B")
	braked := errors.New("braked")
	f.transfer.Gate = func() error {
		if len(f.all()) == 1 {
			return braked
		}
		return nil
	}
	same(t, "the gate's error", errors.Is(f.run(), braked), true)
	same(t, "sent", f.received(), []string{"A"})
}

func TestACancelDuringASendDoesNotDoubleIt(t *testing.T) {
	f := practiceFixture(t, "A", "B")
	ctx, cancel := context.WithCancel(t.Context())
	f.answer = func(int, http.Header) int { cancel(); return http.StatusOK }
	same(t, "cancelled", errors.Is(outbound.Run(ctx, f.transfer), context.Canceled), true)
	check(t, f.run())
	same(t, "sent", f.received(), []string{"A", "B"})
}

func TestANewVersionHasANewIdempotencyKey(t *testing.T) {
	f := practiceFixture(t, "A")
	check(t, f.run())
	f.crm.Edit("Account", f.seen[0].RecordID, values{"description": "not mapped"})
	f.crm.Wait(oldEnough)
	check(t, f.run())
	if first, second := f.all()[0].header.Get("Idempotency-Key"), f.all()[1].header.Get("Idempotency-Key"); first == second {
		t.Errorf("both versions have the key %q", first)
	}
}
