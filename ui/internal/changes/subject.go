// Package changes shows rows and their field changes the same way wherever they appear: in a preview,
// in the journal, and before an undo or a link.
package changes

import (
	"context"
	"time"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/records"
	"nesso/ui/internal/screen"
)

// How long Read waits for Espo's labels: Briefly on a screen that works without Espo, Patiently on one that does not.
const (
	NotAtAll  time.Duration = 0
	Briefly                 = app.LabelWait
	Patiently               = 30 * time.Second
)

// Subject is the integration that some rows belong to, with what it takes to show them.
type Subject struct {
	rule.Integration
	// TakesFiles is true when a file from anywhere can be previewed and run.
	TakesFiles bool
	// Kind is that of its connection.
	Kind rule.Kind

	env    *screen.Env
	espo   report.Espo
	labels app.Labels
}

// Read looks an integration up, off the UI goroutine. Where Espo does not answer, fields go by their names.
func Read(ctx context.Context, env *screen.Env, id string, wait time.Duration) (*Subject, error) {
	saved, err := env.App.State(ctx)
	if err != nil {
		return nil, err
	}
	s := &Subject{Integration: rule.Integration{ID: id}, env: env, espo: saved.Overview.Espo, labels: env.App.Labels(ctx, id, env.Lang, wait)}
	in, err := app.FindIntegration(saved.Config, id)
	if err != nil {
		return s, nil // the journal outlives an integration
	}
	s.Integration, s.TakesFiles, s.Kind = in, TakesFiles(saved.Config, in), saved.Connection(in.Connection).Kind
	s.shortenParts()
	return s, nil
}

// shortenParts has "City" stand for "City (Billing Address)", which no column has room for, where the
// integration writes one address and nothing else of that name.
func (s *Subject) shortenParts() {
	var fields []string
	for _, row := range s.Mapping {
		fields = append(fields, row.Field)
	}
	if s.Close != nil {
		fields = append(fields, s.Close.Field)
	}
	written := app.Labels{}
	for _, name := range fields {
		written[name] = s.labels[name]
	}
	for name, field := range written {
		alone := field.Whole != ""
		for _, other := range written {
			alone = alone && other.Label != field.Part && (other.Whole == "" || other.Whole == field.Whole)
		}
		if alone {
			field.Label, field.Whole = field.Part, ""
			s.labels[name] = field
		}
	}
}

// TakesFiles says whether it is worth offering an integration a file.
func TakesFiles(config rule.Config, in rule.Integration) bool {
	return !in.Draft && config.Connection(in.Connection).Kind.Can(rule.HasLocalFolder)
}

// Label is what Espo calls a field.
func (s *Subject) Label(field string) string { return s.labels.Of(field) }

// Text is a field's value as Espo's pages show it.
func (s *Subject) Text(field, value string) string { return s.labels.Value(field, value) }

// worded gives a change with its values as Espo's pages show them.
func (s *Subject) worded(change report.Change) report.Change {
	change.Old, change.New = s.Text(change.Field, change.Old), s.Text(change.Field, change.New)
	return change
}

// Value shows a field's value by Espo's label for it, or that it has none.
func (s *Subject) Value(field, value string) kit.Cell { return Value(s.env, s.Text(field, value)) }

// Wording words messages with Espo's labels for the fields and options that they name.
func (s *Subject) Wording() report.Wording {
	wording := s.env.Wording(s.Label)
	wording.Option = s.Text
	return wording
}

// Say gives a message in that wording.
func (s *Subject) Say(m report.Message) string { return s.Wording().Say(m) }

// Open shows a record: in the browser or, for the practice CRM, which has no pages, in a form.
func (s *Subject) Open(recordID, name string) {
	if s.env.App.Practising() {
		records.Open(s.env, s.Entity, recordID, name)
		return
	}
	s.env.OpenURL(s.espo.RecordURL(s.Entity, recordID))
}

// OpenLabel is the name of a button that calls Open.
func (s *Subject) OpenLabel() string {
	if s.env.App.Practising() {
		return s.env.T("ui.row.open_practice")
	}
	return s.env.T("ui.row.open")
}
