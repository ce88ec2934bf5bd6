package espo_test

import (
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"testing"

	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

func clientOf(t *testing.T, config espo.Config, handle http.HandlerFunc) *espo.Client {
	t.Helper()
	server := httptest.NewServer(handle)
	t.Cleanup(server.Close)
	config.URL = server.URL
	client, err := espo.New(config)
	if err != nil {
		t.Fatal(err)
	}
	return client
}

func TestEachRefusalOfALoginHasItsOwnAdvice(t *testing.T) {
	person, key := espo.Config{User: "admin", Password: "pw"}, espo.Config{APIKey: "k"}
	for _, c := range []struct {
		want                    string
		as                      espo.Config
		header, value, settings string
	}{
		{"espo.server_password", key, "WWW-Authenticate", `Basic realm="Office"`, ""},
		{"espo.server_password", person, "WWW-Authenticate", "Negotiate", ""},
		{"espo.headers_stripped", key, "WWW-Authenticate", `Basic realm=""`, ""},
		{"espo.headers_stripped", person, "WWW-Authenticate", `Basic realm=""`, ""},
		{"espo.two_factor", person, "X-Status-Reason", "second-step-required", ""},
		{"espo.single_sign_on", person, "X-None", "", `{"loginData": {"method": "Oidc", "fallback": false}}`},
		{"espo.wrong_password", person, "X-None", "", `{"loginData": {"method": "Oidc", "fallback": true}}`},
		{"espo.wrong_password", person, "X-None", "", `{}`},
	} {
		_, err := clientOf(t, c.as, func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/api/v1/Settings" && r.Header.Get("Authorization") == "" {
				_, _ = io.WriteString(w, c.settings)
				return
			}
			w.Header().Set(c.header, c.value)
			w.WriteHeader(http.StatusUnauthorized)
		}).Session(t.Context())
		if !errors.Is(err, report.Say(c.want)) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestBehindAServerThatStripsAuthorizationOneSessionIsOpened(t *testing.T) {
	var sent []string
	client := clientOf(t, espo.Config{User: "admin", Password: "pw"}, func(w http.ResponseWriter, r *http.Request) {
		credentials, _ := base64.StdEncoding.DecodeString(r.Header.Get("Espo-Authorization"))
		if sent = append(sent, string(credentials)); len(credentials) == 0 {
			w.Header().Set("WWW-Authenticate", `Basic realm=""`)
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		_, _ = io.WriteString(w, `{"user": {"id": "1"}, "token": "t0ken"}`)
	})
	_, err := client.Session(t.Context())
	if err := errors.Join(err, client.Call(t.Context(), http.MethodPost, "Role", nil, nil)); err != nil || !slices.Equal(sent, []string{"", "admin:pw", "admin:t0ken"}) {
		t.Errorf("sent %q, and %v", sent, err)
	}
}
