package store

import (
	"context"
	"time"

	"nesso/engine/report"
)

// ScopeID names the memory of one integration, on one entity, in one Espo. Zero has no memory.
type ScopeID int64

// Scope is the part of that memory which is not about one key.
type Scope struct {
	ID    ScopeID
	State State
	// LastNight is the last night that left history, and UndoneNight the last that was undone.
	LastNight, UndoneNight int64
}

// State is changed only under the integration's lock.
type State struct {
	Cursor string `json:"cursor,omitempty"`
	// Delivery is the outbound batch that has not been seen to its end, if any.
	Delivery *Delivery `json:"delivery,omitempty"`
	// AgreedNew stands for the choice of records to which a person said yes, for an integration with new_for.
	AgreedNew string `json:"agreed_new,omitempty"`
	// KeyField is the last key field that was found fit.
	KeyField string `json:"key_field,omitempty"`
	// CursorMapping is the mapping under which a SELECT's cursor was reached. Another has to see every row.
	CursorMapping string `json:"cursor_mapping,omitempty"`
	// LastFileAt is the time of the last file that was applied, and FilesRun are the latest of those, oldest first.
	LastFileAt time.Time `json:"last_file_at,omitzero"`
	FilesRun   []FileRun `json:"files_run,omitempty"`
	// Superseded are the files that wait in the folder and are not run by themselves.
	Superseded []DatedName `json:"superseded,omitempty"`
	// Unfinished are the files from outside the folder that a run began to write.
	Unfinished []Unfinished `json:"unfinished,omitempty"`
	// Untaken are the new files in the folder that no connection takes. UsualNames are the names of the others,
	// without their dates; it is nil until the first good night.
	Untaken    []string        `json:"untaken,omitempty"`
	UsualNames map[string]bool `json:"usual_names,omitzero"`
	// Kept are the files in elaborati that Espo should now agree with: the last whole list.
	Kept []File `json:"kept,omitempty"`
	// SplitList is true when some files of a delivery have moved and others have not. The next run would
	// take the rest for the whole list.
	SplitList bool `json:"split_list,omitempty"`
	// ClosesAgreed is true once a person has said yes to a close.
	ClosesAgreed bool `json:"closes_agreed,omitempty"`
	// Tails are the last few codes of each file of the last whole list.
	Tails [][]string `json:"tails,omitempty"`
	// ListRows is how many rows that list had, where values depend on its being whole.
	ListRows int `json:"list_rows,omitempty"`
	// FirstLoad is true from the start of the first load to its end.
	FirstLoad bool `json:"first_load,omitempty"`
	// OpenNight is the night of an interrupted run, which the next one completes.
	OpenNight int64 `json:"open_night,omitempty"`
	// Look is what the last look at Espo left, and NewDrift how much new drift the last run with input found.
	Look     Look `json:"look,omitzero"`
	NewDrift int  `json:"new_drift,omitempty"`
	// Counted is the signature of the input that the last run left waiting.
	Counted     string        `json:"counted,omitempty"`
	LastStatus  report.Status `json:"last_status,omitempty"`
	LastCounts  report.Counts `json:"last_counts,omitzero"`
	LastCleared int           `json:"last_cleared,omitempty"`
	LastAttempt time.Time     `json:"last_attempt,omitzero"`
	LastRun     time.Time     `json:"last_run,omitzero"`
	LastSuccess time.Time     `json:"last_success,omitzero"`
	// Unwritten is true from an input that was suspect or given up until some input has gone through.
	Unwritten bool `json:"unwritten,omitempty"`
	// NewCellRejects is that of the last run that had something to read and ended well.
	NewCellRejects int `json:"new_cell_rejects,omitempty"`
}

// File is enough of a file to find it again.
type File struct {
	Name   string `json:"name"`
	Digest string `json:"digest"`
}

// FileRun is a file's content, and the time that counted for it when it was run.
type FileRun struct {
	Digest string    `json:"digest"`
	At     time.Time `json:"at"`
}

// DatedName tells a file from a later one of the same name. ModTime is in Unix nanoseconds.
type DatedName struct {
	Name    string `json:"name"`
	ModTime int64  `json:"mod_time"`
}

// Unfinished is a file whose copy waits in the data folder.
type Unfinished struct {
	File
	Arrived time.Time `json:"arrived"`
}

// Undoable says whether there is a night to take back.
func (s Scope) Undoable() bool { return s.LastNight > s.UndoneNight }

// Scope finds a scope, or gives one with no ID.
func (db *Reader) Scope(ctx context.Context, espo, integration, entity string) (Scope, error) {
	scopes, err := list(ctx, db, func(s *Scope) []any {
		return []any{&s.ID, decoded{&s.State}, &s.LastNight, &s.UndoneNight}
	}, `SELECT id, state_json, last_night, undone_night FROM scopes
		WHERE espo = ? AND integration = ? AND entity = ?`, espo, integration, entity)
	if err != nil || len(scopes) == 0 {
		return Scope{}, err
	}
	return scopes[0], nil
}

// AddScope adds a scope.
func (tx *Tx) AddScope(espo, integration, entity string) ScopeID {
	return ScopeID(tx.exec(`INSERT INTO scopes (espo, integration, entity) VALUES (?, ?, ?)`, espo, integration, entity))
}

// SaveState stores a scope's state.
func (tx *Tx) SaveState(scope ScopeID, state State) {
	tx.exec(`UPDATE scopes SET state_json = ? WHERE id = ?`, encode(state), scope)
}

// Pending counts what waits in a scope.
type Pending struct {
	Conflicts, Closes, Rejects int
	CellRejects                int
	NextRetry                  time.Time
	// Running is true when a run has begun and not ended, which a killed one also leaves.
	Running bool
}

// Pending counts what waits in a scope.
func (db *Reader) Pending(ctx context.Context, scope ScopeID) (Pending, error) {
	var p Pending
	err := db.sql.QueryRowContext(ctx, `SELECT
		(SELECT count(*) FROM conflicts WHERE scope = ?1), (SELECT count(*) FROM closes WHERE scope = ?1),
		(SELECT count(*) FROM rejects WHERE scope = ?1), (SELECT min(next_at) FROM retries WHERE scope = ?1 AND state = ?2),
		coalesce((SELECT status = ?3 FROM runs WHERE scope = ?1 ORDER BY id DESC LIMIT 1), 0),
		(SELECT count(*) FROM `+shownCells+`)`,
		scope, report.RetryWaiting, report.Running).
		Scan(&p.Conflicts, &p.Closes, &p.Rejects, moment{&p.NextRetry}, &p.Running, &p.CellRejects)
	return p, db.explain(err)
}
