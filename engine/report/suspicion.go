package report

import "slices"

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
	Shrunk       SuspicionKind = "shrunk"
	MassRejected SuspicionKind = "rejected"
	// Unconfirmed is an outbound delivery of which nothing tells whether it arrived.
	Unconfirmed SuspicionKind = "unconfirmed"
)

// Suspicion is one reason why a run waits for a person.
type Suspicion struct {
	Kind SuspicionKind `json:"kind"`
	// Field is empty for the kinds that are about whole rows. Other is the second field of a swap.
	Field string `json:"field,omitempty"`
	Other string `json:"other,omitempty"`
	// Count is how many records it holds for, out of Of that are concerned. For Shrunk they count rows.
	Count int `json:"count"`
	Of    int `json:"of"`
	// Message names columns and counts and never a customer's data, so an alert may quote it.
	Message  Message   `json:"message"`
	Examples []Example `json:"examples,omitempty"`
	// MayRecur is true when marking the field as volatile would let the like through.
	MayRecur bool `json:"may_recur,omitempty"`
	// Outbound is true when the records would leave Espo.
	Outbound bool `json:"outbound,omitempty"`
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
	// Leaves is true for a record that would be sent out. Key is then its id.
	Leaves bool `json:"leaves,omitempty"`
}

// Sentence says the example in words.
func (e Example) Sentence() Message {
	said := Say("suspect.example.changed")
	switch {
	case e.Leaves:
		said = Say("outbound.example")
	case e.Reject != nil:
		said = Say("suspect.example.rejected").Because(*e.Reject)
	case e.Old == "" && e.New == "":
		said = Say("suspect.example.row")
	case e.Old == "":
		said = Say("suspect.example.filled")
	case e.New == "":
		said = Say("suspect.example.cleared")
	case e.New == e.Key:
		said = Say("suspect.example.recoded")
	}
	return said.With("key", e.Key).With("name", e.Name).With("old", e.Old).With("new", e.New)
}

// HasKind says whether one of some suspicions is of a kind.
func HasKind(suspicions []Suspicion, kind SuspicionKind) bool {
	return slices.ContainsFunc(suspicions, func(s Suspicion) bool { return s.Kind == kind })
}

// AreOutbound says whether some suspicions are about records that would leave Espo.
func AreOutbound(suspicions []Suspicion) bool {
	return slices.ContainsFunc(suspicions, func(s Suspicion) bool { return s.Outbound })
}

// OutboundWait says what outbound suspicions wait for.
func OutboundWait(suspicions []Suspicion) Message {
	if HasKind(suspicions, Unconfirmed) {
		return Say("outbound.answers.unconfirmed")
	}
	return Say("outbound.answers.flood")
}

// Recurring names the fields whose suspicions a person may tell Nesso to expect again.
func Recurring(suspicions []Suspicion) (fields []string) {
	for _, s := range suspicions {
		if s.MayRecur && !slices.Contains(fields, s.Field) {
			fields = append(fields, s.Field)
		}
	}
	return fields
}

// Recodes are the new codes of a list. Unpaired counts those that stand for no record.
type Recodes struct {
	Pairs    []Recode `json:"pairs"`
	Unpaired int      `json:"unpaired"`
}

// Sentences says what moving the keys would do.
func (r Recodes) Sentences() []Message {
	said := []Message{Say("suspect.pairs").Count(len(r.Pairs))}
	if r.Unpaired > 0 {
		said = append(said, Say("suspect.unpaired").Count(r.Unpaired))
	}
	return said
}

// Recode is a record whose code the source has respelt.
type Recode struct {
	Old      string `json:"old"`
	New      string `json:"new"`
	Name     string `json:"name"`
	RecordID string `json:"record_id"`
}
