package inbound

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"

	"nesso/engine/internal/config"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/database"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sftp"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// openSource gives a connection's source, which the caller passes to closeSource.
func openSource(s *config.Setup, c rule.Connection, secret func() (string, error)) (source.Source, error) {
	switch c.Kind {
	case rule.Folder:
		return folder.New(c), nil
	case rule.Inbox:
		inbox, err := asFolder(s, c)
		return folder.New(inbox), err
	case rule.Webhook:
		dir, err := s.ReceivedFolder(c.ID)
		return webhook.New(c.ID, dir), err
	case rule.SFTP:
		password, err := secret()
		return sftp.New(c, password), err
	case rule.Database:
		password, err := secret()
		roots, rootsErr := s.Roots()
		return database.New(c, password, roots), cmp.Or(err, rootsErr)
	default:
		return nil, report.Say("config.not_a_source").With("id", c.ID)
	}
}

func openSourceOf(j *work.Job) (store.Connection, source.Source, error) {
	conn, err := j.Connection()
	if err != nil {
		return conn, nil, err
	}
	from, err := openSource(j.Setup, conn.Connection, func() (string, error) { return j.Setup.ConnectionSecret(conn) })
	return conn, from, err
}

// asFolder gives an inbox the folder where its uploads wait. They arrive whole, so there is no wait for
// them to stop growing, and their names were checked on arrival.
func asFolder(s *config.Setup, c rule.Connection) (_ rule.Connection, err error) {
	if c.Kind == rule.Inbox {
		c.SettleSeconds, c.Pattern = new(0), "*"
		c.Path, err = s.ReceivedFolder(c.ID)
	}
	return c, err
}

func closeSource(s source.Source) {
	if closer, ok := s.(io.Closer); ok {
		_ = closer.Close() // all that was read or written has been acknowledged by now
	}
}

// Waiting lists the input that waits, without reading it.
func Waiting(ctx context.Context, j *work.Job) (report.Waiting, error) {
	conn, from, err := openSourceOf(j)
	defer closeSource(from)
	if err != nil {
		return report.Waiting{}, err
	}
	files, err := waitingIn(ctx, from)
	if err != nil {
		return report.Waiting{}, err
	}
	shared, err := loadSharing(ctx, j, conn.Connection, from)
	files = slices.DeleteFunc(files, func(file source.File) bool {
		return shared.ours.hasLeft(listed(file)) && len(shared.neededBy(listed(file))) > 0
	})
	count := len(files) + len(j.Scope.State.Unfinished)
	if err != nil || count == 0 {
		return report.Waiting{}, err
	}
	now := signature(j, conn.Connection, files)
	waiting := report.Waiting{Files: count, Signature: now, Counted: now == j.Scope.State.Counted}
	for _, file := range files {
		waiting.Names = append(waiting.Names, file.Name)
		if !j.Integration.ReadMode && !j.Setup.WritesStopped() {
			waiting.Behind = cmp.Or(waiting.Behind, shared.ahead(listed(file), j.Now()))
		}
	}
	return waiting, nil
}

// InUse names those of an integration's waiting files that another program has open.
func InUse(j *work.Job, names []string) []string {
	conn, err := j.Connection()
	if err != nil || !conn.Has(rule.FolderPath) {
		return nil
	}
	return folder.New(conn.Connection).InUse(names)
}

func waitingIn(ctx context.Context, from source.Source) ([]source.File, error) {
	if watchable, ok := from.(source.Watchable); ok {
		return watchable.Waiting(ctx)
	}
	return nil, nil
}

// signature changes when a waiting file, the configuration or a brake does.
func signature(j *work.Job, conn rule.Connection, files []source.File) string {
	marks := []string{fmt.Sprint(j.Setup.WritesStopped(), j.Integration.ReadMode)}
	for _, file := range files {
		marks = append(marks, fmt.Sprint(file.Name, "/", file.Size, "/", file.ModTime.UnixNano()))
	}
	return work.Digest(j.Integration.Integration, conn, marks)
}
