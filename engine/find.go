package engine

import (
	"context"
	"slices"

	"nesso/engine/internal/config"
	"nesso/engine/internal/find"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Find looks for a customer by name, code or VAT number, in every inbound integration or, unless id is empty, in
// that one. When Espo does not answer it goes by the data folder, and says so.
func (e *Engine) Find(ctx context.Context, id, text string) (report.Found, error) {
	s, err := config.Load(ctx, e.data)
	if err == nil && id != "" {
		_, err = s.Integration(id)
	}
	if err != nil {
		return report.Found{}, err
	}
	var jobs []*work.Job
	var notes []report.Message
	for _, in := range s.Integrations {
		if in.Draft || in.Direction == rule.Outbound || id != "" && in.ID != id {
			continue
		}
		j, err := work.New(ctx, e.data, s, in, RunOptions{})
		if err != nil {
			return report.Found{}, err
		}
		held, err := e.heldInput(ctx, s, in)
		if err != nil {
			return report.Found{}, err
		}
		jobs, notes = append(jobs, j), append(notes, held...)
	}
	found, err := find.Search(ctx, jobs, text)
	found.Notes = append(found.Notes, notes...)
	return found, err
}

// Customer tells what each field of a key's record holds, since when and from where, and why its row is held back.
func (e *Engine) Customer(ctx context.Context, id, key string) (report.Customer, error) {
	j, err := work.OpenRunnable(ctx, e.data, id, RunOptions{})
	if err != nil {
		return report.Customer{}, err
	}
	if j.Integration.Direction == rule.Outbound {
		return report.Customer{}, report.Say("find.outbound").With("name", j.Integration.Title())
	}
	customer, err := find.Customer(ctx, j, key)
	if err != nil {
		return customer, err
	}
	held, err := e.heldInput(ctx, j.Setup, j.Integration)
	for _, why := range held {
		customer.Holds = append(customer.Holds, report.Hold{Grade: report.Waits, Why: why, List: report.PreviewList})
	}
	return customer, err
}

// heldInput tells when the latest input has not reached Espo, since no search sees its rows.
func (e *Engine) heldInput(ctx context.Context, s *config.Setup, in store.Integration) ([]report.Message, error) {
	state, err := e.stateOf(ctx, s, in)
	held := []report.Condition{
		report.IsFailed, report.IsInterrupted, report.IsFileLost, report.IsRejected, report.IsSuspect, report.IsTakenOver,
		report.IsUnwritten, report.IsLate, report.IsStopped, report.IsReadMode,
	}
	for _, mark := range state.Standing().Marks {
		if slices.Contains(held, mark.Condition) {
			return []report.Message{report.Say("find.held").With("name", in.Title()).Because(mark.Word)}, err
		}
	}
	return nil, err
}

// PutBack brings back the Before of one of a Customer's fields. It is a rewind of that field alone, so the brakes
// stop it, the journal has it, and a value that someone has changed meanwhile is left.
func (e *Engine) PutBack(ctx context.Context, customer report.Customer, field report.FieldValue, options RunOptions) (report.Undo, error) {
	if !field.CanPutBack {
		return report.Undo{}, whyNotPutBack(field).With("field", field.Field)
	}
	request := Rewinding{Entry: field.Entry, Keys: []string{customer.Key}, Fields: []string{field.Field}, OneValue: true}
	done, err := e.Rewind(ctx, customer.Integration, request, options)
	switch {
	case err != nil || done.Restored > 0:
		return done, err
	case len(done.Notes) > 0:
		return done, done.Notes[0]
	}
	return done, report.Say("find.back.changed").With("field", field.Field)
}

func whyNotPutBack(field report.FieldValue) report.Message {
	switch {
	case field.Origin == report.FromEspo:
		return report.Say("find.back.not_ours")
	case field.By != "":
		return report.Say("find.back.other").With("name", field.By)
	}
	return report.Say("find.back.no_earlier")
}
