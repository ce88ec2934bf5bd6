package app

import (
	"context"
	"errors"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/app/internal/service"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func TestAWebhookIsServedOverARealPortOnceItIsFree(t *testing.T) {
	a, token := openPractising(t, t.TempDir()), NewToken()
	ctx, stop := context.WithTimeout(t.Context(), 20*time.Second)
	defer stop()
	shop := rule.Connection{ID: "shop", Kind: rule.Webhook}
	succeed(t, a.Engine.Save(ctx, rule.Config{Version: rule.Version, Connections: []rule.Connection{shop}, Integrations: []rule.Integration{{
		ID: "shop", Connection: "shop", Entity: "Account", Identity: rule.Names{"code"}, Mapping: []rule.MappingRow{{Column: "name", Field: "name"}},
	}}}, false))
	succeed(t, a.Engine.SetSecret(ctx, "shop", token))
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	succeed(t, err)
	defer taken.Close()
	succeed(t, a.Engine.Set(ctx, "listen", taken.Addr().String()))

	changed, ended := make(chan struct{}, 100), make(chan error, 1)
	go func() { ended <- a.Serve(ctx, ServeOptions{Changed: func() { changed <- struct{}{} }}) }()
	await := func(what string, done func() bool) {
		t.Helper()
		for !done() {
			select {
			case <-changed:
			case <-ctx.Done():
				t.Fatalf("never saw %s", what)
			}
		}
	}
	await("the taken port", func() bool { return a.ListenProblem() != nil })
	succeed(t, a.Engine.Set(ctx, "listen", "127.0.0.1:0"))
	await("a free port", func() bool { return a.ListenProblem() == nil })

	address, err := a.CallAddress(ctx, shop)
	succeed(t, err)
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(`{"code": "C1", "name": "Alfa"}`))
	succeed(t, err)
	request.Header.Set("Authorization", "Bearer "+token)
	response, err := http.DefaultClient.Do(request)
	succeed(t, err)
	succeed(t, response.Body.Close())
	await("the account", func() bool {
		_, total, _ := a.Practice().Records(ctx, "Account", nil, "Alfa", 0, 1)
		return total == 1
	})
	stop()
	succeed(t, <-ended)
}

func TestAServiceIsRefusedWhereItCouldNotWork(t *testing.T) {
	ctx, home := t.Context(), t.TempDir()
	if _, err := serviceFor(ctx, home); !errors.Is(err, report.Say("service.not_connected")) {
		t.Errorf("an empty folder gave %v", err)
	}
	t.Setenv("NESSO_SECRET_KEY", "a long enough key")
	a := openPractising(t, home)
	succeed(t, a.Close())
	t.Setenv("NESSO_SECRET_KEY", "")
	if _, err := serviceFor(ctx, a.Engine.Dir()); !errors.Is(err, report.Say("service.needs_key")) {
		t.Errorf("sealed secrets with no key gave %v", err)
	}
	keyFile := filepath.Join(t.TempDir(), "key")
	succeed(t, os.WriteFile(keyFile, []byte("a long enough key\n"), 0o600))
	t.Setenv(service.KeyFileVariable, keyFile)
	if wanted, err := serviceFor(ctx, a.Engine.Dir()); err != nil || wanted.SecretKey != "a long enough key" {
		t.Errorf("with the key in a file: %+v (%v)", wanted, err)
	}
}

func openPractising(t *testing.T, home string) *App {
	t.Helper()
	a, err := Open(t.Context(), Options{Home: home, Practice: true})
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
