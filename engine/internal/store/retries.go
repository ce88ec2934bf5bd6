package store

import (
	"context"
	"time"

	"nesso/engine/internal/plan"
	"nesso/engine/report"
)

// A retry waits 2^attempts minutes, at most a day. The last of maxAttempts gives up.
const (
	maxAttempts    = 8
	maxWaitMinutes = 24 * 60
)

// QueueRetry makes a rejected row wait for another try. The same row again keeps its place in the calendar.
func (tx *Tx) QueueRetry(scope ScopeID, identity string, hash plan.Hash, night int64, now time.Time) {
	tx.exec(`INSERT INTO retries VALUES (?1, ?2, ?3, ?4, ?5, 0, ?6) ON CONFLICT DO UPDATE
		SET hash = ?3, night = ?4, state = ?5, attempts = 0, next_at = ?6 WHERE hash != ?3 OR state = ?7`,
		scope, identity, int64(hash), night, string(report.RetryWaiting), now.Add(time.Minute).UnixMilli(), string(report.RetryDone))
}

// FailRetry counts a failed attempt.
func (tx *Tx) FailRetry(scope ScopeID, identity string, now time.Time) {
	tx.exec(`UPDATE retries SET attempts = attempts + 1, state = iif(attempts + 1 >= ?, ?, state),
		next_at = ? + 60000 * min(1 << (attempts + 1), ?) WHERE scope = ? AND identity = ?`,
		maxAttempts, string(report.RetryGivenUp), now.UnixMilli(), maxWaitMinutes, scope, identity)
}

// DropRetry removes a key's entry if it still waits.
func (tx *Tx) DropRetry(scope ScopeID, identity string) {
	tx.exec(`DELETE FROM retries WHERE scope = ? AND identity = ? AND state = ?`, scope, identity, string(report.RetryWaiting))
}

// DropRetriesOf removes the entries that a night left waiting.
func (tx *Tx) DropRetriesOf(scope ScopeID, night int64) {
	tx.exec(`DELETE FROM retries WHERE scope = ? AND night = ? AND state = ?`, scope, night, string(report.RetryWaiting))
}

// Retries gives the whole queue, ended entries included.
func (db *Reader) Retries(ctx context.Context, scope ScopeID) ([]report.Retry, error) {
	return list(ctx, db, func(r *report.Retry) []any { return []any{&r.Key, &r.State, &r.Attempts, moment{&r.NextAt}} },
		`SELECT identity, state, attempts, next_at FROM retries WHERE scope = ? ORDER BY next_at, identity`, scope)
}

// DueRetries gives the rejects whose turn has come, and the latest night that queued one of them.
func (db *Reader) DueRetries(ctx context.Context, scope ScopeID, now time.Time) (due []Reject, night int64, err error) {
	const isDue = `FROM retries WHERE scope = ?1 AND state = ?2 AND next_at <= ?3`
	args := []any{scope, string(report.RetryWaiting), now.UnixMilli()}
	if err := db.sql.QueryRowContext(ctx, `SELECT coalesce(max(night), 0) `+isDue, args...).Scan(&night); err != nil {
		return nil, 0, db.explain(err)
	}
	due, err = db.rejects(ctx, `scope = ?1 AND identity IN (SELECT identity `+isDue+`)`, args...)
	return due, night, err
}
