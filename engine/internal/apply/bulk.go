package apply

import (
	"bytes"
	"cmp"
	"context"
	"encoding/csv"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/espo"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// importBatch is a load together with the attempts to write its rows.
type importBatch struct {
	*Load
	attempts []*attempt
}

// importAll imports a batch's loads, reads their records back, and sends one by one what Espo has not
// kept. So a row that an import refuses gets the answer of an ordinary write.
func (w *Writer) importAll(ctx context.Context, imports []importBatch) error {
	group, running := errgroup.WithContext(ctx)
	group.SetLimit(w.Espo.Parallel())
	var all []*attempt
	finished := make([][]*attempt, len(imports))
	for i, s := range imports {
		all = append(all, s.attempts...)
		group.Go(func() error {
			err := w.runImport(running, s)
			if err == nil {
				finished[i] = s.attempts
			}
			return explainRefusedImport(err)
		})
	}
	stopped := group.Wait()
	left, err := w.readBack(context.WithoutCancel(ctx), slices.Concat(finished...))
	if stopped = cmp.Or(stopped, err); stopped == nil {
		stopped = w.sendEach(ctx, left)
	}
	return errors.Join(stopped, w.remember(ctx, all))
}

// explainRefusedImport adds the way out to an error that will be there again at every import.
func explainRefusedImport(err error) error {
	if failure, ok := errors.AsType[*espo.Error](err); ok && (failure.Kind == espo.Forbidden || failure.Status == http.StatusRequestEntityTooLarge) {
		return report.Say("bulk.barred").Because(err)
	}
	return err
}

// runImport leaves the outcomes Unknown once Espo may have started, and Unsent otherwise.
func (w *Writer) runImport(running context.Context, s importBatch) error {
	ctx, held := w.gated(running)
	job, content := s.csv(w.Entity.Name)
	upload, err := w.upload(ctx, content)
	if err != nil {
		return err
	}
	job.AttachmentID = upload.AttachmentID
	result, err := w.Espo.RunImport(ctx, job)
	if err != nil && !mayHaveLanded(err, *held) {
		w.discard(ctx, upload, "")
		return err
	}
	for _, a := range s.attempts {
		*a.outcome, a.err, a.imported = Unknown, err, true
		a.passedOver = s.action == espo.ImportUpdate && result.Updated < len(s.attempts)
	}
	if err == nil {
		w.discard(ctx, upload, result.ID)
	}
	return err
}

// upload notes a CSV's id before its content leaves, so that it can be removed whatever becomes of an answer.
func (w *Writer) upload(ctx context.Context, content []byte) (store.Upload, error) {
	id, err := w.Espo.StartUpload(ctx, len(content))
	failure, _ := errors.AsType[*espo.Error](err)
	// An Espo that takes no such attachment still takes a file for its Import, in one request.
	atOnce := failure != nil && (failure.Status == http.StatusBadRequest || failure.Status == http.StatusForbidden)
	if atOnce {
		id, err = w.Espo.UploadImport(ctx, content)
	}
	upload := store.Upload{Scope: w.Scope, AttachmentID: id, At: w.Now()}
	if err != nil {
		return upload, err
	}
	if err = w.DB.Update(ctx, func(tx *store.Tx) { tx.NoteUpload(upload) }); err == nil && !atOnce {
		err = w.Espo.FillUpload(ctx, id, content)
	}
	if err != nil {
		w.discard(ctx, upload, "")
	}
	return upload, err
}

// csv starts each row with its id, since an empty row would end the file, and ends it with a cell that
// Espo leaves out, since it skips a row's last empty cells. An update finds its record by version too, and
// so passes over one that has been saved since it was read.
func (s importBatch) csv(entity string) (espo.Import, []byte) {
	job := espo.Import{Entity: entity, Action: s.action, Attributes: []string{"id"}}
	update := s.action == espo.ImportUpdate
	if update {
		job.Attributes, job.UpdateBy = []string{"id", "versionNumber"}, []int{0, 1}
	}
	attributes := slices.Sorted(maps.Keys(s.attributes))
	job.Attributes = slices.Concat(job.Attributes, attributes, []string{""})
	var content bytes.Buffer
	rows := csv.NewWriter(&content)
	for _, a := range s.attempts {
		cells := []string{a.write.RecordID}
		if update {
			cells = append(cells, strconv.Itoa(a.version))
		}
		for _, attribute := range attributes {
			cells = append(cells, a.decision.Patch.Text(attribute))
		}
		_ = rows.Write(append(cells, "x")) // a buffer takes everything
	}
	rows.Flush()
	return job, content.Bytes()
}

// readBack marks what landed, and gives what has to be written again.
func (w *Writer) readBack(ctx context.Context, imported []*attempt) (left []*attempt, err error) {
	all, err := w.readSaved(ctx, imported)
	if err != nil {
		return nil, err
	}
	keyField := w.Entity.KeyField()
	for _, a := range imported {
		d, saved := a.decision, all[a.write.RecordID]
		rec, create := saved.Record, d.Action == report.Create
		// No person writes a key, so one that changes tells for certain whether the import took the row.
		keyMoves, keyed := changesKey(w.Entity, d), rec.Text(keyField) == d.Patch.Text(keyField)
		switch saved.Imported = true; {
		case rec == nil && !create:
			*a.outcome = Stale
		case create && !keyed, !create && rec.Version() == a.version:
			*a.outcome, a.imported, left = Unsent, false, append(left, a)
		case keyMoves && !keyed && (a.passedOver || saved.Edited):
			*a.outcome = Stale
		case !keyMoves && a.passedOver && d.Differs(rec) && (saved.Edited || !d.Shows(saved)):
			// Someone has saved the record, before the import or after it.
			d.KeepShown(saved)
			_ = d.Learn(saved) // the row is decided again, which tells of a value that was not kept
			a.amend()
			*a.outcome, a.partly = Stale, len(d.Changes) > 0
		case keyMoves && !keyed, d.Loses(saved):
			a.partly, a.version, left = create || d.Shows(saved), rec.Version(), append(left, a)
		default:
			*a.outcome = Landed
			a.learn(saved)
		}
	}
	return left, nil
}

// discard removes an import from Espo, or only its CSV when there is none. No brake holds it, since it
// touches no record. What it cannot remove stays noted for the next run.
func (w *Writer) discard(ctx context.Context, upload store.Upload, importID string) {
	ctx = espo.WithGate(ctx, nil)
	var err error
	if importID != "" {
		err = w.Espo.DeleteImport(ctx, importID)
	} else {
		err = w.Espo.DeleteUpload(ctx, upload.AttachmentID)
	}
	if err == nil {
		_ = w.DB.Update(ctx, func(tx *store.Tx) { tx.DropUpload(upload) }) // removing it twice does no harm
	}
}

// DiscardLeftovers removes the CSVs that earlier runs left in Espo, with the imports that were made of them.
func (w *Writer) DiscardLeftovers(ctx context.Context, uploads []store.Upload, imports []espo.ImportRecord) {
	for _, upload := range uploads {
		var importID string
		if i := slices.IndexFunc(imports, func(r espo.ImportRecord) bool { return r.AttachmentID == upload.AttachmentID }); i >= 0 {
			importID = imports[i].ID
		}
		w.discard(ctx, upload, importID)
	}
}

// splitByLoad gives each load its attempts, and each new record its id. It gives the attempts that are in no load.
func (w *Writer) splitByLoad(loads []*Load, attempts []*attempt) (imports []importBatch, alone []*attempt) {
	attempts = slices.Clone(attempts)
	for _, load := range loads {
		s := importBatch{Load: load}
		for _, i := range load.rows {
			a := attempts[i]
			if a.flagged {
				continue
			}
			if load.action == espo.ImportCreate {
				a.write.RecordID = w.Lane.ids.next(a.write.Identity, a.write.At)
			}
			s.attempts, attempts[i] = append(s.attempts, a), nil
		}
		if len(s.attempts) > 0 {
			imports = append(imports, s)
		}
	}
	return imports, slices.DeleteFunc(attempts, func(a *attempt) bool { return a == nil })
}
