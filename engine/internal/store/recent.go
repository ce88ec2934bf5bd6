package store

import (
	"context"
	"time"

	"nesso/engine/report"
)

// Recent reads the entries that tell how a scope stands. What happened from a time on counts as news.
// A run that failed before it wrote is no input: whatever it was to read is still there for the next.
func (db *Reader) Recent(ctx context.Context, scope ScopeID, outbound bool, news time.Time) (report.Recent, error) {
	const (
		last     = `SELECT max(id) FROM runs r WHERE scope = ?1 AND `
		isRun    = `kind IN ('run', 'check')`
		hasInput = isRun + ` AND NOT idle AND input_json ->> 'only_stored' IS NULL`
		wrote    = `EXISTS (SELECT 1 FROM writes WHERE run = r.id)`
	)
	r := report.Recent{Outbound: outbound}
	var attempt, input, changed, takeBack int64
	err := db.sql.QueryRowContext(ctx, `WITH input AS MATERIALIZED (SELECT coalesce((`+last+hasInput+`
			AND (status NOT IN (?3, ?4) OR `+wrote+`)), 0) AS id)
		SELECT coalesce((`+last+isRun+`), 0), input.id, EXISTS (SELECT 1 FROM writes WHERE run = input.id),
			coalesce((`+last+`started_at >= ?2 AND `+hasInput+` AND status IN (?5, ?6)
				AND (counts_json ->> 'send' OR `+wrote+`)), 0),
			coalesce((`+last+`id > input.id AND kind IN ('undo', 'rewind') AND (status != ?5 OR `+wrote+`
				OR EXISTS (SELECT 1 FROM writes INDEXED BY undone_writes WHERE undone_by != 0 AND undone_by = r.id))), 0),
			(SELECT count(*) FROM writes INDEXED BY open_intents WHERE scope = ?1 AND state = 'intent'),
			(SELECT count(*) FROM rejects WHERE scope = ?1 AND reject_json ->> 'others' IS NOT NULL AND instr(reject_json ->> 'choices', ?7)),
			(SELECT count(*) FROM retries WHERE scope = ?1 AND state = ?8),
			(SELECT count(*) FROM `+shownCells+` AND first_seen >= ?2), (SELECT count(*) FROM drift WHERE scope = ?1 AND since >= ?2)
		FROM input`,
		scope, news.UnixMilli(), report.Failed, report.Running, report.OK, report.FileRejected, report.ChooseCreate, report.RetryWaiting).
		Scan(&attempt, &input, &r.InputWrote, &changed, &takeBack, &r.Unknown, &r.LookAlikes, &r.Retries, &r.YoungCells, &r.YoungDrift)
	if err != nil {
		return r, db.explain(err)
	}
	runs, err := db.runs(ctx, `r.id IN (?, ?, ?, ?)`, attempt, input, changed, takeBack)
	if err != nil {
		return r, err
	}
	byID := map[int64]report.Run{}
	for _, run := range runs {
		byID[run.ID] = run
	}
	r.Attempt, r.Input, r.News, r.TakeBack = byID[attempt], byID[input], byID[changed], byID[takeBack]
	// What was taken back before the last input is no longer news, and neither is anything older.
	if r.News.Any() && r.News.By < r.Input.ID {
		r.News = report.Run{}
	}
	// A later run that had nothing to send has left nothing over from one that a brake held.
	if outbound && r.Input.Status != report.OK && r.Attempt.Status == report.OK {
		r.Input = report.Run{}
	}
	err = db.sql.QueryRowContext(ctx, `SELECT count(*) FROM writes INDEXED BY writes_by_run WHERE run IN (SELECT id FROM runs
		WHERE scope = ?1 AND id != ?2 AND kind != 'undo' AND night != 0 AND night = (SELECT night FROM runs WHERE id = ?2))`,
		scope, r.Told().ID).Scan(&r.Besides)
	return r, db.explain(err)
}
