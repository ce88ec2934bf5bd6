package engine

import (
	"context"
	"encoding/json"
	"fmt"
	"io"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/database"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sftp"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// openSource gives a connection's source, which the caller passes to closeSource.
func (e *Engine) openSource(c rule.Connection, secret func() (string, error)) (source.Source, error) {
	switch c.Kind {
	case rule.Folder:
		return folder.New(c), nil
	case rule.Inbox:
		inbox, err := e.asFolder(c)
		return folder.New(inbox), err
	case rule.Webhook:
		dir, err := e.subfolder(receivedFolder, c.ID)
		return webhook.New(c.ID, dir), err
	case rule.SFTP:
		password, err := secret()
		return sftp.New(c, password), err
	case rule.Database:
		password, err := secret()
		return database.New(c, password), err
	default:
		return nil, report.Say("config.not_a_source").With("id", c.ID)
	}
}

func (e *Engine) openStoredSource(c store.Connection) (source.Source, error) {
	return e.openSource(c.Connection, func() (string, error) { return e.connectionSecret(c) })
}

// asFolder gives an inbox the folder where its uploads wait. They arrive whole, so they need not
// settle, and their names were checked on arrival.
func (e *Engine) asFolder(c rule.Connection) (_ rule.Connection, err error) {
	if c.Kind == rule.Inbox {
		c.SettleSeconds, c.Pattern = new(0), "*"
		c.Path, err = e.subfolder(receivedFolder, c.ID)
	}
	return c, err
}

func closeSource(s source.Source) {
	if closer, ok := s.(io.Closer); ok {
		_ = closer.Close() // all that was read or written has been acknowledged by now
	}
}

// Waiting says what input waits for an integration, without reading it. It is the zero value for a source
// that cannot tell, such as a database.
func (e *Engine) Waiting(ctx context.Context, id string) (report.Waiting, error) {
	j, err := e.job(ctx, id, RunOptions{})
	if err != nil || j.in.Direction == rule.Outbound {
		return report.Waiting{}, err
	}
	conn, err := j.connection(j.in.Connection)
	if err != nil {
		return report.Waiting{}, err
	}
	from, err := e.openStoredSource(conn)
	defer closeSource(from)
	if err != nil {
		return report.Waiting{}, err
	}
	files, err := waitingIn(ctx, from)
	if err != nil || len(files) == 0 {
		return report.Waiting{}, err
	}
	signature := j.signature(j.in, conn.Connection, files)
	return report.Waiting{Files: len(files), Signature: signature, Counted: signature == j.scope.State.Counted}, nil
}

func waitingIn(ctx context.Context, from source.Source) ([]source.File, error) {
	if watchable, ok := from.(source.Watchable); ok {
		return watchable.Waiting(ctx)
	}
	return nil, nil
}

func (s *setup) signature(in store.Integration, conn rule.Connection, files []source.File) string {
	marks := []string{fmt.Sprint(s.stopped(), in.ReadMode)}
	for _, file := range files {
		marks = append(marks, fmt.Sprint(file.Name, "/", file.Size, "/", file.ModTime.UnixNano()))
	}
	return digest(in.Integration, conn, marks)
}

func digest(in rule.Integration, conn rule.Connection, marks []string) string {
	data, _ := json.Marshal([]any{in, conn, marks})
	return fmt.Sprintf("%x", xxh3.Hash128(data).Bytes())
}
