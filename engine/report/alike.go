package report

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
)

// Reasons are the codes of what speaks for or against a record being a row's, such as same_town. They are
// stored. They are held as one text, so that records stay comparable, and are a list in JSON.
type Reasons string

// The reasons that do not come from comparing names and details.
const (
	// SameField is about the record's Field.
	SameField = "same_field"
	SameCode  = "same_code"
	OtherVAT  = "other_vat"
	// WasSent means that the record went to the source to get a code.
	WasSent = "was_sent"
)

var reasonLabels = map[string]Message{
	"same_name": Say("link.why.same_name"), "similar_name": Say("link.why.similar_name"), "other_name": Say("link.why.other_name"),
	"same_vat": Say("link.why.same_vat"), OtherVAT: Say("link.why.other_vat"),
	"same_fiscal_code": Say("link.why.same_fiscal_code"), "other_fiscal_code": Say("link.why.other_fiscal_code"),
	"same_email": Say("link.why.same_email"), "other_email": Say("link.why.other_email"), "shared_email": Say("link.why.shared_email"),
	"same_phone": Say("link.why.same_phone"), "other_phone": Say("link.why.other_phone"), "shared_phone": Say("link.why.shared_phone"),
	"same_town": Say("link.why.same_town"), "other_town": Say("link.why.other_town"),
	"same_street": Say("link.why.same_street"), "other_street": Say("link.why.other_street"),
	"same_company": Say("link.why.same_company"), "other_company": Say("link.why.other_company"),
	"other_legal_form": Say("link.why.other_legal_form"), SameCode: Say("link.why.same_code"), SameField: Say("link.why.same_field"),
	WasSent: Say("link.why.was_sent"),
}

// List gives the codes.
func (r Reasons) List() []string { return strings.Fields(string(r)) }

// Has says whether any of some codes is there.
func (r Reasons) Has(codes ...string) bool {
	return slices.ContainsFunc(r.List(), func(code string) bool { return slices.Contains(codes, code) })
}

// And adds a code at the end, unless it is there.
func (r Reasons) And(code string) Reasons {
	if r.Has(code) {
		return r
	}
	return Reasons(strings.TrimSpace(string(r) + " " + code))
}

// MarshalJSON gives a list.
func (r Reasons) MarshalJSON() ([]byte, error) { return json.Marshal(r.List()) }

// UnmarshalJSON reads one.
func (r *Reasons) UnmarshalJSON(data []byte) error {
	var codes []string
	err := json.Unmarshal(data, &codes)
	*r = Reasons(strings.Join(codes, " "))
	return err
}

// Why gives the few words of each reason for a record being a row's, and of each against.
func (r Record) Why() (reasons, against []Message) {
	labels := func(codes Reasons) (labels []Message) {
		for _, code := range codes.List() {
			label, known := reasonLabels[code]
			if code == SameField {
				label = label.With("field", r.Field)
			}
			if known {
				labels = append(labels, label)
			}
		}
		return labels
	}
	return labels(r.Reasons), labels(r.Against)
}

// Why gives a record's reasons in one line, as in "same name, same town, but another street".
func (w Wording) Why(record Record) string {
	list := func(labels []Message) string {
		words := make([]string, len(labels))
		for i, label := range labels {
			words[i] = w.Say(label)
		}
		return strings.Join(words, ", ")
	}
	reasons, against := record.Why()
	if len(against) == 0 {
		return list(reasons)
	}
	return w.Say(Say("link.why.but").With("reasons", list(reasons)).With("against", list(against)))
}

// IsFree says whether a record among a reject's Others could take the row's key.
func (r Record) IsFree() bool { return r.Key == "" || r.Reasons != "" }

// MayExist says whether a reject names a record to which its row could be linked.
func (r Reject) MayExist() bool {
	return slices.Contains(r.Choices, ChooseLink) && slices.ContainsFunc(r.Others, Record.IsFree)
}

// LookAlike is a new row that may be a record already.
type LookAlike struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
	// CanCreate is false when a record holds the row's value of the unique Field: the row cannot have a record of
	// its own until one of the two is corrected.
	CanCreate bool   `json:"can_create"`
	Field     string `json:"field,omitempty"`
	// Candidates are in order, the likeliest first.
	Candidates []Candidate `json:"candidates"`
}

// Candidate gives the one with an id.
func (a LookAlike) Candidate(id string) (Candidate, bool) {
	if i := slices.IndexFunc(a.Candidates, func(c Candidate) bool { return c.ID == id }); i >= 0 {
		return a.Candidates[i], true
	}
	return Candidate{}, false
}

// Candidate is a record that a row may be.
type Candidate struct {
	Record
	// Sure is true when the two can be linked without a look, and neither has a second such match.
	Sure bool `json:"sure"`
	// Values has every mapped field, in the mapping's order.
	Values []Side `json:"values"`
	// Changes are what the next run would do to the record once it is linked, and Problem why it would then
	// reject the row.
	Changes []Change `json:"changes,omitempty"`
	Problem *Message `json:"-"`
}

// Side gives the values of one field.
func (c Candidate) Side(field string) Side {
	if i := slices.IndexFunc(c.Values, func(side Side) bool { return side.Field == field }); i >= 0 {
		return c.Values[i]
	}
	return Side{Field: field}
}

// Side is a row's value beside a record's, as a person reads them.
type Side struct {
	Field  string `json:"field"`
	Row    string `json:"row"`
	Record string `json:"record"`
	// Same ignores what Espo merely stores in its own form.
	Same bool `json:"same"`
}

// Answers are a person's decisions on look-alikes.
type Answers struct {
	Same []Pair
	// Different are the keys that are to get a record of their own.
	Different []string
}

// Imported is what came of a sheet's ticks.
type Imported struct {
	Ticks, Linked, Different int
	// Waiting counts the look-alikes that are still undecided.
	Waiting int
	// Left has a sentence for each tick that could not be followed.
	Left       []Message
	Overwrites []Overwrite
}

// Overwrite says how many of the values that people typed in one field the next run would replace or clear.
type Overwrite struct {
	Field    string `json:"field"`
	Replaced int    `json:"replaced"`
	Cleared  int    `json:"cleared"`
	// Key, Old and New are an example.
	Key string `json:"key"`
	Old string `json:"old"`
	New string `json:"new"`
}

// Overwrites adds up what linking some pairs leads to, with the fields that lose most first.
func Overwrites(alikes []LookAlike, pairs []Pair) (overwrites []Overwrite) {
	recordOf := make(map[string]string, len(pairs))
	for _, pair := range pairs {
		recordOf[pair.Key] = pair.RecordID
	}
	for _, alike := range alikes {
		candidate, _ := alike.Candidate(recordOf[alike.Key])
		for _, change := range candidate.Changes {
			if change.Action != Update || change.Old == "" {
				continue
			}
			at := slices.IndexFunc(overwrites, func(o Overwrite) bool { return o.Field == change.Field })
			if at < 0 {
				at, overwrites = len(overwrites), append(overwrites, Overwrite{Field: change.Field, Key: alike.Key, Old: change.Old, New: change.New})
			}
			if change.Clears() {
				overwrites[at].Cleared++
			} else {
				overwrites[at].Replaced++
			}
		}
	}
	slices.SortStableFunc(overwrites, func(a, b Overwrite) int { return cmp.Or(b.Cleared-a.Cleared, b.Replaced-a.Replaced) })
	return overwrites
}
