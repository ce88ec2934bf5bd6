package plan

import (
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Agrees says whether a record has come to hold the source's side of a conflict.
func Agrees(field convert.Field, rec crm.Record, conflict Conflict) bool {
	return field.Same(field.Current(rec, "", conflict.New), conflict.New)
}

// KeepEspo gives what to remember of a conflict that a person settled for Espo.
func KeepEspo(conflict Conflict, memory Memory) Memory {
	field := memory.Fields[conflict.Field]
	field.Seen, field.Kept, field.Refused = true, true, conflict.Mark
	memory = memory.copied()
	memory.setField(conflict.Field, field)
	return memory
}

// KeepSource decides a conflict for the source. If Espo's value is no longer the one that was shown,
// nothing is written and the decision holds the conflict as it stands now.
func (p *Planner) KeepSource(identity string, field convert.Field, conflict Conflict, siblings []Sibling, memory Memory, rec crm.Record) Decision {
	d := about(identity, report.Settle, rec, memory)
	stored := field.Stored(rec)
	if Agrees(field, rec, conflict) || p.yields(rec, conflict.Field) {
		d.Agreed = []string{conflict.Field}
		return d
	}
	if !field.Same(stored, conflict.Old) {
		conflict.Old, conflict.OldText = stored, shownIfOther(field, rec, stored)
		conflict.Both = Both(p.Mapping.Entity, field, conflict)
		d.Conflicts, d.Saved = []Conflict{conflict}, p.LastSave(rec)
		return d
	}
	remembered := memory.Fields[conflict.Field]
	change := conflict
	change.Both = ""
	change.Old, change.WasOurs = field.Current(rec, remembered.Ours, conflict.New), remembered.Ours
	spared := listedBy(siblings, memory, convert.Without(field, change.Old, change.New))
	if len(spared) > 0 {
		change.Old = convert.Joined(convert.Without(field, change.Old, convert.Joined(spared)))
	}
	change.OldText = shownIfOther(field, rec, change.Old)
	remembered = d.replace(convert.Target{Field: field}, remembered, change, rec)
	d.After.setField(conflict.Field, remembered)
	d.handOver(spared, siblings, rec)
	d.noteSiblings(memory)
	p.Sign(&d)
	return d
}

// Unlink decides to give a linked record the key that it had before, which is mostly none.
func (p *Planner) Unlink(identity string, rec crm.Record, before string, memory Memory) Decision {
	if old, ours := strings.CutPrefix(before, p.Prefix); ours && old != identity {
		memory.Flags |= Absent
		d := p.Link(old, rec, nil, map[string]Memory{identity: memory})
		d.After.Flags |= Absent
		return d
	}
	d := about(identity, report.Link, rec, Memory{})
	d.Changes = []Change{{Field: p.KeyField(), Old: convert.Value(p.Prefix + identity)}}
	d.Patch = crm.Record{}
	d.Patch.Set(p.KeyField(), nil)
	return d
}

// Link decides to give a record a key. rec is nil when it is gone, holders are the records that carry the
// key now, and memories holds what is remembered of both that key and the record's own.
func (p *Planner) Link(identity string, rec crm.Record, holders []crm.Record, memories map[string]Memory) Decision {
	refused := Decision{Row: Row{Identity: identity}}
	holders = slices.DeleteFunc(slices.Clone(holders), func(other crm.Record) bool { return other.ID() == rec.ID() })
	oldKey := rec.Text(p.KeyField())
	old, ours := strings.CutPrefix(oldKey, p.Prefix)
	previous := memories[old]
	// A source that sends only changes never shows that the old spelling of a respelt code has left.
	dropped := previous.RecordID == "" || previous.Flags.Has(Absent) || AsNumber(old, p.IdentityColumns) == AsNumber(identity, p.IdentityColumns)
	switch {
	case rec == nil:
		refused.Refuse("", report.Say("link.no_record"))
	case len(holders) > 0:
		refused.Refuse("", report.Say("link.key_taken").Naming(Pointers(holders, p.KeyField())))
	case oldKey != "" && old != identity && (!ours || !dropped):
		refused.Refuse("", p.whyTaken(identity, oldKey))
	}
	if refused.Reject != nil {
		return refused
	}
	if !ours {
		previous = Memory{}
	}
	d := about(identity, report.Link, rec, Memory{Flags: previous.Flags & Closed, Fields: previous.Fields})
	if ours && old != identity {
		d.Replaces = old
	}
	d.Changes = []Change{{Field: p.KeyField(), Old: convert.Value(oldKey), New: convert.Value(p.Prefix + identity)}}
	d.Patch = crm.Record{}
	d.Patch.Set(p.KeyField(), p.Prefix+identity)
	return d
}
