package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// nesso times a whole run, from reaching Espo to moving the file.
func (t *track) nesso(c contender, e edition) lap {
	return func(ctx context.Context, rows int) (time.Duration, error) {
		if err := t.drop(ctx, c, e.file(append([]string{"code"}, fields...), t.series(c), "", rows)); err != nil {
			return 0, err
		}
		// A list that grows or changes this much needs a preview and a yes.
		suspect := t.loaded[c] > 0 && rows > t.loaded[c] || e == rewritten
		if suspect {
			shown, err := t.engine.Preview(ctx, t.id(c), engine.RunOptions{})
			if err != nil {
				return 0, err
			}
			if err := shown.Close(); err != nil {
				return 0, err
			}
		}
		start := time.Now()
		result, err := t.engine.Run(ctx, t.id(c), engine.RunOptions{Accept: suspect})
		if err != nil {
			return 0, err
		}
		took, want := time.Since(start), report.Counts{Create: rows - t.loaded[c], Update: e.changes(rows), Unchanged: t.loaded[c] - e.changes(rows)}
		if t.loaded[c] == 0 {
			t.firstEntry[c] = result.RunID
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

// undo takes back a contender's last night, which ran an edition.
func (t *track) undo(c contender, e edition) lap {
	return func(ctx context.Context, rows int) (time.Duration, error) {
		start := time.Now()
		done, err := t.engine.Undo(ctx, t.id(c), engine.RunOptions{})
		if err == nil && (done.Restored != e.changes(rows) || done.Restored+done.Created != rows) {
			err = fmt.Errorf("%+v for %d rows", done, rows)
		}
		return time.Since(start), err
	}
}

// withdraw takes all of a contender's records out of play.
func (t *track) withdraw(c contender) lap {
	return func(ctx context.Context, rows int) (time.Duration, error) {
		start := time.Now()
		done, err := t.engine.Rewind(ctx, t.id(c), engine.Rewinding{Entry: t.firstEntry[c], Withdraw: true}, engine.RunOptions{})
		if err == nil && done.Withdrawn != rows {
			err = fmt.Errorf("%+v for %d rows", done, rows)
		}
		return time.Since(start), err
	}
}
