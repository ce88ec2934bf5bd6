package app

import (
	"context"

	"nesso/engine/report"
)

var errNotPractising = report.Say("app.not_practising")

// PracticeRecord is a record of the practice CRM, with its fields as a person reads them.
type PracticeRecord struct {
	ID     string
	Values map[string]string
}

// PracticeRecords gives a page of the practice CRM's records by name, and how many the search finds.
func (a *App) PracticeRecords(ctx context.Context, entity string, fields []string, search string, offset, limit int) ([]PracticeRecord, int, error) {
	if !a.Practising() {
		return nil, 0, errNotPractising
	}
	listed, total, err := a.Engine.practice.person.List(ctx, entity, fields, search, offset, limit)
	records := make([]PracticeRecord, len(listed))
	for i, record := range listed {
		records[i] = PracticeRecord(record)
	}
	return records, total, err
}

// EditPracticeRecord saves a record as a person would. The empty id creates one. "" clears a field, and a
// link takes the name of its record.
func (a *App) EditPracticeRecord(ctx context.Context, entity, id string, values map[string]string) error {
	if !a.Practising() {
		return errNotPractising
	}
	if id != "" {
		return a.Engine.practice.person.Edit(ctx, entity, id, values)
	}
	_, err := a.Engine.practice.person.Create(ctx, entity, values)
	return err
}
