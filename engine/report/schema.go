package report

import "cmp"

// Entity is a kind of record that an integration can target.
type Entity struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	// Prepared is true when the entity has Nesso's key field.
	Prepared bool `json:"prepared"`
	// StatusField is the field that closing would naturally use, if there is one.
	StatusField string `json:"status_field,omitempty"`
}

// Field is a field of an entity that a column can be mapped to.
type Field struct {
	Name     string   `json:"name"`
	Label    string   `json:"label"`
	Type     string   `json:"type"`
	Required bool     `json:"required"`
	Options  []string `json:"options,omitempty"`
	// OptionLabels has what Espo calls each option.
	OptionLabels map[string]string `json:"-"`
	// Totals are those that the field can hold.
	Totals []string `json:"-"`
	// Target is the entity that a link field points to.
	Target string `json:"target,omitempty"`
	// Types are those that a phone number may have.
	Types []string `json:"types,omitempty"`
	// Whole and Part are the two halves of the label of an address's part, such as "Billing Address" and "City".
	Whole string `json:"-"`
	Part  string `json:"-"`
}

// OptionLabel gives an option as Espo shows it.
func (f Field) OptionLabel(option string) string { return cmp.Or(f.OptionLabels[option], option) }

// ShortLabel puts a part before its whole, so that a narrow column does not cut what tells one part from another.
func (f Field) ShortLabel() string {
	if f.Whole == "" {
		return f.Label
	}
	return f.Part + " (" + f.Whole + ")"
}

// Sample is the beginning of a source: its columns and first rows.
type Sample struct {
	File    string     `json:"file,omitempty"`
	Sheets  []string   `json:"sheets,omitempty"`
	Columns []string   `json:"columns"`
	Rows    [][]string `json:"rows"`
	// Notes tell of the source itself.
	Notes []Message `json:"-"`
	// Typed is what the source knew of some cells beyond their text, by row and column. Only the engine reads it.
	Typed map[[2]int]TypedCell `json:"-"`
}

// TypedCell is the exact value of a number or a date in a workbook, a database or a webhook call.
type TypedCell struct {
	Kind  uint8
	Exact string
}

// Filtered is what a filter makes of some rows.
type Filtered struct {
	Rows, Kept, Unjudged int
	// Why is the reason for the first of the Unjudged.
	Why Message
}

// Tried is what Espo would get from one mapping row for one row of a sample, or why it would be rejected.
type Tried struct {
	Key, Value string
	Err        error
}
