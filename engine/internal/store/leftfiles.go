package store

import "context"

// LeftFile is a file that an integration has finished with, and has left in its folder for another.
type LeftFile struct {
	DatedName
	// LeftAs is the digest of the content that the integration left, and Digest that of the file now. They
	// differ once another integration has written back to it.
	LeftAs, Digest string
	SetAside       bool
	// MovedAs is empty until the file has left the folder, and then its new name.
	MovedAs string
}

// LeftFiles gives those of a scope, oldest first.
func (db *Reader) LeftFiles(ctx context.Context, scope ScopeID) ([]LeftFile, error) {
	return list(ctx, db, func(f *LeftFile) []any {
		return []any{&f.Name, &f.ModTime, &f.LeftAs, &f.Digest, &f.SetAside, &f.MovedAs}
	}, `SELECT name, mod_time, left_as, digest, set_aside, moved_as FROM left_files WHERE scope = ? ORDER BY mod_time, name`, scope)
}

// SaveLeftFile adds a left file, or says what has become of it.
func (tx *Tx) SaveLeftFile(scope ScopeID, f LeftFile) {
	tx.exec(`INSERT OR REPLACE INTO left_files VALUES (?, ?, ?, ?, ?, ?, ?)`, scope, f.Name, f.ModTime, f.LeftAs, f.Digest, f.SetAside, f.MovedAs)
}

// DropLeftFile forgets a left file.
func (tx *Tx) DropLeftFile(scope ScopeID, f LeftFile) {
	tx.exec(`DELETE FROM left_files WHERE (scope, name, mod_time, left_as) = (?, ?, ?, ?)`, scope, f.Name, f.ModTime, f.LeftAs)
}
