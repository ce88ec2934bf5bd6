package report

// SuspicionKind says what looks wrong with a run as a whole.
type SuspicionKind string

// The kinds of suspicion. They are stored values.
const (
	Cleared      SuspicionKind = "cleared"
	Rewritten    SuspicionKind = "rewritten"
	Swapped      SuspicionKind = "swapped"
	Garbled      SuspicionKind = "garbled"
	Recoded      SuspicionKind = "recoded"
	Flood        SuspicionKind = "flood"
	MassRejected SuspicionKind = "rejected"
)

// Suspicion is one reason why a run waits for a person.
type Suspicion struct {
	Kind SuspicionKind `json:"kind"`
	// Field is empty for the kinds that are about whole rows. Other is the second field of a swap.
	Field string `json:"field,omitempty"`
	Other string `json:"other,omitempty"`
	// Count is how many records it holds for, out of Of that are concerned.
	Count int `json:"count"`
	Of    int `json:"of"`
	// Message names columns and counts and never a customer's data, so an alert may quote it.
	Message  Message   `json:"message"`
	Examples []Example `json:"examples,omitempty"`
}

// Example is one of the records that a suspicion is about. Old and New are a field's values or, for a
// recoded list, the record's codes.
type Example struct {
	Key  string `json:"key"`
	Name string `json:"name,omitempty"`
	Old  string `json:"old,omitempty"`
	New  string `json:"new,omitempty"`
	// Reject is why the row would be rejected.
	Reject *Message `json:"reject,omitempty"`
}
