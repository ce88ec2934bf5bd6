package report

import "time"

// Conflict is a field that Espo owns and for which the source has another value.
type Conflict struct {
	ID       int64     `json:"id"`
	Key      string    `json:"key"`
	Name     string    `json:"name"`
	RecordID string    `json:"record_id"`
	Field    string    `json:"field"`
	Espo     string    `json:"espo"`
	Source   string    `json:"source"`
	Since    time.Time `json:"since"`
	// Both is the two values as one. It is empty where the field cannot hold that.
	Both string `json:"both,omitempty"`
	// EditedBy and EditedAt tell of the last person who is known to have saved the record.
	EditedBy string    `json:"edited_by,omitempty"`
	EditedAt time.Time `json:"edited_at,omitzero"`
}

// Kept is what a person keeps of a conflict.
type Kept string

// The choices. They are stored values.
const (
	KeptEspo   Kept = "espo"
	KeptSource Kept = "source"
	KeptBoth   Kept = "both"
)

// Label names the choice.
func (s Kept) Label() Message {
	switch s {
	case KeptSource:
		return Say("settle.side_source")
	case KeptBoth:
		return Say("settle.side_both")
	default:
		return Say("settle.side_espo")
	}
}

// Settled is a conflict on which a person has chosen, and may think again.
type Settled struct {
	Conflict
	Kept Kept      `json:"kept"`
	At   time.Time `json:"settled_at"`
}
