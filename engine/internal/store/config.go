package store

import (
	"context"
	"database/sql"
	"time"

	"nesso/engine/rule"
)

// Settings gives every setting that has been set.
func (db *Reader) Settings(ctx context.Context) (map[string]string, error) {
	settings := map[string]string{}
	err := db.each(ctx, func(rows *sql.Rows) error {
		var name, value string
		err := rows.Scan(&name, &value)
		settings[name] = value
		return err
	}, `SELECT name, value FROM settings`)
	return settings, err
}

// Set stores a setting. The empty value removes it.
func (tx *Tx) Set(name, value string) {
	tx.exec(`DELETE FROM settings WHERE name = ?`, name)
	if value != "" {
		tx.exec(`INSERT INTO settings VALUES (?, ?)`, name, value)
	}
}

// WritesStopped is the setting behind the global write switch.
const WritesStopped = "writes_stopped"

// Brakes says how the two brakes stand for an integration.
type Brakes struct{ Stopped, ReadMode bool }

// Brakes reads the brakes as they are now.
func (db *Reader) Brakes(ctx context.Context, integration string) (Brakes, error) {
	var brakes Brakes
	err := db.sql.QueryRowContext(ctx, `SELECT EXISTS (SELECT 1 FROM settings WHERE name = ?),
		EXISTS (SELECT 1 FROM integrations WHERE id = ? AND read_mode)`, WritesStopped, integration).
		Scan(&brakes.Stopped, &brakes.ReadMode)
	return brakes, db.explain(err)
}

// Connection is a connection with its secret as it is stored: clear, sealed or a keyring reference.
type Connection struct {
	rule.Connection
	Secret string `json:"secret,omitempty"`
	// SecretURL is the whole address, stored in the same way, when the URL only stands for it.
	SecretURL string `json:"secret_url,omitempty"`
}

// Connections come in the order in which they were first saved.
func (db *Reader) Connections(ctx context.Context) ([]Connection, error) {
	return list(ctx, db, func(c *Connection) []any { return []any{decoded{c}} }, `SELECT config_json FROM connections ORDER BY rowid`)
}

// SaveConnection adds or replaces a connection.
func (tx *Tx) SaveConnection(c Connection) {
	tx.exec(`INSERT INTO connections VALUES (?, ?) ON CONFLICT DO UPDATE SET config_json = excluded.config_json`, c.ID, encode(c))
}

// DeleteConnection removes a connection.
func (tx *Tx) DeleteConnection(id string) { tx.exec(`DELETE FROM connections WHERE id = ?`, id) }

// Integration is an integration with the state that does not depend on an Espo.
type Integration struct {
	rule.Integration
	SavedAt                                time.Time
	ReadMode, Paused, Previewed, Confirmed bool
	PlanStep                               int
}

// Integrations come in the order in which they were first saved.
func (db *Reader) Integrations(ctx context.Context) ([]Integration, error) {
	return list(ctx, db, func(i *Integration) []any {
		return []any{decoded{&i.Integration}, moment{&i.SavedAt}, &i.ReadMode, &i.Paused, &i.Previewed, &i.Confirmed, &i.PlanStep}
	}, `SELECT config_json, saved_at, read_mode, paused, previewed, confirmed, plan_step FROM integrations ORDER BY rowid`)
}

// SaveIntegration adds or replaces an integration. A change to it calls for a new preview.
func (tx *Tx) SaveIntegration(in rule.Integration, now time.Time) {
	tx.exec(`INSERT INTO integrations (id, config_json, saved_at) VALUES (?, ?, ?)
		ON CONFLICT DO UPDATE SET config_json = excluded.config_json, previewed = 0,
			saved_at = iif(config_json ->> 'draft', excluded.saved_at, saved_at)
		WHERE config_json != excluded.config_json`, in.ID, encode(in), now.UnixMilli())
}

// Removed begins the name of the setting that keeps a removed integration.
const Removed = "removed:"

// DeleteIntegration removes an integration. Its memory stays for the day that the id is used again, and
// so does the way in which it made its keys.
func (tx *Tx) DeleteIntegration(id string) {
	tx.exec(`INSERT OR REPLACE INTO settings SELECT ? || id, config_json FROM integrations WHERE id = ?`, Removed, id)
	tx.exec(`DELETE FROM integrations WHERE id = ?`, id)
	tx.exec(`DELETE FROM suspects WHERE integration = ?`, id)
	tx.exec(`DELETE FROM left_files WHERE scope IN (SELECT id FROM scopes WHERE integration = ?)`, id)
}

// SetReadMode pulls or releases an integration's own brake.
func (tx *Tx) SetReadMode(id string, on bool) {
	tx.exec(`UPDATE integrations SET read_mode = ? WHERE id = ?`, on, id)
}

// SetPaused pauses or resumes an integration.
func (tx *Tx) SetPaused(id string, on bool) {
	tx.exec(`UPDATE integrations SET paused = ? WHERE id = ?`, on, id)
}

// NotePreview notes that an integration's preview was seen.
func (tx *Tx) NotePreview(id string) {
	tx.exec(`UPDATE integrations SET previewed = 1 WHERE id = ?`, id)
}

// ConfirmStep confirms a step of the activation plan.
func (tx *Tx) ConfirmStep(id string) {
	tx.exec(`UPDATE integrations SET confirmed = 1 WHERE id = ?`, id)
}

// SetPlan makes ids the activation plan. An integration that enters it is paused.
func (tx *Tx) SetPlan(ids []string) {
	tx.exec(`UPDATE integrations SET plan_step = 0, confirmed = 0 WHERE id NOT IN (SELECT value FROM json_each(?) WHERE type = 'text')`, encode(ids))
	for i, id := range ids {
		tx.exec(`UPDATE integrations SET paused = paused OR plan_step = 0, plan_step = ? WHERE id = ?`, i+1, id)
	}
}
