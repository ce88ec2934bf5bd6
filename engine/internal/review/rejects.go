package review

import (
	"context"
	"io"
	"slices"
	"strings"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/table"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// openRejects gives the rejects of files and rows, then those of cells.
func openRejects(ctx context.Context, j *work.Job) (rows, cells []store.Reject, err error) {
	if rows, err = j.Store.Rejects(ctx, j.Scope.ID); err != nil {
		return nil, nil, err
	}
	if cells, err = j.Store.CellRejects(ctx, j.Scope.ID); err != nil {
		return nil, nil, err
	}
	// Espo's own refusals name only a field.
	slots := rule.Slots(j.Integration.Mapping)
	for i, reject := range rows {
		for at, slot := range slots {
			if row := j.Integration.Mapping[at]; reject.Faults == nil && (slot == reject.Field || row.Field == reject.Field) {
				rows[i].Faults = append(rows[i].Faults, report.Fault{Field: slot, Columns: row.Columns()})
			}
		}
	}
	return rows, cells, showCorrections(ctx, j, rows, cells)
}

func Rejects(ctx context.Context, j *work.Job) ([]report.Reject, error) {
	stored, err := shownRejects(ctx, j)
	rejects := make([]report.Reject, len(stored))
	for i, reject := range stored {
		rejects[i] = reject.Reject
	}
	return rejects, err
}

// shownRejects gives all the open rejects, with the texts that a person would correct.
func shownRejects(ctx context.Context, j *work.Job) ([]store.Reject, error) {
	rejects, cells, err := openRejects(ctx, j)
	if err == nil {
		err = offerAliasesForLinks(ctx, j, rejects)
	}
	rejects, finder := append(rejects, cells...), cellFinder{}
	for n := range rejects {
		reject := &rejects[n]
		reject.Correctable = reject.Row.Cells != nil
		for i, fault := range reject.Faults {
			for _, column := range fault.Columns {
				reject.Faults[i].Texts = append(reject.Faults[i].Texts, finder.text(reject.Reject, column))
			}
		}
	}
	return rejects, err
}

// cellFinder remembers where columns are, since thousands of rejects share one header.
type cellFinder struct {
	header []string
	places map[string]int
}

func (f *cellFinder) text(reject report.Reject, column string) string {
	if f.places == nil || !slices.Equal(f.header, reject.Header) {
		f.header, f.places = reject.Header, map[string]int{}
	}
	at, known := f.places[column]
	if !known {
		at = source.FindColumn(reject.Header, column)
		f.places[column] = at
	}
	if at < 0 || at >= len(reject.Cells) {
		return ""
	}
	return reject.Cells[at]
}

// ExportRejects writes a row once, however many of its cells are rejected.
func ExportRejects(ctx context.Context, j *work.Job, wording report.Wording, w io.Writer) (int, error) {
	rejects, cells, err := openRejects(ctx, j)
	if err != nil {
		return 0, err
	}
	byKey := store.ByKey(cells)
	for _, cell := range cells {
		if reject, first := byKey[cell.Identity]; first {
			rejects = append(rejects, reject)
			delete(byKey, cell.Identity)
		}
	}
	var rows []table.Reject
	for _, r := range rejects {
		if r.Level != report.FileLevel && len(r.Cells) > 0 {
			rows = append(rows, exported(r, wording))
		}
	}
	return len(rows), table.WriteRejects(w, rows)
}

func exported(r store.Reject, wording report.Wording) table.Reject {
	fields := []string{r.Field}
	for _, fault := range r.Faults {
		fields = append(fields, fault.Field)
	}
	fields = slices.DeleteFunc(slices.Compact(fields), func(field string) bool { return field == "" })
	stamp := plan.StampRow(r.Cells)
	if r.Row.Cells != nil {
		stamp = plan.StampCells(r.Row.Cells, r.Header, r.Cells)
	}
	return table.Reject{
		Header: r.Header, Cells: r.Cells, File: r.File, Line: r.Line,
		Field: strings.Join(fields, table.FieldSeparator), Reason: wording.Say(r.Message), Stamp: string(stamp),
	}
}

func CreateAnyway(ctx context.Context, data *datadir.Dir, id string, keys []string) error {
	return answerRejects(ctx, data, id, keys, createAnyway)
}

func createAnyway(tx *store.Tx, scope store.ScopeID, key string) {
	tx.Remember(scope, key, plan.Memory{Flags: plan.CreateAnyway})
	tx.AnswerReject(scope, key)
}

func Ignore(ctx context.Context, data *datadir.Dir, id string, keys []string) error {
	return answerRejects(ctx, data, id, keys, func(tx *store.Tx, scope store.ScopeID, key string) {
		tx.Flag(scope, key, plan.Ignored, 0)
		tx.DropReject(scope, key)
	})
}

func answerRejects(ctx context.Context, data *datadir.Dir, id string, keys []string, answer func(*store.Tx, store.ScopeID, string)) error {
	l, err := work.Lock(ctx, data, id, work.Options{})
	if err != nil {
		return err
	}
	defer l.Unlock()
	j := l.Job
	rejects, err := j.Store.Rejects(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	memories, err := j.Store.Memories(ctx, j.Scope.ID, keys)
	if err != nil {
		return err
	}
	open := map[string]bool{}
	for _, reject := range rejects {
		open[reject.Identity] = len(reject.Choices) > 0
	}
	for _, key := range keys {
		if !open[key] && !memories[key].Flags.Has(plan.Ignored) {
			return ErrNoChoice.With("key", key)
		}
	}
	return l.Update(ctx, func(tx *store.Tx) {
		for _, key := range keys {
			answer(tx, j.Scope.ID, key)
		}
	})
}
