package store

import (
	"context"
	"fmt"

	"github.com/zeebo/xxh3"

	"nesso/engine/report"
)

// Suspect is the input that a run or a preview last showed as suspect.
type Suspect struct {
	// Held is true once a run has been stopped for it. What only a preview has shown troubles nobody.
	Held bool `json:"-"`
	// Accepted is true from a person's yes until that run has finished.
	Accepted bool `json:"accepted,omitempty"`
	// Recoding is true while its keys are being moved to their new codes.
	Recoding bool `json:"recoding,omitempty"`
	// Reading stands for the connection and the mapping under which it was shown.
	Reading string        `json:"reading"`
	Parts   []SuspectPart `json:"parts"`
	// Check and File are the options of a person's own run, which a yes repeats.
	Check      bool               `json:"check,omitempty"`
	File       string             `json:"file,omitempty"`
	Suspicions []report.Suspicion `json:"suspicions"`
}

// SuspectPart is one file, call or result of a SELECT.
type SuspectPart struct {
	File
	// Blamed is true for the parts that setting aside takes away.
	Blamed bool `json:"blamed,omitempty"`
}

// Waits says whether a person has to answer. It is false for nil.
func (s *Suspect) Waits() bool { return s != nil && s.Held && !s.Accepted }

// ID changes whenever a yes would cover something else. It is empty for nil.
func (s *Suspect) ID() string {
	if s == nil {
		return ""
	}
	return fmt.Sprintf("%x", xxh3.HashString(s.Reading+encode(s.Parts)))
}

// SuspectKey names an integration on its entity in one Espo, which may have no scope yet.
type SuspectKey struct{ Espo, Integration, Entity string }

// Suspect gives the suspect input, or nil.
func (db *Reader) Suspect(ctx context.Context, key SuspectKey) (*Suspect, error) {
	found, err := list(ctx, db, func(s *Suspect) []any { return []any{decoded{s}, &s.Held} },
		`SELECT suspect_json, held FROM suspects WHERE (espo, integration, entity) = (?, ?, ?)`, key.Espo, key.Integration, key.Entity)
	if err != nil || len(found) == 0 {
		return nil, err
	}
	return &found[0], nil
}

// SaveSuspect replaces the suspect input. One that was held stays so.
func (tx *Tx) SaveSuspect(key SuspectKey, s *Suspect) {
	tx.exec(`INSERT INTO suspects VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET suspect_json = excluded.suspect_json, held = held OR excluded.held`,
		key.Espo, key.Integration, key.Entity, encode(s), s.Held)
}

// DropSuspect forgets the suspect input.
func (tx *Tx) DropSuspect(key SuspectKey) {
	tx.exec(`DELETE FROM suspects WHERE (espo, integration, entity) = (?, ?, ?)`, key.Espo, key.Integration, key.Entity)
}

// forgetExamples removes all the examples of each suspect input that meets a condition.
func (tx *Tx) forgetExamples(condition string, args ...any) {
	tx.exec(`UPDATE suspects SET suspect_json = json_set(suspect_json, '$.suspicions',
		json((SELECT json_group_array(json(json_remove(value, '$.examples'))) FROM json_each(suspect_json, '$.suspicions')))) WHERE `+condition, args...)
}
