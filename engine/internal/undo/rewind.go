package undo

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"nesso/engine/internal/closing"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrNothingSince means that nothing has been written since the point of a rewind.
var ErrNothingSince = report.Say("rewind.nothing")

// Request says how far a rewind goes, and for what.
type Request struct {
	// Entry is the first journal entry to take back. When it is 0, that is the first from Date on.
	Entry int64
	Date  time.Time
	// Fields, by name or by their column, and Keys narrow the rewind. Empty is all.
	Fields, Keys []string
	// OneValue keeps a field's name from covering the other phone numbers or addresses that are mapped to it.
	OneValue bool
	// Withdraw takes the records that were created since out of play.
	Withdraw bool
	// Unlinking says that the record is about to lose its key, so that no run will write these values again.
	Unlinking bool
}

// Rewind takes back every write from a journal entry on.
func Rewind(ctx context.Context, l *work.Locked, request Request) (report.Undo, error) {
	j := l.Job
	if err := j.Brake(); err != nil {
		return report.Undo{}, err
	}
	from, fingerprint, err := findPoint(ctx, j, request)
	if err != nil {
		return report.Undo{}, err
	}
	if want := j.Options.Fingerprint; want != "" && want != fingerprint {
		return report.Undo{}, report.Say("rewind.changed")
	}
	// A misspelt field must leave no entry in the journal.
	if err := j.Connect(ctx); err != nil {
		return report.Undo{}, err
	}
	u, err := newRewinding(j, from.ID, request)
	if err != nil {
		return report.Undo{}, err
	}
	return journaled(ctx, l, report.RewindRun, func() error {
		j.Note(point(j, from, u.span)...)
		// What is left of an interrupted night is no part of the next one.
		j.Scope.State.OpenNight = 0
		if err := l.Update(ctx, func(tx *store.Tx) { tx.BeginRewind(j.Scope.ID, l.Entry.ID, u.span) }); err != nil {
			return err
		}
		return u.write(ctx, l)
	})
}

// PreviewRewind says what Rewind would put back, keep and withdraw. Its notes say how far back it goes.
func PreviewRewind(ctx context.Context, j *work.Job, request Request) (*work.Result, error) {
	from, fingerprint, err := findPoint(ctx, j, request)
	if err != nil {
		return nil, err
	}
	if err := foresee(ctx, j); err != nil {
		return nil, err
	}
	u, err := newRewinding(j, from.ID, request)
	if err != nil {
		return nil, err
	}
	j.Note(point(j, from, u.span)...)
	result, err := u.preview(ctx)
	if err == nil {
		result.Fingerprint = fingerprint
	}
	return result, err
}

func when(j *work.Job, t time.Time) string { return j.Options.Language.Time(t.In(j.Now().Location())) }

func point(j *work.Job, from store.Entry, span store.Span) []report.Message {
	said := []report.Message{report.Say("rewind.point").Num("entry", int(from.ID)).With("when", when(j, from.Started))}
	for _, field := range span.Fields {
		said = append(said, report.Say("rewind.for_field").With("field", field))
	}
	if len(span.Keys) > 0 {
		said = append(said, report.Say("rewind.for_keys").Count(len(span.Keys)))
	}
	return said
}

// findPoint gives the first entry to take back, and a fingerprint that changes with the next entry that writes.
// It refuses a point from which the history is not whole.
func findPoint(ctx context.Context, j *work.Job, request Request) (from store.Entry, fingerprint string, err error) {
	keptFrom, lastWriter, err := j.Store.Kept(ctx, j.Scope.ID)
	if err != nil {
		return from, "", err
	}
	oldest, err := j.Store.FirstEntry(ctx, j.Scope.ID, 0, keptFrom)
	if err != nil {
		return from, "", err
	}
	if from, err = j.Store.FirstEntry(ctx, j.Scope.ID, request.Entry, request.Date); err != nil {
		return from, "", err
	}
	reach := report.Say("rewind.no_history")
	if oldest.ID != 0 {
		reach = report.Say("rewind.reach").Num("entry", int(oldest.ID)).With("when", when(j, oldest.Started))
	}
	byDate, tooOld := request.Entry == 0, j.Now().AddDate(0, 0, -j.Setup.Settings.KeepDays)
	switch {
	case !byDate && from.ID != request.Entry:
		err = report.Say("rewind.no_entry").Num("entry", int(request.Entry)).With("id", j.Integration.ID).Because(reach)
	case !byDate && from.Started.Before(keptFrom),
		byDate && (request.Date.Before(keptFrom) || request.Date.Before(tooOld) && request.Date.Before(oldest.Started)):
		err = report.Say("rewind.beyond").Because(reach)
	case from.ID == 0 || lastWriter < from.ID:
		err = ErrNothingSince
	case len(request.Keys) > 0:
		err = anyKeyWritten(ctx, j, store.Span{From: from.ID, Keys: request.Keys})
	}
	return from, strconv.FormatInt(lastWriter, 10), err
}

// anyKeyWritten stops a rewind that has nothing to do for its codes. Codes that the whole history lacks may be
// misspelt, so that is a failure.
func anyKeyWritten(ctx context.Context, j *work.Job, span store.Span) error {
	written, err := j.Store.WrittenIn(ctx, j.Scope.ID, span)
	if err != nil || len(written) > 0 {
		return err
	}
	intents, err := j.Store.Intents(ctx, j.Scope.ID)
	if err != nil || slices.ContainsFunc(intents, func(w store.Write) bool { return span.Has(&w) }) {
		return err
	}
	span.From = 1
	if written, err = j.Store.WrittenIn(ctx, j.Scope.ID, span); err != nil || len(written) > 0 {
		return cmp.Or(err, error(ErrNothingSince))
	}
	return report.Say("rewind.key_unwritten").With("key", strings.Join(span.Keys, ", "))
}

func newRewinding(j *work.Job, from int64, request Request) (*undoing, error) {
	in, entity := j.Integration.Integration, j.Reader.Entity
	span := store.Span{From: from, Keys: slices.Compact(slices.Sorted(slices.Values(request.Keys)))}
	slots := rule.Slots(in.Mapping)
	for _, name := range request.Fields {
		// A field's name covers each of its mapping rows.
		span.Fields = append(span.Fields, slices.DeleteFunc(slices.Clone(slots), func(slot string) bool { return request.OneValue || slot == name || rule.SlotField(slot) != name })...)
		isColumn := func(row rule.MappingRow) bool { return source.SameColumn(row.Column, name) }
		if i := slices.IndexFunc(in.Mapping, isColumn); i >= 0 && entity.Fields[name] == nil {
			name = slots[i]
		}
		if _, err := convert.FieldOf(j.Schema, in, name); err != nil {
			return nil, err
		}
		if slices.Contains(entity.WithdrawnBy(), name) {
			return nil, report.Say("rewind.own_field").With("field", name)
		}
		span.Fields = append(span.Fields, name)
	}
	u := newUndoing(j, span)
	u.unlinking, u.withdraw, u.tag = request.Unlinking, request.Withdraw, crm.WithdrawnTag(in.ID, from)
	if in.Close == nil && u.withdraw {
		in.Close = &rule.Close{Field: entity.Own(crm.StatusField), Closed: "Closed", Open: "Active"} // as prepare makes it
	}
	status, _ := closing.Status(j.Schema, in) // there may be none
	u.rewinder = &plan.Rewinder{
		Entity: entity, Closing: status, Named: span.Fields, Unique: u.unique.fields,
		Badge: report.Say("rewind.badge").With("tag", u.tag).In(j.Options.Language),
	}
	if u.withdraw && entity.WithdrawnBy() == nil {
		return nil, report.Say("convert.not_prepared").With("entity", entity.Name).With("field", entity.Own(crm.BadgeField)).
			Offer(report.PrepareEntity, entity.Name)
	}
	return u, nil
}

// howToFind tells an administrator how to list the withdrawn records in Espo.
func (u *undoing) howToFind() report.Message {
	entity, lang := u.job.Reader.Entity, u.job.Options.Language
	badge := entity.Fields[entity.Own(crm.BadgeField)]
	return report.Say("rewind.find").With("entity", cmp.Or(entity.Labels[lang], entity.Name)).
		With("label", cmp.Or(badge.Labels[lang], badge.Name)).With("tag", u.tag)
}
