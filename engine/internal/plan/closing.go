package plan

import (
	"slices"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Closing is the status field and its two values.
type Closing struct {
	Field        convert.Field
	Closed, Open convert.Value
}

func (c *Closing) isClosed(rec crm.Record) bool { return c.Field.Same(c.Field.Stored(rec), c.Closed) }

// reopen opens a record that Nesso closed. One that a person closed while its row was listed stays closed;
// with no memory to tell the two apart, the source is believed.
func (p *Planner) reopen(d *Decision, memory Memory, rec crm.Record) {
	if p.Closing == nil {
		return // the key stays Closed, for the day that the status field can be used again
	}
	d.After.Flags &^= Closed
	status := p.Closing.Field
	// Another source's close counts for a row that is back or has just been linked, and so has no hash.
	byNesso := memory.Flags.Has(Closed) || memory.Elsewhere.Closed && memory.Hash == 0
	if !p.Closing.isClosed(rec) || p.yields(rec, status.Name()) || (!byNesso && memory.RecordID != "" && !p.lostStatus(status, p.Closing.Closed, memory, rec)) {
		return
	}
	if i := slices.IndexFunc(d.Changes, func(c Change) bool { return c.Field == status.Name() }); i >= 0 {
		d.Action, d.Changes[i].Final = report.Reopen, true
		return
	}
	if slices.ContainsFunc(p.Mapping.Targets, func(t convert.Target) bool { return t.Name() == status.Name() }) {
		return // the status has a column of its own, which decides
	}
	d.Action = report.Reopen
	d.set(status, rec, Change{Old: status.Stored(rec), New: p.Closing.Open, Final: true})
}

// Close decides a key whose row has left the source. Where there is no one open record to close, nothing
// is written and the action is Unchanged.
func (p *Planner) Close(identity string, memory Memory, records []crm.Record) Decision {
	d := p.close(identity, memory, records)
	d.endListedDrift(memory)
	return d
}

func (p *Planner) close(identity string, before Memory, records []crm.Record) Decision {
	memory := before
	if memory.Hash != p.VacatedHash() {
		memory.Hash = 0
	}
	if len(records) > 1 {
		why := report.Say("row.key_on_several").Naming(Pointers(records, p.KeyField()))
		return Decision{Row: Row{Identity: identity}, Action: report.Unchanged, After: memory, Warnings: []report.Message{why}}
	}
	memory.Flags = memory.Flags&^(AskToClose|Doubts) | Closed | Absent
	if len(records) == 0 {
		return Decision{Row: Row{Identity: identity}, Action: report.Unchanged, After: memory}
	}
	rec := records[0]
	if p.leavesOpen(before, rec) {
		// The key is not Closed, so each whole list asks again whether the other source still has the record.
		if !before.Flags.Has(Closed) || !p.Closing.isClosed(rec) {
			memory.Flags &^= Closed
		}
		d := about(identity, report.Unchanged, rec, memory)
		d.LeftOpen = !before.Flags.Has(Absent)
		return d
	}
	if p.Closing.isClosed(rec) {
		return about(identity, report.Unchanged, rec, memory)
	}
	if d, reopened := p.reopenedByPerson(identity, before, memory, rec); reopened {
		return d
	}
	d := about(identity, report.Close, rec, memory)
	d.set(p.Closing.Field, rec, Change{Old: p.Closing.Field.Stored(rec), New: p.Closing.Closed})
	p.Sign(&d)
	return d
}
