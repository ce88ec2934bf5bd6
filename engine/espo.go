package engine

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

const espoSetting = "espo"

// espoLink is the connected Espo as it is stored.
type espoLink struct {
	URL      string `json:"url"`
	UserID   string `json:"user_id"`
	UserName string `json:"user_name"`
	Version  string `json:"version"`
	Practice bool   `json:"practice,omitempty"`
	// Secret holds the API key and, on a second line, the HMAC secret.
	Secret string `json:"secret"`
}

// id is what memory is filed under. The user's id tells a reinstalled Espo from the old one at its address.
func (l espoLink) id() string { return l.URL + " " + l.UserID }

func (l espoLink) shown() report.Espo {
	return report.Espo{URL: l.URL, User: l.UserName, Version: l.Version, Practice: l.Practice, Secret: secret.PlaceOf(l.Secret)}
}

func (l espoLink) save(tx *store.Tx) {
	data, _ := json.Marshal(l)
	tx.Set(espoSetting, string(data))
}

// Connect checks an API user's key, and its secret if it signs with HMAC, and keeps them.
func (e *Engine) Connect(ctx context.Context, url, apiKey, hmacSecret string) (report.Espo, error) {
	apiKey, hmacSecret = strings.TrimSpace(apiKey), strings.TrimSpace(hmacSecret)
	if apiKey == "" {
		return report.Espo{}, report.Say("config.no_api_key")
	}
	client, err := espo.New(espo.Config{URL: url, APIKey: apiKey, Secret: hmacSecret, Transport: e.transport, Sleep: e.sleep})
	if err != nil {
		return report.Espo{}, err
	}
	session, err := client.Session(ctx)
	if err != nil {
		return report.Espo{}, err
	}
	s, err := e.setup(ctx)
	if err != nil {
		return report.Espo{}, err
	}
	link := espoLink{URL: client.URL(), UserID: session.UserID, UserName: session.UserName, Version: session.Settings.Version, Practice: client.Practice()}
	err = e.replaceSecret(ctx, s, s.link.Secret, apiKey+"\n"+hmacSecret, func(tx *store.Tx, stored string) {
		link.Secret = stored
		link.save(tx)
	})
	e.schemas.keep("", nil, time.Time{})
	return link.shown(), err
}

// client gives a new client, so that a refused key stops one piece of work and not the next.
func (e *Engine) client(s *setup) (*espo.Client, error) {
	if s.link.URL == "" {
		return nil, ErrNotConnected
	}
	credentials, err := e.secrets.Get(s.link.Secret)
	if err != nil {
		return nil, report.Say("config.espo_secret").Because(err)
	}
	key, hmacSecret, _ := strings.Cut(credentials, "\n")
	return espo.New(espo.Config{URL: s.link.URL, APIKey: key, Secret: hmacSecret, Transport: e.transport, Parallel: s.settings.Parallel, Sleep: e.sleep})
}

// Ping says whether Espo answers to Nesso's key.
func (e *Engine) Ping(ctx context.Context) error {
	s, err := e.setup(ctx)
	if err != nil {
		return err
	}
	client, err := e.client(s)
	if err == nil {
		_, err = client.Session(ctx)
	}
	return err
}
