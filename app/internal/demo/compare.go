package demo

import (
	"context"

	"nesso/app/internal/person"
	"nesso/engine/report"
)

// Comparison is one field of one customer around a step. Before and After are read from the CRM.
type Comparison struct {
	Name   string         `json:"name"`
	Field  string         `json:"field"`
	Before report.Message `json:"before"`
	// File is what the ERP sent. It has no code in a step that reads no file.
	File  report.Message `json:"file,omitzero"`
	After report.Message `json:"after"`
	// Why has no code when the field has not fared as the story expects.
	Why report.Message `json:"why,omitzero"`
}

// Changed says whether the step changed the field.
func (c Comparison) Changed() bool { return c.Before.In(report.English) != c.After.In(report.English) }

// watch is a field to compare, and what the story expects of it.
type watch struct {
	number    int
	field     string
	file, why report.Message
	changes   bool
}

func changes(number int, field string, file report.Message, why string) watch {
	return watch{number, field, file, report.Say(why), true}
}

func stays(number int, field string, file report.Message, why string) watch {
	return watch{number, field, file, report.Say(why), false}
}

var (
	noFile    report.Message
	notInFile = report.Say("demo.not_in_file")
)

func cell(value string) report.Message {
	if value == "" {
		return report.Say("demo.empty")
	}
	return report.Say("demo.value").With("value", value)
}

// around reads some fields from the CRM, acts, and reads them again.
func (s *scene) around(ctx context.Context, act func(context.Context) error, watches ...watch) (err error) {
	compared := make([]Comparison, len(watches))
	for i, w := range watches {
		compared[i] = Comparison{Name: s.story.cast[w.number].name, Field: w.field, File: w.file}
		if w.number == twin {
			compared[i].Name = typedName
		}
		if compared[i].Before, err = s.read(ctx, w); err != nil {
			return err
		}
	}
	if err := act(ctx); err != nil {
		return err
	}
	for i, w := range watches {
		if compared[i].After, err = s.read(ctx, w); err != nil {
			return err
		}
		if compared[i].Changed() == w.changes {
			compared[i].Why = w.why
		}
	}
	s.Comparisons = compared
	return nil
}

// read spells a field's value as Espo's page shows it.
func (s *scene) read(ctx context.Context, w watch) (_ report.Message, err error) {
	var found []person.Record
	if c := s.story.cast[w.number]; w.number == twin { // it was typed in, and has no key
		found, err = s.Person.Find(ctx, "Account", vatField, c.vat, w.field)
	} else {
		found, err = s.Person.Find(ctx, "Account", keyField, customers+":"+c.code, w.field)
	}
	if len(found) == 0 {
		return report.Say("demo.not_in_crm"), err
	}
	value := found[0].Values[w.field]
	if label, known := statusLabels[value]; known && w.field == statusField {
		return label, nil
	}
	return cell(value), nil
}
