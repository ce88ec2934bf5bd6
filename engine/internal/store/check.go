package store

import (
	"context"
	"fmt"
	"os"

	"nesso/engine/report"
)

// alwaysChecked is the size up to which reading every page costs less than a command would notice.
const alwaysChecked = 2 << 20

// checkPages refuses a file with damaged pages. A large one is read only if it has changed since Nesso
// last closed it or found it sound.
func (db *Reader) checkPages(ctx context.Context) error {
	now, size := db.appearance()
	if last, _ := os.ReadFile(db.stampPath()); size > alwaysChecked && string(last) == now {
		return nil
	}
	var verdict string
	if err := db.sql.QueryRowContext(ctx, `PRAGMA quick_check(1)`).Scan(&verdict); err != nil {
		return db.explain(err)
	}
	if verdict != "ok" {
		return db.foundDamage()
	}
	db.stamp()
	return nil
}

func (db *Reader) stampPath() string { return db.path + ".sound" }

// appearance changes whenever the file is written.
func (db *Reader) appearance() (text string, size int64) {
	info, err := os.Stat(db.path)
	if err != nil {
		return "", 0
	}
	return fmt.Sprintln(info.Size(), info.ModTime().UnixNano()), info.Size()
}

// stamp spares the next Open its check. Without a stamp, Open is only slower.
func (db *Reader) stamp() {
	if now, size := db.appearance(); size > alwaysChecked && !db.damaged.Load() {
		_ = os.WriteFile(db.stampPath(), []byte(now), 0o600)
	}
}

// foundDamage stops all further writes, and has the next Open check the file.
func (db *Reader) foundDamage() error {
	db.damaged.Store(true)
	_ = os.Remove(db.stampPath()) // there may be none
	return report.Say("data.damaged").With("path", db.path)
}
