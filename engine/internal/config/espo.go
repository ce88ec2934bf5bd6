package config

import (
	"context"
	"encoding/json"
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/secret"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

const (
	espoSetting    = "espo"
	schemaLifetime = 30 * time.Second
)

// ErrNotConnected means that no Espo has been connected yet.
var ErrNotConnected = report.Say("config.no_espo").Offer(report.PrepareEspo)

// Espo is the connected Espo as it is stored.
type Espo struct {
	URL      string `json:"url"`
	UserID   string `json:"user_id"`
	UserName string `json:"user_name"`
	Version  string `json:"version"`
	Practice bool   `json:"practice,omitempty"`
	// Secret holds the API key and, on a second line, the HMAC secret.
	Secret string `json:"secret"`
}

// ID is what memory is filed under. The user's id goes with an Espo to a new address, and tells a reinstalled
// one from the old one at its address.
func (e Espo) ID() string { return e.UserID }

func (e Espo) Shown() report.Espo {
	return report.Espo{URL: e.URL, User: e.UserName, Version: e.Version, Practice: e.Practice, Secret: secret.PlaceOf(e.Secret)}
}

func (e Espo) save(tx *store.Tx) {
	data, _ := json.Marshal(e)
	tx.Set(espoSetting, string(data))
}

func Connect(ctx context.Context, data *datadir.Dir, url, apiKey, hmacSecret string) (report.Espo, error) {
	apiKey, hmacSecret = strings.TrimSpace(apiKey), strings.TrimSpace(hmacSecret)
	if apiKey == "" {
		return report.Espo{}, report.Say("config.no_api_key")
	}
	s, err := Load(ctx, data)
	if err != nil {
		return report.Espo{}, err
	}
	client, err := s.NewClient(espo.Config{URL: url, APIKey: apiKey, Secret: hmacSecret})
	if err != nil {
		return report.Espo{}, err
	}
	session, err := client.Session(ctx)
	if err != nil {
		return report.Espo{}, err
	}
	link := Espo{URL: client.URL(), UserID: session.UserID, UserName: session.UserName, Version: session.Settings.Version, Practice: client.Practice()}
	known, err := data.DB.Remembers(ctx, link.ID())
	if err != nil {
		return report.Espo{}, err
	}
	err = s.replaceSecret(ctx, s.Espo.Secret, apiKey+"\n"+hmacSecret, func(tx *store.Tx, stored string) {
		link.Secret = stored
		link.save(tx)
	})
	data.LastSchema.Store(nil)
	shown := link.Shown()
	if shown.Memory = report.MemoryClean; known {
		shown.Memory = report.MemoryKept
	}
	return shown, err
}

// Client gives a new client, so that a refused key stops one piece of work and not the next.
func (s *Setup) Client() (*espo.Client, error) {
	if s.Espo.URL == "" {
		return nil, ErrNotConnected
	}
	credentials, err := s.data.Secrets.Get(s.Espo.Secret)
	if err != nil {
		return nil, report.Say("config.espo_secret").Because(err).Offer(report.ConnectEspo, s.Espo.URL)
	}
	key, hmacSecret, _ := strings.Cut(credentials, "\n")
	return s.NewClient(espo.Config{URL: s.Espo.URL, APIKey: key, Secret: hmacSecret})
}

// NewClient completes an address and its credentials with the settings.
func (s *Setup) NewClient(c espo.Config) (_ *espo.Client, err error) {
	if c.Roots, err = s.Roots(); err != nil {
		return nil, err
	}
	c.Transport, c.Parallel, c.Sleep = s.data.Transport, s.Settings.Parallel, s.data.Sleep
	return espo.New(c)
}

// RecentSchema gives what Espo said of itself a moment ago, or asks it again.
func RecentSchema(ctx context.Context, data *datadir.Dir) (*crm.Schema, error) {
	s, err := Load(ctx, data)
	if err != nil {
		return nil, err
	}
	if last := data.LastSchema.Load(); last != nil && last.EspoID == s.Espo.ID() && data.Now().Sub(last.At) < schemaLifetime {
		return last.Schema.UsedBy(s.Config().Integrations), nil
	}
	_, schema, err := s.AskSchema(ctx)
	return schema, err
}

// AskSchema asks Espo what it is like today, with a new client.
func (s *Setup) AskSchema(ctx context.Context) (*espo.Client, *crm.Schema, error) {
	client, err := s.Client()
	if err != nil {
		return nil, nil, err
	}
	schema, err := client.Schema(ctx)
	if err != nil {
		return client, nil, err
	}
	s.data.LastSchema.Store(&datadir.Schema{EspoID: s.Espo.ID(), Schema: schema, At: s.data.Now()})
	return client, schema.UsedBy(s.Config().Integrations), nil
}
