package plan

import (
	"cmp"
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Row is a row that has to be looked at.
type Row struct {
	Identity string
	Part     int
	Line     int
	Hash     Hash
	Cells    []source.Cell
	All      []string
	// Known is true when the key had a record before this run.
	Known bool
	// Doubts, when set, are the only reason to look at the row: it is as it was last time.
	Doubts Flags
	// Problem rejects the row before its cells are looked at.
	Problem *report.Message
	// Untrusted is true when Identity cannot be trusted.
	Untrusted bool
	// Sent are the source's own cells. It is nil unless a correction stands in for one of Cells.
	Sent []source.Cell
	// Listed gives, by field, the text of each rejected cell that is listed for the key.
	Listed map[string]string
	// AsBefore is true when the row has not changed, and is looked at only for those fields.
	AsBefore bool
	// Again is true when the row has gone through in this run, and is back for the links that had to wait.
	Again bool
}

// Decision is what to do about one key.
type Decision struct {
	Row      Row
	Action   report.Action
	Name     string
	RecordID string
	// Changes are the fields to write, and Patch the request that writes them. Patch is nil when
	// nothing is to be sent.
	Changes []Change
	Patch   crm.Record
	Version int
	// Later are the links that wait for a record which the run has yet to create.
	Later []Change
	// Read is the record as it was read, and nil for a create.
	Read crm.Record
	// Alone is true for a write that an import must not carry.
	Alone   bool
	watched []watched
	// After is what to remember once the decision has been carried out.
	After Memory
	// FailedBefore is true when Espo failed on this key's last write too.
	FailedBefore bool
	// LeftOpen is true for a key that has just left the list, and whose record another source still has.
	LeftOpen bool
	// Replaces is the identity whose record a link takes over.
	Replaces string
	// StillRejected is set for a webhook call that goes through alone, and rejects what earlier calls left unwritten.
	StillRejected *Decision

	// Drift is what people have edited, NewDrift how much of it is not listed yet, and DriftEnded names the
	// listed fields that no longer differ.
	Drift      []Drift
	NewDrift   int
	DriftEnded []string

	Conflicts []Conflict
	// Saved goes with them, when a person was the last to save the record.
	Saved Save
	// Agreed names the Espo-owned fields on which both sides now say the same.
	Agreed   []string
	Back     *Back
	Reject   *report.Reject
	Warnings []report.Message
	// CellRejects are the cells that the row goes without, and Mended the listed fields that are no longer among them.
	CellRejects []CellReject
	Mended      []string
	// Kept are the fields that an undo leaves, because someone has changed them since.
	Kept []Change
}

// Change is one field of a write. It is stored in the history.
type Change struct {
	Field string        `json:"field"`
	Old   convert.Value `json:"old,omitempty"`
	New   convert.Value `json:"new,omitempty"`
	// OldText and NewText are set where a person reads something other than the value, as for links.
	OldText string `json:"old_text,omitempty"`
	NewText string `json:"new_text,omitempty"`
	// WasOurs is what FieldMemory.Ours said before.
	WasOurs convert.Mark `json:"was_ours,omitempty"`
	// WasSiblings marks what the field's other mapping rows owned before.
	WasSiblings convert.Mark `json:"was_siblings,omitempty"`
	// Trace is what else undo has to know of the record as it was. Few fields leave one.
	Trace crm.Record `json:"trace,omitempty"`
	// Final is true for the status of a reopened record, since undo never closes one.
	Final bool `json:"final,omitempty"`
	// Links is true for the key that ties a row to a record which it did not create. Nothing takes it back.
	Links bool `json:"links,omitempty"`
	// Mark, which only a conflict has, and Unique let a change be settled or undone without the mapping.
	Mark   convert.Mark `json:"mark,omitempty"`
	Unique bool         `json:"unique,omitempty"`
	// Both is a conflict's two texts as one, where the field can hold that.
	Both convert.Value `json:"both,omitempty"`
}

// Shown gives the change as a person reads it.
func (c Change) Shown(action report.Action) report.Change {
	return report.Change{Action: action, Field: c.Field, Old: cmp.Or(c.OldText, string(c.Old)), New: cmp.Or(c.NewText, string(c.New))}
}

// Conflict is a change that waits for a person: Old is Espo's value and New the source's.
type Conflict = Change

// Back is what write-back does to one row.
type Back struct {
	Edits   []source.Edit
	Changes []report.Change
	// After is what to remember once the source has taken the edits.
	After Memory
}

// Shown gives the decision as a person reads it.
func (d *Decision) Shown() report.Row {
	row := report.Row{
		Key: d.Row.Identity, Name: d.Name, RecordID: d.RecordID, Line: d.Row.Line,
		Action: d.Action, Reject: d.Reject, Warnings: d.Warnings, NewDrift: d.NewDrift,
	}
	for _, cell := range d.CellRejects {
		row.CellRejects = append(row.CellRejects, cell.Reject)
	}
	row.Changes = slices.Grow(row.Changes, len(d.Changes))
	for _, changes := range [][]Change{d.Changes, d.Later} {
		for _, change := range changes {
			row.Changes = append(row.Changes, change.Shown(d.Action))
		}
	}
	for _, conflict := range d.Conflicts {
		row.Changes = append(row.Changes, conflict.Shown(report.Queue))
	}
	for _, drift := range d.Drift {
		row.Changes = append(row.Changes, drift.Shown(report.Drift))
	}
	for _, kept := range d.Kept {
		row.Changes = append(row.Changes, kept.Shown(report.Keep))
	}
	if d.Back != nil {
		row.Changes = append(row.Changes, d.Back.Changes...)
	}
	slices.SortStableFunc(row.Changes, func(a, b report.Change) int { return urgency(b) - urgency(a) })
	return row
}

func urgency(c report.Change) int {
	if c.Clears() || c.Action == report.Queue {
		return 1
	}
	return 0
}

// Refuse turns the decision into a reject.
func (d *Decision) Refuse(field string, why report.Message, choices ...report.Choice) {
	*d = Decision{Row: d.Row, Action: report.Rejected, Name: d.Name, RecordID: d.RecordID, Reject: &report.Reject{
		Level: report.RowLevel, Line: d.Row.Line, Key: d.Row.Identity, Field: field, Message: why, Choices: choices,
	}}
}

// set adds one field to the write. A change that comes with a trace is an undo.
func (d *Decision) set(field convert.Field, rec crm.Record, change Change) {
	if d.Patch == nil {
		d.Patch = crm.Record{}
	}
	change.Field = field.Name()
	tracer, traces := field.(convert.Tracer)
	switch {
	case traces && change.Trace != nil:
		tracer.PutBack(d.Patch, rec, change.Old, change.New, change.Trace)
		change.Trace = tracer.Trace(rec)
	case traces:
		change.Trace = tracer.Trace(rec)
		fallthrough
	default:
		field.Put(d.Patch, rec, change.Old, change.New)
	}
	d.Changes = append(d.Changes, change)
	d.watched = append(d.watched, watched{field, change.Old, change.New, true})
}

const createdBy, modifiedBy = "createdById", "modifiedById"

// about starts a decision on a record that exists.
func about(identity string, action report.Action, rec crm.Record, memory Memory) Decision {
	failedBefore := memory.Flags.Has(FailedBefore)
	memory.RecordID, memory.Flags = rec.ID(), memory.Flags&^FailedBefore
	if editor := rec.Text(modifiedBy); editor != "" && editor != rec.Text(createdBy) {
		memory.Flags |= Edited
	}
	return Decision{
		Row: Row{Identity: identity}, Action: action, FailedBefore: failedBefore,
		Name: rec.Text("name"), RecordID: rec.ID(), Version: rec.Version(), Read: rec, After: memory.copied(),
	}
}

// shownIfOther gives how a record shows a value, where that is not the value itself.
func shownIfOther(field convert.Field, rec crm.Record, v convert.Value) string {
	shown := field.Shown(rec)
	if several, ok := field.(convert.Several); ok {
		shown = several.Describe(rec, v)
	}
	if shown != string(v) && (v != "" || field.Sharing() == convert.NotShared) {
		return shown
	}
	return ""
}
