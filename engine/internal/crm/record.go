// Package crm holds EspoCRM's records and metadata as plain data. It does no I/O.
package crm

import (
	"encoding/json"
	"strconv"
)

// TextCut is the number of characters at which Espo's lists cut a text field, unless it is set otherwise.
const TextCut = 10_000

// Record is a record's attributes as Espo sent them, or as a write will send them.
type Record map[string]json.RawMessage

// ID is the record's id.
func (r Record) ID() string { return r.Text("id") }

// Has says whether the attribute came at all, even as null.
func (r Record) Has(attribute string) bool {
	_, ok := r[attribute]
	return ok
}

// Text gives a string as it is, a number or a boolean as JSON spells it, and "" for null.
func (r Record) Text(attribute string) string {
	raw := r[attribute]
	var text string
	if json.Unmarshal(raw, &text) != nil {
		return string(raw)
	}
	return text
}

// Texts gives an array of strings, and nil for anything else.
func (r Record) Texts(attribute string) []string {
	var texts []string
	if json.Unmarshal(r[attribute], &texts) != nil {
		return nil
	}
	return texts
}

// Unnumbered is the version of a record that has not been saved since its entity began to keep versions.
// Espo takes it while that is still so, and refuses it afterwards.
const Unnumbered = -1

// Version is the number for X-Version-Number, or 0 where Espo keeps none.
func (r Record) Version() int {
	if string(r["versionNumber"]) == "null" {
		return Unnumbered
	}
	version, _ := strconv.Atoi(r.Text("versionNumber"))
	return version
}

// LastSavedBy is the attribute that SavedByOther needs.
const LastSavedBy = "modifiedById"

// SavedByOther says whether the last to update the record was someone else than a user.
func (r Record) SavedByOther(userID string) bool {
	return r.Text(LastSavedBy) != "" && r.Text(LastSavedBy) != userID
}

// Set stores a value that JSON can hold. Anything else is a fault of the caller's code, so it panics.
func (r Record) Set(attribute string, value any) {
	raw, err := json.Marshal(value)
	if err != nil {
		panic(err)
	}
	r[attribute] = raw
}
