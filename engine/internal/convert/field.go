// Package convert turns cells into fields' values, and knows how each type is compared, written and cleared.
// It does no I/O.
package convert

import (
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
)

// Value is a field's value in one spelling for each type. Empty means no value. Values are kept in the
// history for undo, so a type's spelling never changes. A link's value is the linked record's id.
type Value string

// Mark is a short digest of a value, to know it again without keeping a customer's data.
// The empty value has the empty mark.
type Mark string

// Field is one field of one entity.
//
// Some fields are shared: e-mail addresses, phone numbers, links to many and the assignee may hold things that
// people added beside the source's. For them, ours marks the source's value as Nesso last left it.
// The other fields ignore ours.
type Field interface {
	Name() string
	// Attributes are what a list must select for the methods that take a record.
	Attributes() []string
	// Parse reads a cell, with every check that Espo would make. A blank cell gives the empty value.
	// For a link it gives the text to look up. Errors are report.Messages that name the field.
	Parse(cell source.Cell) (Value, error)
	// Format is the reverse of Parse, in the source's locale.
	Format(v Value) source.Cell
	// Clearable is false where Espo allows no empty value.
	Clearable() bool
	// Same ignores what Espo merely stores in its own form. A boolean's false is the same as empty.
	Same(a, b Value) bool
	// Mark is equal for values that are the Same.
	Mark(v Value) Mark
	// Sharing says how the field is shared with people.
	Sharing() Sharing

	// Stored is the record's value, exact enough to be put back; of addresses and numbers, the primary one.
	Stored(rec crm.Record) Value
	// Shown is the record's value as a person reads it, with names for ids.
	Shown(rec crm.Record) string
	// NeedsWhole is true when a listed record is not enough for Current and Put, and it must be read by id.
	NeedsWhole(rec crm.Record, ours Mark, incoming Value) bool
	// Current is the value that incoming would replace. It is Stored, except on shared fields. There it is
	// incoming if the record holds that and nothing else of the source's, and otherwise what it holds of the source's;
	// but an assignee, of which there is one, is also replaced by any incoming value that is not empty.
	Current(rec crm.Record, ours Mark, incoming Value) Value
	// Put adds to patch what turns from into to, and leaves what people added. rec is nil on a create.
	Put(patch, rec crm.Record, from, to Value)
}

// Sharing says when a shared field's value becomes the source's.
type Sharing uint8

const (
	// NotShared is for a field that holds one value, whoever wrote it.
	NotShared Sharing = iota
	// OursWhenListed is for e-mail addresses and phone numbers: the one that the source lists is its own.
	OursWhenListed
	// OursWhenWritten is for links to many and the assignee: only what Nesso itself set is the source's.
	OursWhenWritten
)

// Tracer is a field whose Put changes more than its value tells, so that undo needs a trace of the rest.
type Tracer interface {
	// Trace gives the attributes that PutBack needs of a record that is about to be written.
	Trace(rec crm.Record) crm.Record
	// PutBack is Put for an undo.
	PutBack(patch, rec crm.Record, from, to Value, trace crm.Record)
}

func traceOf(rec crm.Record, attribute string) crm.Record {
	if !rec.Has(attribute) {
		return nil
	}
	return crm.Record{attribute: rec[attribute]}
}
