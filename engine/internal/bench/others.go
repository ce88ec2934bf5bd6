package main

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
)

// mostAtOnce is the most imports that the ceiling may run together.
const mostAtOnce = 16

// rowByRow looks each row up and then writes it, one call at a time.
func (t *track) rowByRow(ctx context.Context, rows int) (time.Duration, error) {
	start := time.Now()
	for i := range rows {
		row, patch := asFirstSent.row(t.series(byScript), i), crm.Record{}
		key := t.id(byScript) + ":" + row[0]
		patch.Set(keyField, key)
		for column, field := range fields {
			patch.Set(field, row[1+column])
		}
		found, _, err := t.api.Page(ctx, "Account", "id", espo.Query{Select: []string{"id"}, Where: []espo.Filter{espo.Equals(keyField, key)}})
		if err == nil && len(found) > 0 {
			err = t.api.Update(ctx, "Account", found[0].ID(), patch, 0)
		} else if err == nil {
			_, err = t.api.Create(ctx, "Account", patch)
		}
		if err != nil {
			return 0, err
		}
	}
	return time.Since(start), nil
}

// espoImport hands Espo the whole file, to create and update by key.
func (t *track) espoImport(c contender, e edition) lap {
	return func(ctx context.Context, rows int) (took time.Duration, err error) {
		content := e.file(nil, t.series(c), t.id(c)+":", rows)
		job := espo.Import{Entity: "Account", Action: espo.ImportCreateAndUpdate, Attributes: append([]string{keyField}, fields...), UpdateBy: []int{0}}
		start := time.Now()
		if job.AttachmentID, err = t.api.UploadImport(ctx, content); err != nil {
			return 0, err
		}
		result, err := t.api.RunImport(ctx, job)
		if took = time.Since(start); err != nil {
			return 0, err
		}
		if fresh := max(0, rows-t.loaded[c]); result.Created != fresh || result.Updated != rows-fresh {
			return 0, fmt.Errorf("%d created and %d updated of %d rows", result.Created, result.Updated, rows)
		}
		t.loaded[c] += result.Created
		return took, t.api.DeleteImport(ctx, result.ID)
	}
}

// shape is how the ceiling splits its rows: so many imports at a time, of so many rows each.
type shape struct{ parallel, rows int }

// bareImports creates the rows under ids of its own, and neither checks, remembers, reads back nor tidies up.
// Its VAT numbers go in another text field, or each later run of Nesso's would have to read them all.
func (t *track) bareImports(c contender, s shape) lap {
	return func(ctx context.Context, rows int) (time.Duration, error) {
		attributes := append([]string{"id", keyField}, fields...)
		attributes[slices.Index(attributes, "cVatNumber")] = "sicCode"
		group, ctx := errgroup.WithContext(ctx)
		group.SetLimit(s.parallel)
		start := time.Now()
		for from := 0; from < rows; from += s.rows {
			group.Go(func() (err error) {
				var lines [][]string
				for i := from; i < min(from+s.rows, rows); i++ {
					row := asFirstSent.row(t.series(c), i)
					row[0] = t.id(c) + ":" + row[0]
					lines = append(lines, append([]string{fmt.Sprintf("%08x%02x%07x", start.Unix(), int(c), i)}, row...))
				}
				var content bytes.Buffer
				_ = csv.NewWriter(&content).WriteAll(lines) // a buffer takes everything
				job := espo.Import{Entity: "Account", Action: espo.ImportCreate, Attributes: attributes}
				if job.AttachmentID, err = t.api.UploadImport(ctx, content.Bytes()); err != nil {
					return err
				}
				result, err := t.api.RunImport(ctx, job)
				if err == nil && result.Created != len(lines) {
					err = fmt.Errorf("%d created of %d rows", result.Created, len(lines))
				}
				return err
			})
		}
		err := group.Wait()
		return time.Since(start), err
	}
}
