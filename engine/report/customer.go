package report

import (
	"strconv"
	"time"
)

// Found is the answer to a search for a customer.
type Found struct {
	// Matches has the exact ones first.
	Matches []Match
	// More is true when there are others, which a longer text would find.
	More bool
	// Notes say what could not be searched.
	Notes []Message
}

// Meant gives the matches that leave no doubt: the exact ones, or else the only one.
func (f Found) Meant() (meant []Match) {
	for _, match := range f.Matches {
		if match.Exact || len(f.Matches) == 1 {
			meant = append(meant, match)
		}
	}
	return meant
}

// Match is a customer that a search has found.
type Match struct {
	Integration string `json:"integration"`
	Key         string `json:"key"`
	Name        string `json:"name,omitempty"`
	VAT         string `json:"vat,omitempty"`
	RecordID    string `json:"record_id,omitempty"`
	// Exact is true when the text is its whole code, name or VAT number.
	Exact bool `json:"exact"`
	// Rejected is why its row is rejected, if it is.
	Rejected *Message `json:"-"`
}

// Customer is all that is known of one key.
type Customer struct {
	Integration, Key, Name string
	// RecordID is empty when Espo has no record of it.
	RecordID string
	// Live is false when Espo did not answer, and the values are those that Nesso last wrote.
	Live bool
	// Holds say why its row, or some of it, has not gone through.
	Holds  []Hold
	Fields []FieldValue
}

// Hold is one reason for which Espo and the source differ. List, unless empty, is where to deal with it.
type Hold struct {
	Grade Grade
	Why   Message
	List  List
}

// Origin is where a field's value came from.
type Origin string

// The origins.
const (
	// FromSource is a value that a run wrote, and FromChoice one that a person chose in a conflict.
	FromSource Origin = "source"
	FromChoice Origin = "choice"
	// FromClose is a status that Nesso set because the row left the list or came back.
	FromClose Origin = "close"
	FromUndo  Origin = "put_back"
	// FromCreate is a value that the record got when a run created it, although its row did not give it.
	FromCreate Origin = "create"
	// FromEspo is a value that Nesso did not write.
	FromEspo Origin = "espo"
	// FromUnknown is a value of which the history has nothing.
	FromUnknown Origin = "unknown"
)

// FieldValue is what one field of a customer holds, and how it came to.
type FieldValue struct {
	Field  string `json:"field"`
	Column string `json:"column,omitempty"`
	Value  string `json:"value"`
	Origin Origin `json:"origin"`
	// Since and Entry are those of Nesso's write, which was made by the integration By if that is another.
	Since time.Time `json:"since,omitzero"`
	Entry int64     `json:"entry,omitempty"`
	By    string    `json:"by,omitempty"`
	File  string    `json:"file,omitempty"`
	Line  int       `json:"line,omitempty"`
	// Person is the last who is known to have saved the record, at SavedAt. Espo does not tell Nesso who changed each field.
	Person  string    `json:"person,omitempty"`
	SavedAt time.Time `json:"saved_at,omitzero"`
	// Before, unless nil, is the value that this one replaced.
	Before *string `json:"before,omitempty"`
	// CanPutBack is true when PutBack can bring Before back, and Afterwards then says what the next run does with it.
	CanPutBack bool    `json:"can_put_back"`
	Afterwards Message `json:"-"`
}

// Story says where the value came from. The times are said as Moment says them.
func (f FieldValue) Story(now time.Time, lang Language) Message {
	var story Message
	at := f.Since
	switch {
	case f.Origin == FromSource && f.File != "":
		story = Say("find.from.file").With("file", f.File).With("line", strconv.Itoa(f.Line))
	case f.Origin == FromSource:
		story = Say("find.from.source")
	case f.Origin == FromCreate:
		story = Say("find.from.create")
	case f.Origin == FromChoice:
		story = Say("find.from.choice")
	case f.Origin == FromClose:
		story = Say("find.from.close")
	case f.Origin == FromUndo:
		story = Say("find.from.undo")
	case f.Origin == FromEspo && f.Person != "":
		story, at = Say("find.from.person").With("person", f.Person), f.SavedAt
	case f.Origin == FromEspo:
		return Say("find.from.espo")
	case f.Value == "":
		return Say("find.from.nothing")
	default:
		return Say("find.from.unknown")
	}
	if story = story.Because(Moment(at, now, lang)); f.By != "" {
		return story.And(Say("find.from.other").With("name", f.By))
	}
	return story
}

// BeforeIs tells of Before, given as a person reads it.
func (f FieldValue) BeforeIs(value string) Message {
	if f.Origin == FromEspo {
		return Say("find.before_ours").With("value", value)
	}
	return Say("find.before").With("value", value)
}
