package plan

import (
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/report"
)

// Reshaping is how Espo, by a Formula as a rule, changed a value that Nesso sent. Its values are stored.
type Reshaping uint8

const (
	// Respelt is another form of the same value: letter case, spacing, punctuation or rounding.
	Respelt Reshaping = iota + 1
	// Replaced is any other value.
	Replaced
)

// Agrees says whether a record's value is the source's, or what Espo made of it when Nesso last sent it.
// When it is neither and the source's value has not changed, someone has edited the field.
func (m FieldMemory) Agrees(field convert.Field, stored, source convert.Value) bool {
	return field.Same(stored, source) || m.Reshaped != 0 && m.Sent == field.Mark(source) && m.Stored == field.Mark(stored)
}

// watched is a field that is looked at after a write: one that is written, or one that agrees with its row
// and that a Formula may change along with the others.
type watched struct {
	field convert.Field
	// old is the record's value, and meant the one that it is to have.
	old, meant convert.Value
	written    bool
}

// in gives the field's value in a record that has been saved, and whether that is as expected.
func (w watched) in(rec crm.Record) (stored convert.Value, expected bool) {
	f := w.field
	if !w.written {
		stored = f.Stored(rec)
		return stored, f.Same(stored, w.old)
	}
	if f.Same(f.Current(rec, f.Mark(w.meant), w.old), w.meant) {
		return w.meant, true
	}
	return f.Current(rec, f.Mark(w.old), w.meant), false
}

// watchOthers adds to a write the mapped fields that it leaves alone because they agree with the row.
func (p *Planner) watchOthers(d *Decision, values Values) {
	for i, target := range p.Mapping.Targets {
		input, name := values.inputs[i], target.Name()
		if input.Absent || target.Sharing() != convert.NotShared || d.change(name) != nil {
			continue
		}
		if stored := target.Stored(d.Read); d.After.Fields[name].Agrees(target, stored, input.Value) {
			d.watched = append(d.watched, watched{field: target.Field, old: stored, meant: input.Value})
		}
	}
}

func (d *Decision) change(field string) *Change {
	if i := slices.IndexFunc(d.Changes, func(c Change) bool { return c.Field == field }); i >= 0 {
		return &d.Changes[i]
	}
	return nil
}

// Sent gives a write whose answer never came as the decision that it was, to Learn from.
func (f Fields) Sent(action report.Action, changes []Change, after Memory) Decision {
	d := Decision{Action: action, Changes: slices.Clone(changes), After: after.copied()}
	for _, c := range changes {
		if field := f[c.Field]; field != nil {
			d.watched = append(d.watched, watched{field, c.Old, c.New, true})
		}
	}
	return d
}

// Watched are the attributes that Learn needs of a record.
func (d *Decision) Watched() (attributes []string) {
	for _, w := range d.watched {
		attributes = append(attributes, w.field.Attributes()...)
	}
	return attributes
}

// WritesShared says whether the decision writes a field that holds people's values beside Nesso's.
func (d *Decision) WritesShared() bool {
	return slices.ContainsFunc(d.watched, func(w watched) bool { return w.written && w.field.Sharing() != convert.NotShared })
}

// Differs says whether a saved record is not as the decision meant it to be.
func (d *Decision) Differs(rec crm.Record) bool {
	return slices.ContainsFunc(d.watched, func(w watched) bool {
		_, expected := w.in(rec)
		return !expected
	})
}

// NeedsWhole says whether a listed record differs only, perhaps, by what a list leaves out.
func (d *Decision) NeedsWhole(rec crm.Record) bool {
	return slices.ContainsFunc(d.watched, func(w watched) bool {
		_, expected := w.in(rec)
		return !expected && w.field.NeedsWhole(rec, w.field.Mark(w.meant), w.old)
	})
}

// Saved is a record as it was read after a write.
type Saved struct {
	Record crm.Record
	// Edited is true when someone else has saved it since. A difference is then Espo's own doing only if
	// it is one of form, or if the write's Answer showed it already.
	Edited bool
	Answer crm.Record
	// Imported is true after an import, which cuts short a text that an ordinary write refuses.
	Imported bool
}

// fate is what became of one value.
type fate uint8

const (
	asMeant fate = iota
	respelt
	replaced
	lost
	// unclear means that a person's edit may be the cause.
	unclear
)

func (d *Decision) fateOf(w watched, saved Saved) (fate, convert.Value) {
	stored, expected := w.in(saved.Record)
	if expected {
		return asMeant, stored
	}
	f := w.field
	// A record is closed, or open again, only with the very status that says so.
	exact := w.written && (d.Action == report.Close || d.change(f.Name()).Final)
	if !exact && sameButForForm(stored, w.meant) {
		return respelt, stored
	}
	if saved.Edited {
		if echoed, _ := w.in(saved.Answer); saved.Answer == nil || !f.Same(echoed, stored) {
			return unclear, stored
		}
	}
	cut := saved.Imported && strings.HasPrefix(string(w.meant), string(stored))
	dropped := f.Same(stored, w.old) || f.Same(stored, "")
	if exact || w.written && (cut || dropped) && d.After.Fields[f.Name()].Reshaped != Replaced {
		return lost, stored
	}
	return replaced, stored
}

// Loses says whether Espo has not kept one of the values that were written.
func (d *Decision) Loses(saved Saved) bool {
	return slices.ContainsFunc(d.watched, func(w watched) bool {
		fate, _ := d.fateOf(w, saved)
		return fate == lost
	})
}

// Shows says whether a record bears the write's mark in some field. One is proof enough, since a person may
// have changed the others.
func (d *Decision) Shows(saved Saved) bool {
	return slices.ContainsFunc(d.watched, func(w watched) bool {
		fate, stored := d.fateOf(w, saved)
		return w.written && fate != unclear && (fate == asMeant || !w.field.Same(stored, w.old))
	})
}

// KeepShown leaves, of a write that may not have been carried out, the changes that a record shows.
func (d *Decision) KeepShown(saved Saved) {
	for _, w := range d.watched {
		if fate, stored := d.fateOf(w, saved); w.written && (fate == unclear || w.field.Same(stored, w.old)) {
			d.forget(w.field.Name())
		}
	}
}

// Learn puts what Espo stored in place of what was sent, in the history and in the memory. It gives the
// reason for a reject when Espo did not keep a value; the changes are then those that it did make.
func (d *Decision) Learn(saved Saved) (refusal *report.Message) {
	for _, w := range d.watched {
		name := w.field.Name()
		fate, stored := d.fateOf(w, saved)
		change := d.change(name)
		if change != nil && fate != asMeant && fate != unclear {
			change.New, change.NewText = stored, shownIfOther(w.field, saved.Record, stored)
		}
		switch fate {
		case asMeant, unclear:
			if w.written {
				d.rememberStored(w, 0, "")
			}
		case respelt:
			d.rememberStored(w, Respelt, stored)
		case replaced:
			if d.rememberStored(w, Replaced, stored); w.written {
				d.Warnings = append(d.Warnings, report.Say("row.replaced").With("field", name))
			}
		case lost:
			if refusal == nil {
				refusal = new(report.Say("row.not_kept").With("field", name))
			}
			if d.After.Hash = 0; d.Action == report.Close {
				d.After.Flags &^= Closed
			} else if change.Final {
				d.After.Flags |= Closed
			}
			if w.field.Same(stored, w.old) {
				d.forget(name)
			}
		}
	}
	return refusal
}

// forget takes a change that did not happen out of the write.
func (d *Decision) forget(name string) {
	field := d.After.Fields[name]
	field.Ours = d.change(name).WasOurs
	d.After.setField(name, field)
	d.Changes = slices.DeleteFunc(slices.Clone(d.Changes), func(c Change) bool { return c.Field == name })
	d.watched = slices.DeleteFunc(slices.Clone(d.watched), func(w watched) bool { return w.field.Name() == name })
}

func (d *Decision) rememberStored(w watched, how Reshaping, stored convert.Value) {
	memories := []*Memory{&d.After}
	if d.Back != nil {
		memories = append(memories, &d.Back.After)
	}
	for _, memory := range memories {
		field := memory.Fields[w.field.Name()]
		if field.Reshaped, field.Sent, field.Stored = how, "", ""; how != 0 {
			field.Sent, field.Stored = w.field.Mark(w.meant), w.field.Mark(stored)
		}
		memory.setField(w.field.Name(), field)
	}
}

func sameButForForm(stored, sent convert.Value) bool {
	a, errA := strconv.ParseFloat(string(stored), 64)
	b, errB := strconv.ParseFloat(string(sent), 64)
	if errA == nil && errB == nil {
		_, decimals, _ := strings.Cut(string(stored), ".")
		return math.Abs(a-b) <= 0.500001*math.Pow10(-len(decimals))
	}
	bare := func(v convert.Value) string {
		return strings.Map(func(r rune) rune {
			if unicode.IsLetter(r) || unicode.IsDigit(r) {
				return r
			}
			return -1
		}, convert.Likeness(string(v)))
	}
	return stored != "" && sent != "" && bare(stored) == bare(sent)
}
