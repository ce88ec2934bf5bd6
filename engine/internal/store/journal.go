package store

import (
	"context"
	"time"

	"nesso/engine/report"
)

// BeginRun opens a journal entry.
func (tx *Tx) BeginRun(scope ScopeID, run report.Run) int64 {
	return tx.exec(`INSERT INTO runs (scope, kind, automatic, language, status, started_at) VALUES (?, ?, ?, ?, ?, ?)`,
		scope, string(run.Kind), run.Automatic, string(run.Language), string(report.Running), run.Started.UnixMilli())
}

// JoinNight makes a run part of what one undo takes back.
func (tx *Tx) JoinNight(run, night int64) {
	tx.exec(`UPDATE runs SET night = ? WHERE id = ?`, night, run)
}

// AddMessage adds a sentence to a journal entry. Its text is stored too, for the day when its code has left
// the catalogue. Forget finds it by the first {{.key}} of the message and its causes.
func (tx *Tx) AddMessage(run int64, lang report.Language, message report.Message) {
	var identity string
	for m := &message; m != nil && identity == ""; m = m.Cause {
		identity = m.Args["key"]
	}
	tx.exec(`INSERT INTO sentences (run, identity, text, message_json) VALUES (?, ?, ?, ?)`, run, identity, message.In(lang), encode(message))
}

// DropRun removes the entry of a run that turned out not to start.
func (tx *Tx) DropRun(run int64) { tx.exec(`DELETE FROM runs WHERE id = ?`, run) }

// EndRun closes a journal entry.
func (tx *Tx) EndRun(run report.Run) {
	tx.exec(`UPDATE runs SET status = ?, idle = ?, cancelled = ?, finished_at = ?, counts_json = json_set(?, '$.cleared', ?), input_json = ?
		WHERE id = ?`,
		string(run.Status), run.Idle, run.Cancelled, run.Finished.UnixMilli(), encode(run.Counts), run.Cleared, encode(run.Input), run.ID)
}

// EndKilledRuns closes the entries that a killed process left open. Only the holder of the lock may call it.
func (tx *Tx) EndKilledRuns(scope ScopeID) {
	for run, kind := range tx.texts(`SELECT id, kind FROM runs WHERE scope = ? AND status = ?`, scope, string(report.Running)) {
		why := report.RunKind(kind).Killed()
		tx.exec(`INSERT INTO sentences (run, identity, text, message_json) SELECT id, '', iif(language = ?, ?, ?), ? FROM runs WHERE id = ?`,
			string(report.Italian), why.In(report.Italian), why.In(report.English), encode(why), run)
	}
	tx.exec(`UPDATE runs SET status = ? WHERE scope = ? AND status = ?`, string(report.Failed), scope, string(report.Running))
}

// Journal gives the newest entries of one Espo, for one integration or, when that is empty, for all.
func (db *Reader) Journal(ctx context.Context, espo, integration string, idle bool, limit int) ([]report.Run, error) {
	return db.runs(ctx, `s.espo = ?1 AND ?2 IN ('', s.integration) AND (?3 OR NOT idle) ORDER BY r.id DESC LIMIT ?4`, espo, integration, idle, limit)
}

// Entry gives one entry, or none when it has been pruned.
func (db *Reader) Entry(ctx context.Context, id int64) ([]report.Run, error) {
	return db.runs(ctx, `r.id = ?`, id)
}

func (db *Reader) runs(ctx context.Context, where string, args ...any) ([]report.Run, error) {
	runs, err := list(ctx, db, func(r *report.Run) []any {
		return []any{
			&r.ID, &r.Integration, &r.Kind, &r.Automatic, &r.Language, &r.Status, &r.Idle, &r.Cancelled, &r.Cleared,
			moment{&r.Started}, moment{&r.Finished}, decoded{&r.Counts}, decoded{&r.Input},
			&r.Undoable, decoded{&r.TakenBack}, decoded{&r.Lines}, decoded{&r.Messages},
		}
	}, `SELECT r.id, s.integration, kind, automatic, language, status, idle, cancelled, coalesce(counts_json ->> 'cleared', 0),
			started_at, finished_at, counts_json, input_json,
			kind != 'undo' AND night = last_night AND last_night > undone_night, `+takenBackOf+`,
			(SELECT json_group_array(text ORDER BY id) FROM sentences WHERE run = r.id),
			(SELECT json_group_array(json(message_json) ORDER BY id) FROM sentences WHERE run = r.id)
		FROM runs r JOIN scopes s ON s.id = r.scope WHERE `+where, args...)
	// One entry of a night may be wholly undone while another has writes left.
	for i := range runs {
		runs[i].Undoable = runs[i].Undoable && !runs[i].Undone
	}
	return runs, err
}

// Prune removes the journal, the history, the keys of calls and the ended retries from before a time. It keeps each scope's
// last night, and every run with a write whose outcome is not known.
func (tx *Tx) Prune(before time.Time) {
	tx.pruneRewrites(before.UnixMilli())
	const old = `started_at < ?1 AND (night = 0 OR night != (SELECT last_night FROM scopes s WHERE s.id = runs.scope))
		AND runs.id NOT IN (SELECT run FROM writes INDEXED BY open_intents WHERE state = 'intent')`
	tx.exec(`UPDATE scopes SET kept_from = max(kept_from, coalesce((SELECT max(started_at) + 1 FROM runs
		WHERE scope = scopes.id AND `+old+` AND EXISTS (SELECT 1 FROM writes WHERE run = runs.id)), 0))`, before.UnixMilli())
	tx.exec(`DELETE FROM runs WHERE `+old, before.UnixMilli())
	tx.exec(`DELETE FROM calls WHERE at < ?`, before.UnixMilli())
	tx.exec(`DELETE FROM retries WHERE next_at < ? AND state = ?`, before.UnixMilli(), string(report.RetryDone))
}
