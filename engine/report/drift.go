package report

import "time"

// RecordGone rejects a row whose record was deleted or merged away.
var RecordGone = Say("row.record_gone")

// DriftedField is a field that the source owns and that someone has edited in Espo.
type DriftedField struct {
	Key      string    `json:"key"`
	Name     string    `json:"name"`
	RecordID string    `json:"record_id"`
	Field    string    `json:"field"`
	Espo     string    `json:"espo"`
	Source   string    `json:"source"`
	Since    time.Time `json:"since"`
}

// Memory says what became of Nesso's memory when an Espo was connected.
type Memory string

// The memory is kept for an Espo that Nesso has run against, at whatever address, and clean for any other.
const (
	MemoryKept  Memory = "kept"
	MemoryClean Memory = "clean"
)

// Sentence says it in words.
func (m Memory) Sentence() Message {
	if m == MemoryKept {
		return Say("drift.memory_kept")
	}
	return Say("drift.memory_clean")
}

// BroughtBack counts the records that were gone: those that the next run creates, and those that had only lost their key.
type BroughtBack struct{ ToCreate, Linked int }

// Sentence says what became of them.
func (b BroughtBack) Sentence() Message {
	toCreate, linked := Say("drift.will_create").Count(b.ToCreate), Say("drift.linked_back").Count(b.Linked)
	switch {
	case b.ToCreate > 0 && b.Linked > 0:
		return linked.And(toCreate)
	case b.ToCreate > 0:
		return toCreate
	case b.Linked > 0:
		return linked
	}
	return Say("drift.none_gone")
}
