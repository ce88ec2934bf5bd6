package main

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/internal/prepare"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// contender is one way into Espo. Each has keys, names and VAT numbers of its own.
type contender int

const (
	byScript contender = iota
	byImport
	oneByOne
	inBulk
)

// track is a prepared Espo, on which every contender acts as the same API user.
type track struct {
	api    *espo.Client
	engine *engine.Engine
	dir    string
	// mark keeps apart the records of two benches on one Espo.
	mark int
	// loaded is how many rows each contender has created.
	loaded map[contender]int
}

func prepareTrack(ctx context.Context) (*track, error) {
	url := os.Getenv("NESSO_TEST_ESPO_URL")
	if url == "" {
		return nil, errors.New("set NESSO_TEST_ESPO_URL, NESSO_TEST_ESPO_ADMIN and NESSO_TEST_ESPO_PASSWORD to an EspoCRM that can be thrown away")
	}
	admin, err := espo.New(espo.Config{URL: url, User: os.Getenv("NESSO_TEST_ESPO_ADMIN"), Password: os.Getenv("NESSO_TEST_ESPO_PASSWORD")})
	if err != nil {
		return nil, err
	}
	work, err := prepare.Plan(ctx, admin, prepare.Request{Entities: []string{"Account"}, Bulk: true, Language: report.English})
	if err != nil {
		return nil, err
	}
	credentials, err := work.Apply(ctx, nil)
	if err != nil {
		return nil, err
	}
	t := &track{mark: 100 + rand.N(900), loaded: map[contender]int{}}
	if t.api, err = espo.New(espo.Config{URL: url, APIKey: credentials.APIKey, Secret: credentials.Secret}); err != nil {
		return nil, err
	}
	if t.dir, err = os.MkdirTemp("", "nesso-bench"); err != nil {
		return nil, err
	}
	if t.engine, err = engine.Open(ctx, t.dir, engine.Options{}); err != nil {
		return nil, errors.Join(err, os.RemoveAll(t.dir))
	}
	link, err := t.engine.Connect(ctx, url, credentials.APIKey, credentials.Secret)
	if err != nil {
		return nil, errors.Join(err, t.close())
	}
	fmt.Printf("EspoCRM %s at %s\n\n", link.Version, link.URL)
	return t, nil
}

func (t *track) close() error { return errors.Join(t.engine.Close(), os.RemoveAll(t.dir)) }

func (t *track) series(c contender) string { return fmt.Sprintf("%d%d", t.mark, c) }
func (t *track) id(c contender) string     { return "bench" + t.series(c) }

// script looks each row up and then writes it, one call at a time.
func (t *track) script(ctx context.Context, rows int) (time.Duration, error) {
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
func (t *track) espoImport(e edition) func(context.Context, int) (time.Duration, error) {
	return func(ctx context.Context, rows int) (took time.Duration, err error) {
		content := e.file(nil, t.series(byImport), t.id(byImport)+":", rows)
		job := espo.Import{Entity: "Account", Action: espo.ImportCreateAndUpdate, Attributes: append([]string{keyField}, fields...), UpdateBy: []int{0}}
		start := time.Now()
		if job.AttachmentID, err = t.api.UploadImport(ctx, content); err != nil {
			return 0, err
		}
		result, err := t.api.RunImport(ctx, job)
		if took = time.Since(start); err != nil {
			return 0, err
		}
		if fresh := max(0, rows-t.loaded[byImport]); result.Created != fresh || result.Updated != rows-fresh {
			return 0, fmt.Errorf("%d created and %d updated of %d rows", result.Created, result.Updated, rows)
		}
		t.loaded[byImport] += result.Created
		return took, t.api.DeleteImport(ctx, result.ID)
	}
}

// nesso times a whole run, from reaching Espo to moving the file.
func (t *track) nesso(c contender, e edition) func(context.Context, int) (time.Duration, error) {
	return func(ctx context.Context, rows int) (time.Duration, error) {
		if err := t.drop(ctx, c, e.file(append([]string{"code"}, fields...), t.series(c), "", rows)); err != nil {
			return 0, err
		}
		// A list that grows this much is a flood, which needs a preview and a yes.
		flood := t.loaded[c] > 0 && rows > t.loaded[c]
		if flood {
			shown, err := t.engine.Preview(ctx, t.id(c), engine.RunOptions{})
			if err != nil {
				return 0, err
			}
			if err := shown.Close(); err != nil {
				return 0, err
			}
		}
		start := time.Now()
		result, err := t.engine.Run(ctx, t.id(c), engine.RunOptions{Accept: flood})
		if err != nil {
			return 0, err
		}
		took, want := time.Since(start), report.Counts{Create: rows - t.loaded[c], Unchanged: t.loaded[c]}
		if e == changed {
			want.Update = (rows + changedEvery - 1) / changedEvery
			want.Unchanged -= want.Update
		}
		if t.loaded[c] = rows; result.Failure != nil {
			err = *result.Failure
		} else if result.Status != report.OK || result.Counts != want {
			err = fmt.Errorf("status %s with %+v, not ok with %+v", result.Status, result.Counts, want)
		}
		return took, errors.Join(err, result.Close())
	}
}

// drop sets up a contender's integration, and leaves a file in its folder.
func (t *track) drop(ctx context.Context, c contender, content []byte) error {
	conn := rule.Connection{ID: t.id(c), Kind: rule.Folder, Path: filepath.Join(t.dir, t.id(c)), SettleSeconds: new(0)}
	in := rule.Integration{ID: t.id(c), Connection: conn.ID, Entity: "Account", Identity: rule.Names{"code"}, NoBulk: c == oneByOne}
	for _, field := range fields {
		in.Mapping = append(in.Mapping, rule.MappingRow{Column: field, Field: field})
	}
	if err := os.MkdirAll(conn.Path, 0o700); err != nil {
		return err
	}
	if err := os.WriteFile(filepath.Join(conn.Path, "accounts.csv"), content, 0o600); err != nil {
		return err
	}
	return t.engine.Save(ctx, rule.Config{Connections: []rule.Connection{conn}, Integrations: []rule.Integration{in}}, false)
}
