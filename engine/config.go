package engine

import (
	"context"
	"os"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/outbound"
	"nesso/engine/internal/source/table"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Connect checks an API user's key, and its secret if it signs with HMAC, and keeps them.
func (e *Engine) Connect(ctx context.Context, url, apiKey, hmacSecret string) (report.Espo, error) {
	connected, err := config.Connect(ctx, e.data, url, apiKey, hmacSecret)
	if err != nil {
		return connected, err
	}
	return connected, config.LookForLacks(ctx, e.data)
}

// Ping says whether Espo answers to Nesso's key.
func (e *Engine) Ping(ctx context.Context) error {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return err
	}
	client, err := s.Client()
	if err == nil {
		_, err = client.Session(ctx)
	}
	return err
}

// Config gives the connections, the integrations and the activation plan. It holds no secret.
func (e *Engine) Config(ctx context.Context) (rule.Config, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return rule.Config{}, err
	}
	return s.Config(), nil
}

// CheckSave says what Save would say, and saves nothing. Any other error comes before ErrRekey.
func (e *Engine) CheckSave(ctx context.Context, change rule.Config) error {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return err
	}
	return s.CheckSave(ctx, change, false)
}

// Save adds connections and integrations, all or none, replacing those whose id exists; a Plan that is not
// nil replaces the activation plan. It gives ErrRekey unless rekey confirms a change of entity, identity or key field.
func (e *Engine) Save(ctx context.Context, change rule.Config, rekey bool) error {
	return config.Save(ctx, e.data, change, rekey)
}

// RemoveIntegration removes an integration that no other depends on. Its records keep their keys.
func (e *Engine) RemoveIntegration(ctx context.Context, id string) error {
	return config.RemoveIntegration(ctx, e.data, id)
}

// RemoveConnection removes a connection that no integration uses, with its secret.
func (e *Engine) RemoveConnection(ctx context.Context, id string) error {
	return config.RemoveConnection(ctx, e.data, id)
}

// SampleOptions say where else than in its own place a connection's sample may come from.
type SampleOptions = inbound.SampleOptions

// Sample tests a connection, saved or not, by showing its columns and first rows. It changes nothing.
func (e *Engine) Sample(ctx context.Context, c rule.Connection, options SampleOptions) (report.Sample, error) {
	return inbound.Sample(ctx, e.data, c, options)
}

// TryTarget tests a connection, saved or not, as a place to send to, and says what it found. No record leaves.
// An empty secret stands for the saved one.
func (e *Engine) TryTarget(ctx context.Context, c rule.Connection, secret string) (report.Message, error) {
	return outbound.Try(ctx, e.data, c, secret)
}

// FileExtensions lists the endings of the files that Nesso reads, such as ".csv".
func FileExtensions() []string { return table.Extensions() }

// FileTypes names the same for a person, such as "CSV".
func FileTypes() (names []string) {
	for _, extension := range table.Extensions() {
		names = append(names, strings.ToUpper(extension[1:]))
	}
	return names
}

// WithFileTypes fills in a sentence that lists them: {{.types}} and {{.last}}.
func WithFileTypes(m report.Message) report.Message {
	names := FileTypes()
	last := len(names) - 1
	return m.With("types", strings.Join(names[:last], ", ")).With("last", names[last])
}

// HasSheets says whether a file of that name is likely to be a workbook.
func HasSheets(name string) bool { return table.HasSheets(name) }

// ANSIWords gives a few accented words of a file that plainly is Windows-1252, for a person to check, or else none.
func ANSIWords(path string) ([]string, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return table.ANSIWords(file)
}

// HostKey gives the fingerprint that an SFTP server shows now. To accept it, save it as the connection's HostKey.
func (e *Engine) HostKey(ctx context.Context, c rule.Connection) (string, error) {
	return inbound.HostKey(ctx, c)
}

// Plan gives the steps of the activation plan, which Save sets. An integration that enters it is paused,
// and SetPaused turns it on.
func (e *Engine) Plan(ctx context.Context) ([]report.PlanStep, error) {
	return config.Plan(ctx, e.data)
}

// ConfirmStep confirms a step whose preview has been seen. It turns nothing on.
func (e *Engine) ConfirmStep(ctx context.Context, id string) error {
	return config.ConfirmStep(ctx, e.data, id)
}

// KnownSettings describes the settings that Set takes.
func KnownSettings() []report.Setting { return config.KnownSettings() }

// Settings gives the settings, with their defaults.
func (e *Engine) Settings(ctx context.Context) (report.Settings, error) {
	return config.Settings(ctx, e.data)
}

// Set changes a setting. The empty value brings back its default.
func (e *Engine) Set(ctx context.Context, name, value string) error {
	return config.Set(ctx, e.data, name, value)
}

// SetSecret sets a connection's password, key, token or header lines. The empty secret removes it.
func (e *Engine) SetSecret(ctx context.Context, connection, plain string) error {
	return config.SetSecret(ctx, e.data, connection, plain)
}

// MoveSecrets moves every secret to one place, all or none, and says how many moved. Later secrets go to
// the keyring if that is the place; otherwise they are sealed whenever NESSO_SECRET_KEY is set.
func (e *Engine) MoveSecrets(ctx context.Context, to report.SecretPlace) (int, error) {
	return config.MoveSecrets(ctx, e.data, to)
}

// AlertAddress gives the address that alerts are posted to, or "" when there is none. It is a secret.
func (e *Engine) AlertAddress(ctx context.Context) (string, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return "", err
	}
	return s.Secret(config.AlertURL)
}

// MailAccount is how alerts leave by e-mail. It holds a secret.
type MailAccount = config.MailAccount

// MailAccount gives the account, or names the setting that it lacks.
func (e *Engine) MailAccount(ctx context.Context) (MailAccount, error) {
	s, err := config.Load(ctx, e.data)
	if err != nil {
		return MailAccount{}, err
	}
	return s.MailAccount()
}
