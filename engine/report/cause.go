package report

import "slices"

// Cause is one thing that is wrong, with all the open rejects that have it. A row with two faults has two causes.
type Cause struct {
	// ID tells the cause from the integration's others, for as long as any reject has it.
	ID    string
	Level Level
	Field string
	// Message is the sentence of the cases, with "…" for whatever differs among them.
	Message Message
	Cases   []Case
	// Waits is true of rows that have been dealt with, and only wait to be run.
	Waits bool
	// Optional is true when the rows can go without the cell.
	Optional bool
	// FromList is true when the value is one of a list, so that the same wrong text stands for the same right one.
	// "n/a" in place of a phone number does not.
	FromList bool
	// Remedies mend the cause as a whole. Those of one value are in its case's Why.
	Remedies []Remedy
}

// Case is one reject's share of a cause.
type Case struct {
	*Reject
	// Name is the record's, as far as the row or the history tells.
	Name string
	// Why is the sentence about this fault alone.
	Why Message
	// Columns are those in which it can be corrected, and Texts what they hold.
	Columns, Texts []string
}

// Text is what one of the case's columns holds.
func (c Case) Text(column string) string {
	if at := slices.Index(c.Columns, column); at >= 0 {
		return c.Texts[at]
	}
	return ""
}

// Alike gives the cases that one correction of a case's column mends: those with the same wrong text in it.
// Empty cells are not alike, since each lacks a value of its own.
func (c Cause) Alike(like Case, column string) []Case {
	text := like.Text(column)
	if text == "" || !c.FromList {
		return []Case{like}
	}
	return slices.DeleteFunc(slices.Clone(c.Cases), func(other Case) bool { return other.Text(column) != text })
}

// Correcting puts one value in a column of some cases.
func Correcting(cases []Case, column, value string) (corrections []Correction) {
	for _, c := range cases {
		corrections = append(corrections, Correction{Key: c.Key, Column: column, Value: value})
	}
	return corrections
}

// LeavingOut has some cases go without their bad cells.
func LeavingOut(cases []Case) (corrections []Correction) {
	for _, c := range cases {
		for _, column := range c.Columns {
			corrections = append(corrections, Correction{Key: c.Key, Column: column, LeaveOut: true})
		}
	}
	return corrections
}
