package folder

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"regexp"
	"time"

	"nesso/engine/report"
)

// A file for another program is written in a hidden folder of its own, and handed over by one rename. Its reader
// may take it at once, so what tells later that it was handed over is that it has left the hidden folder, while
// the witness beside it is still there.
const (
	stagedName  = "records.tmp"
	droppedName = "dropped.tmp"
	witnessName = "witness.tmp"
	sentMode    = 0o644
)

var sentName = regexp.MustCompile(`_\d{4}-\d\d-\d\d_\d{6}_nesso\d+\.csv$`)

// SentName is the name for the file of one journal entry. No connection takes a file of such a name, so Nesso
// never reads its own.
func SentName(integration string, at time.Time, entry int64) string {
	return fmt.Sprintf("%s_%s_nesso%d.csv", integration, at.Format(stampLayout), entry)
}

// Outbox is a folder that another program takes files from. Each file goes by a token until it is cleared.
type Outbox struct {
	fs    FS
	shown string
}

// Outbox gives the folder as a place to send to.
func (s *Source) Outbox() Outbox { return Outbox{s.fs, s.conn.Path} }

func hidden(token, name string) string { return path.Join(".nesso-"+token, name) }

func (o Outbox) failed(err error) error {
	return explain(err, report.Say("outbound.folder_failed").With("path", o.shown))
}

// Check says why the folder cannot be found. It changes nothing.
func (o Outbox) Check(ctx context.Context) error {
	info, err := o.fs.Stat(ctx, ".")
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.IsDir() {
		return report.Say("source.folder_missing").With("path", o.shown)
	}
	return o.failed(err)
}

// Stage writes a file where no reader looks.
func (o Outbox) Stage(ctx context.Context, token string, content []byte) error {
	// A folder that is missing may be a share that is not mounted, so it is never made.
	if err := o.Check(ctx); err != nil {
		return err
	}
	err := o.fs.MkdirAll(ctx, hidden(token, ""))
	if err == nil {
		err = o.fs.WriteFile(ctx, hidden(token, stagedName), bytes.NewReader(content), sentMode, time.Time{})
	}
	if err == nil {
		err = o.fs.WriteFile(ctx, hidden(token, witnessName), bytes.NewReader(nil), sentMode, time.Time{})
	}
	o.flush(hidden(token, ""), ".")
	return o.failed(err)
}

// Publish hands the staged file over, under a name that no other has.
func (o Outbox) Publish(ctx context.Context, token, name string) error {
	if taken, err := o.has(ctx, name); err != nil {
		return err
	} else if taken {
		return report.Say("outbound.name_taken").With("file", name)
	}
	err := o.fs.Rename(ctx, hidden(token, stagedName), name)
	o.flush(".", hidden(token, ""))
	return o.failed(err)
}

// Stop keeps a Publish that is still on its way to the server from succeeding later.
func (o Outbox) Stop(ctx context.Context, token string) {
	// It fails when the file has gone, or nothing can be renamed. Arrived tells the two apart.
	_ = o.fs.Rename(ctx, hidden(token, stagedName), hidden(token, droppedName))
}

// Arrived says whether a staged file was handed over. That is not known once someone else has cleared its traces.
func (o Outbox) Arrived(ctx context.Context, token, name string) (arrived, known bool, err error) {
	if err := o.Check(ctx); err != nil {
		return false, false, err
	}
	for _, trace := range []struct {
		name    string
		arrived bool
	}{{hidden(token, stagedName), false}, {hidden(token, droppedName), false}, {hidden(token, witnessName), true}, {name, true}} {
		if found, err := o.has(ctx, trace.name); found || err != nil {
			return trace.arrived, found, err
		}
	}
	return false, false, nil
}

// Clear removes all that Stage made, the witness first.
func (o Outbox) Clear(ctx context.Context, token string) error {
	for _, name := range []string{witnessName, stagedName, droppedName, ""} {
		// Some servers give no reason when they cannot remove what is not there.
		found, err := o.has(ctx, hidden(token, name))
		if found {
			err = o.failed(o.fs.Remove(ctx, hidden(token, name)))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Try takes every step of a delivery inside the hidden folder, so that no reader sees a file.
func (o Outbox) Try(ctx context.Context, token string) error {
	err := o.Stage(ctx, token, []byte(token))
	if err == nil {
		err = o.Publish(ctx, token, hidden(token, droppedName))
	}
	if cleared := o.Clear(ctx, token); err == nil {
		err = cleared
	}
	return err
}

func (o Outbox) has(ctx context.Context, name string) (bool, error) {
	_, err := o.fs.Stat(ctx, name)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	return err == nil, o.failed(err)
}

// flush has the names in some folders of this machine outlast a power cut. Windows and many shares cannot.
func (o Outbox) flush(dirs ...string) {
	here, isLocal := o.fs.(local)
	if !isLocal {
		return
	}
	for _, dir := range dirs {
		if opened, err := os.Open(here.path(dir)); err == nil {
			_ = opened.Sync()
			_ = opened.Close()
		}
	}
}
