// Package plan decides what to do with a row, given what Nesso remembers and what Espo holds. It does no I/O.
package plan

import (
	"maps"

	"nesso/engine/internal/convert"
)

// Hash stands for a row's mapped values and the mapping that made them. Zero matches no row.
type Hash int64

// Flags are what Nesso remembers about a key. Their values are stored.
type Flags uint16

const (
	// Closed means that Nesso closed the record, so it is reopened when the row comes back.
	Closed Flags = 1 << iota
	// Absent means that the last whole list did not have the row.
	Absent
	// Declined means that a person said no to closing it, which holds until the row has come back.
	Declined
	// AskToClose means that its close was undone, so the next one asks.
	AskToClose
	// Ignored means that a person chose to have the row passed over.
	Ignored
	// CreateAnyway means that a person chose a new record over the one that looks like it.
	CreateAnyway
	// FailedBefore means that Espo failed on the last write of this row without saying why.
	FailedBefore
	// Edited means that someone other than its creator has saved the record, which Nesso's next write would hide.
	Edited
)

// These flags have a key's record compared with its row even when the hash matches.
const (
	// Doubted means that someone else has saved the record, or that it is gone or has a twin.
	Doubted Flags = 1 << (12 + iota)
	// Lost means that Espo has gone back in time, and may lack some of Nesso's writes.
	Lost
	// Outdated means that Espo may hold writes of Nesso's that this data file does not know of.
	Outdated
)

// KeptByAlias means that the last whole list had an alias of the code, and not the code itself.
const KeptByAlias Flags = 1 << 11

// FirstReading means that the hash is of the cells as the first release read them. The row counts as unchanged while
// they stay so, since an upgrade alone writes nothing. A migration sets it, so its value is fixed.
const FirstReading Flags = 1 << 15

// Has says whether any of the other flags is set.
func (f Flags) Has(other Flags) bool { return f&other != 0 }

// Memory is what Nesso remembers about a key.
type Memory struct {
	// RecordID is empty until the key is known to have a record.
	RecordID string                 `json:"record,omitempty"`
	Hash     Hash                   `json:"-"`
	Flags    Flags                  `json:"flags,omitempty"`
	Fields   map[string]FieldMemory `json:"fields,omitempty"`
	// Queued names the fields that wait in the conflict queue, which is where it is read from.
	Queued []string `json:"-"`
	// Drift is read from the list of drift, and Replaced from the history of a key that is flagged Lost.
	Drift    []Drift  `json:"-"`
	Replaced []Change `json:"-"`
	// Elsewhere is read from the memories of the other sources, for a decision on the status.
	Elsewhere Elsewhere `json:"-"`
}

// FieldMemory is what Nesso remembers about one field of a key. It holds no customer data.
type FieldMemory struct {
	// Ours marks the source's value in a field that is shared with people.
	Ours convert.Mark `json:"ours,omitempty"`
	// Seen: Nesso has written or read a value in this field, so under the owner espo it never fills it again.
	Seen bool `json:"seen,omitempty"`
	// Kept: a person chose Espo's value over the source's, which Refused marks.
	Kept    bool         `json:"kept,omitempty"`
	Refused convert.Mark `json:"refused,omitempty"`
	// Before is the hash that the row had in a file before this field was written back to it. An ERP that
	// does not read the file again sends that same row the next night, which is no change.
	Before Hash `json:"before,omitempty"`
	// Reshaped is set when Espo stored the value that Stored marks in place of the source's, which Sent marks.
	Reshaped Reshaping    `json:"reshaped,omitempty"`
	Sent     convert.Mark `json:"sent,omitempty"`
	Stored   convert.Mark `json:"stored,omitempty"`
	// Matched marks the last value from a source of changes when Espo held it already, so that the history lacks it.
	Matched convert.Mark `json:"agreed,omitempty"`
	// Yielded: the field was left to another source, so a difference in it is nobody's edit.
	Yielded bool `json:"yielded,omitempty"`
}

// copied gives a memory whose fields can be set without touching this one's.
func (m Memory) copied() Memory {
	m.Fields = maps.Clone(m.Fields)
	return m
}

func (m *Memory) setField(name string, field FieldMemory) {
	if field == (FieldMemory{}) {
		delete(m.Fields, name)
		return
	}
	if m.Fields == nil {
		m.Fields = map[string]FieldMemory{}
	}
	m.Fields[name] = field
}
