package store

import (
	"context"
	"time"
)

// Upload is a CSV of the bulk lane that is still in Espo, perhaps with an import.
type Upload struct {
	Scope        ScopeID
	AttachmentID string
	At           time.Time
}

// NoteUpload notes a CSV before its import starts.
func (tx *Tx) NoteUpload(u Upload) {
	tx.exec(`INSERT INTO uploads VALUES (?, ?, ?)`, u.Scope, u.AttachmentID, u.At.UnixMilli())
}

// DropUpload forgets a CSV that has been removed from Espo.
func (tx *Tx) DropUpload(u Upload) {
	tx.exec(`DELETE FROM uploads WHERE scope = ? AND attachment_id = ?`, u.Scope, u.AttachmentID)
}

// Uploads gives the CSVs that runs have left in Espo.
func (db *Reader) Uploads(ctx context.Context, scope ScopeID) ([]Upload, error) {
	return list(ctx, db, func(u *Upload) []any { return []any{&u.Scope, &u.AttachmentID, moment{&u.At}} },
		`SELECT scope, attachment_id, at FROM uploads WHERE scope = ?`, scope)
}
