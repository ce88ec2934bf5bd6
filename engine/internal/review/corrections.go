package review

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// Correct remembers corrections of rejected rows, all or none. It reads each one's Key, Column, Value and LeaveOut.
func Correct(ctx context.Context, data *datadir.Dir, id string, wanted []report.Correction) error {
	l, err := work.Lock(ctx, data, id, work.Options{})
	if err != nil {
		return err
	}
	defer l.Unlock()
	c, err := newCorrector(ctx, data, l.Job, wanted)
	if err != nil {
		return err
	}
	made := make([]plan.Correction, len(wanted))
	for i, want := range wanted {
		if made[i], err = c.add(want); err != nil {
			return err
		}
	}
	for _, want := range wanted {
		if err := c.check(want); err != nil {
			return err
		}
	}
	return l.Update(ctx, func(tx *store.Tx) {
		for i, want := range wanted {
			tx.AddCorrection(l.Job.Scope.ID, want.Key, made[i], l.Job.Now())
		}
	})
}

// corrector makes corrections, and tries them on their rows.
type corrector struct {
	mapping         *convert.Mapping
	identityColumns int
	rejects         map[string]store.Reject
	corrections     map[string]plan.Corrections
}

func newCorrector(ctx context.Context, data *datadir.Dir, j *work.Job, wanted []report.Correction) (c corrector, err error) {
	keys := make([]string, len(wanted))
	for i, want := range wanted {
		keys[i] = want.Key
	}
	c.identityColumns = len(j.Integration.Identity)
	if c.rejects, err = j.Store.RejectedRows(ctx, j.Scope.ID, keys); err != nil {
		return c, err
	}
	if c.corrections, _, err = j.Store.CorrectionsByKey(ctx, j.Scope.ID); err != nil {
		return c, err
	}
	for _, key := range keys {
		if c.rejects[key].Row.Cells == nil && len(c.corrections[key]) == 0 {
			return c, whyNotCorrectable(ctx, j, key)
		}
	}
	schema, err := config.RecentSchema(ctx, data)
	if err == nil {
		c.mapping, err = convert.Compile(j.Integration.Integration, schema, j.Now())
	}
	return c, err
}

func whyNotCorrectable(ctx context.Context, j *work.Job, key string) error {
	open, err := j.Store.RejectedKeys(ctx, j.Scope.ID)
	switch {
	case err != nil:
		return err
	case key != "" && slices.ContainsFunc(open, func(k store.RejectedKey) bool { return k.Key == key }):
		return report.Say("correct.damaged").With("key", key)
	}
	return report.Say("correct.not_rejected").With("key", key)
}

// column finds a mapped column by its own name, or by that of its field.
func (c corrector) column(name string) int {
	at := source.FindColumn(c.mapping.SourceColumns(), name)
	if i := slices.IndexFunc(c.mapping.Targets, func(t convert.Target) bool { return t.Name() == name }); at < 0 && i >= 0 {
		return slices.Index(c.mapping.Columns, c.mapping.Targets[i].Column)
	}
	return at
}

func (c corrector) add(want report.Correction) (plan.Correction, error) {
	columns, at := c.mapping.Columns, c.column(want.Column)
	switch {
	case at < 0:
		return plan.Correction{}, report.Say("correct.no_column").With("column", want.Column).With("columns", strings.Join(c.mapping.SourceColumns()[c.identityColumns:], ", "))
	case at < c.identityColumns:
		return plan.Correction{}, report.Say("correct.identity").With("column", columns[at])
	}
	var sent source.Cell
	earlier := slices.IndexFunc(c.corrections[want.Key], func(other plan.Correction) bool { return source.SameColumn(other.Column, columns[at]) })
	switch reject := c.rejects[want.Key]; {
	case reject.Row.Cells != nil:
		sent = reject.CellsFor(columns)[at]
	case earlier >= 0:
		sent.Text = c.corrections[want.Key][earlier].Sent
	default:
		return plan.Correction{}, report.Say("correct.not_rejected").With("key", want.Key)
	}
	cell := source.Cell{Text: want.Value}
	if want.LeaveOut {
		cell = source.Cell{Kind: source.Absent}
	}
	made := plan.NewCorrection(columns[at], sent, cell)
	c.corrections[want.Key] = c.corrections[want.Key].With(made)
	return made, nil
}

// check refuses a value that its field would refuse. Links and duplicates are left to the run, which asks Espo.
func (c corrector) check(want report.Correction) error {
	columns, at := c.mapping.Columns, c.column(want.Column)
	for _, target := range c.mapping.Targets {
		if want.LeaveOut && target.Required && (target.Column == columns[at] || target.IsComputed() && target.Reads(at)) {
			return report.Say("correct.required").With("field", target.Name())
		}
	}
	cells, _ := c.corrections[want.Key].Apply(columns, c.rejects[want.Key].CellsFor(columns))
	if !want.LeaveOut {
		cells[at] = source.Cell{Text: want.Value}
	}
	if _, err := c.mapping.Only.Keeps(cells); errors.Is(err, convert.ErrUnjudged) {
		if slices.Equal(c.mapping.UnjudgedFault(report.Explain(err)).Columns, columns[at:at+1]) {
			return report.Say("correct.still_bad").Because(err)
		}
	}
	if err := c.mapping.NewGroup().Add(cells, 0); err != nil && c.rejects[want.Key].Message.Is(convert.ErrUntotalled) {
		if slices.Equal(c.mapping.UnjudgedFault(report.Explain(err)).Columns, columns[at:at+1]) {
			return report.Say("correct.still_bad").Because(err)
		}
	}
	_, _, problems := c.mapping.Convert(cells)
	for _, problem := range problems {
		if slices.Equal(problem.Columns, []int{at}) {
			return report.Say("correct.still_bad").Because(problem.Message)
		}
	}
	return nil
}

// showCorrections has rejects show the corrections that no run has taken yet.
func showCorrections(ctx context.Context, j *work.Job, lists ...[]store.Reject) error {
	all, err := j.Store.Corrections(ctx, j.Scope.ID)
	waiting := map[string][]store.Correction{}
	for _, c := range all {
		if c.Waiting {
			waiting[c.Identity] = append(waiting[c.Identity], c)
		}
	}
	for _, rejects := range lists {
		for i := range rejects {
			for _, c := range waiting[rejects[i].Identity] {
				showCorrection(&rejects[i], c)
			}
		}
	}
	return err
}

func showCorrection(reject *store.Reject, c store.Correction) {
	if reject.Row.Cells == nil {
		return
	}
	isColumn := func(name string) bool { return source.SameColumn(name, c.Column) }
	if at := slices.IndexFunc(reject.Header, isColumn); at >= 0 && at < len(reject.Cells) {
		reject.Cells[at] = c.Cell.Text
	}
	told := report.Say("correct.waiting").With("column", c.Column).With("value", c.Cell.Text)
	if c.Cell.Kind == source.Absent {
		told = report.Say("correct.waiting_left_out").With("column", c.Column)
	}
	sentences := reject.Message.Each()
	reject.Corrected = reject.Corrected || reject.Level == report.RowLevel
	for i, fault := range reject.Faults {
		if slices.ContainsFunc(fault.Columns, isColumn) {
			sentences[i], reject.Faults[i].Corrected, reject.Corrected = told, true, true
		}
	}
	reject.Message = sentences[0]
	reject.Message.More = sentences[1:]
}

func Corrections(ctx context.Context, j *work.Job) ([]report.Correction, error) {
	stored, err := j.Store.Corrections(ctx, j.Scope.ID)
	corrections := make([]report.Correction, len(stored))
	for i, c := range stored {
		corrections[i] = c.Shown()
	}
	return corrections, err
}

// RemoveCorrections removes the corrections of some cells, and says how many. An empty Column stands for all of its key's.
func RemoveCorrections(ctx context.Context, data *datadir.Dir, id string, cells []report.Correction) (int, error) {
	l, err := work.Lock(ctx, data, id, work.Options{})
	if err != nil {
		return 0, err
	}
	defer l.Unlock()
	scope := l.Job.Scope.ID
	stored, _, err := l.Job.Store.CorrectionsByKey(ctx, scope)
	if err != nil {
		return 0, err
	}
	var found []report.Correction
	for _, cell := range cells {
		before := len(found)
		for _, c := range stored[cell.Key] {
			if cell.Column == "" || source.SameColumn(c.Column, cell.Column) {
				found = append(found, report.Correction{Key: cell.Key, Column: c.Column})
			}
		}
		if len(found) == before {
			return 0, report.Say("correct.none_to_remove").With("key", cell.Key)
		}
	}
	return len(found), l.Update(ctx, func(tx *store.Tx) {
		for _, c := range found {
			tx.DropCorrection(scope, c.Key, c.Column)
		}
	})
}
