package receive

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
)

// keeper puts one call in the folder where its connection's input waits.
type keeper struct {
	data *datadir.Dir
	dir  string
	call Call
}

// accepting makes it one step to look a key up, choose a free name and take it. Only one process listens.
var accepting sync.Mutex

// keep writes a file under a name that no run takes, and gives it its own once it is whole and on disk.
func (k keeper) keep(ctx context.Context, write func(io.Writer) error, name func() string) error {
	noted := store.Call{Connection: k.call.Connection, Temporary: "." + rand.Text() + ".tmp"}
	beside := filepath.Join(k.dir, noted.Temporary)
	file, err := os.OpenFile(beside, os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	defer func() { _ = os.Remove(beside) }()
	sum := sha256.New()
	if err := errors.Join(write(io.MultiWriter(file, sum)), file.Sync(), file.Close()); err != nil {
		return err
	}
	accepting.Lock()
	defer accepting.Unlock()
	if k.call.IdempotencyKey == "" {
		return k.rename(beside, name())
	}
	noted.Key, noted.Body = fmt.Sprintf("%x", sha256.Sum256([]byte(k.call.IdempotencyKey))), fmt.Sprintf("%x", sum.Sum(nil))
	if replayed, err := k.isReplay(ctx, noted); replayed || err != nil {
		return err
	}
	if err := k.data.DB.Update(ctx, func(tx *store.Tx) { tx.NoteCall(noted, k.data.Now()) }); err != nil {
		return err
	}
	if err := k.rename(beside, name()); err != nil {
		return errors.Join(err, k.data.DB.Update(ctx, func(tx *store.Tx) { tx.DropCall(noted) }))
	}
	return nil
}

// isReplay says whether the call has been accepted before. Running it again could put old values over newer ones.
func (k keeper) isReplay(ctx context.Context, call store.Call) (bool, error) {
	earlier, err := k.data.DB.EarlierCall(ctx, call)
	if err != nil || earlier == (store.Call{}) {
		return false, err
	}
	if _, err := os.Lstat(filepath.Join(k.dir, earlier.Temporary)); err == nil {
		return false, nil // Nesso was killed between noting it and accepting it
	}
	if earlier.Body != call.Body {
		return false, ErrKeyReused
	}
	return true, nil
}

func (k keeper) rename(beside, name string) error {
	if err := os.Rename(beside, filepath.Join(k.dir, name)); err != nil {
		return err
	}
	if parent, err := os.Open(k.dir); err == nil {
		_ = parent.Sync() // Windows cannot sync a folder, and need not
		_ = parent.Close()
	}
	return nil
}
