// Package receive puts on disk what other programs send to a webhook or an inbox, for the next run.
package receive

import (
	"bytes"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var (
	ErrUnauthorized = report.Say("receive.unauthorized")
	ErrNotAccepting = report.Say("receive.not_accepting")
	ErrTooLarge     = report.Say("receive.too_large")
	ErrBadBody      = report.Say("receive.bad_body")
	ErrKeyReused    = report.Say("receive.key_reused")
)

const (
	megabyte       = 1 << 20
	maxWebhookBody = 10 * megabyte
	maxUpload      = 500 * megabyte
)

// Call is what another program sent to a webhook or an inbox.
type Call struct {
	Connection, Token string
	// FileName is the name of an inbox's file.
	FileName string
	// IdempotencyKey, unless empty, is the same when the caller sends one call again.
	IdempotencyKey string
	// Size is the length that the caller announced, or 0 or less when it did not.
	Size int64
	Body io.Reader
}

func Receive(ctx context.Context, data *datadir.Dir, call Call) (integration string, err error) {
	s, err := config.Load(ctx, data)
	if err != nil {
		return "", err
	}
	conn, err := authorize(s, call)
	if err != nil {
		return "", err
	}
	in, err := receiver(s, conn.ID)
	if err != nil {
		return "", err
	}
	dir, err := s.ReceivedFolder(conn.ID)
	if err != nil {
		return "", err
	}
	k := keeper{data, dir, call}
	if conn.Kind.Can(rule.ReadsFiles) {
		return in.ID, k.receiveFile(ctx, conn.Connection)
	}
	return in.ID, k.receiveBody(ctx, in.Integration)
}

func authorize(s *config.Setup, call Call) (store.Connection, error) {
	conn, err := s.Connection(call.Connection)
	if err != nil || !conn.Kind.Can(rule.ReceivesCalls) || conn.Secret == "" {
		return conn, ErrUnauthorized
	}
	token, err := s.ConnectionSecret(conn)
	if err != nil {
		return conn, err
	}
	want, got := sha256.Sum256([]byte(token)), sha256.Sum256([]byte(call.Token))
	if subtle.ConstantTimeCompare(want[:], got[:]) != 1 {
		return conn, ErrUnauthorized
	}
	return conn, nil
}

func receiver(s *config.Setup, connection string) (store.Integration, error) {
	i := slices.IndexFunc(s.Integrations, func(in store.Integration) bool { return in.Connection == connection && !in.Draft })
	switch {
	case i < 0:
		return store.Integration{}, ErrNotAccepting.Because(report.Say("receive.no_integration"))
	case s.WritesStopped():
		return store.Integration{}, ErrNotAccepting.Because(work.ErrHeld)
	case s.Integrations[i].ReadMode:
		return store.Integration{}, ErrNotAccepting.Because(work.ErrReadMode)
	case s.Integrations[i].Paused:
		return store.Integration{}, ErrNotAccepting.Because(report.Say("receive.paused"))
	}
	return s.Integrations[i], nil
}

func (k keeper) receiveBody(ctx context.Context, in rule.Integration) error {
	var body bytes.Buffer
	if err := copyAtMost(&body, k.call, maxWebhookBody); err != nil {
		return err
	}
	if err := checkBody(ctx, in, body.Bytes()); err != nil {
		return ErrBadBody.Because(err)
	}
	write := func(w io.Writer) error {
		_, err := body.WriteTo(w)
		return err
	}
	// Bodies run in the order of their names, so the next is numbered after all that wait.
	return k.keep(ctx, write, func() string {
		var last int64
		if waiting, _ := webhook.New(in.Connection, k.dir).Waiting(ctx); len(waiting) > 0 {
			_, _ = fmt.Sscan(strings.TrimSuffix(strings.TrimLeft(waiting[len(waiting)-1].Name, "0"), ".json"), &last)
		}
		return fmt.Sprintf("%020d.json", max(last+1, k.data.Now().UnixNano()))
	})
}

// checkBody refuses at once what a run would reject whole, so that the caller knows.
func checkBody(ctx context.Context, in rule.Integration, body []byte) error {
	delivery, err := webhook.Example(in.Connection, body).Fetch(ctx, source.Request{Columns: columnsOf(in)})
	if err != nil {
		return err
	}
	for _, part := range delivery.Parts {
		for row, err := range part.Rows(ctx) {
			if err != nil {
				return err
			}
			if plan.Identity(row.Cells[:len(in.Identity)]) == "" {
				return report.Say("row.empty_identity").Num("line", row.Line).With("column", strings.Join(in.Identity, ", "))
			}
		}
	}
	return nil
}

// columnsOf lists what an integration reads, its identity first, without a call to Espo.
func columnsOf(in rule.Integration) []string {
	columns := slices.Clone(in.Identity)
	for _, row := range work.WithoutUnmapped(in).Mapping {
		columns = append(columns, row.Columns()...)
	}
	columns = append(columns, in.Only.Columns()...)
	if in.Visibility != nil {
		columns = append(columns, in.Visibility.TeamColumn, in.Visibility.UserColumn)
	}
	return slices.DeleteFunc(columns, func(column string) bool { return column == "" })
}

func (k keeper) receiveFile(ctx context.Context, conn rule.Connection) error {
	name := k.call.FileName
	if !filepath.IsLocal(name) || strings.ContainsAny(name, `/\:`) || !folder.Matches(conn, name) {
		return ErrBadBody.Because(report.Say("receive.bad_name").With("file", name))
	}
	write := func(w io.Writer) error { return copyAtMost(w, k.call, maxUpload) }
	return k.keep(ctx, write, func() string {
		extension := filepath.Ext(name)
		free := name
		for n := 2; ; n++ {
			if _, err := os.Lstat(filepath.Join(k.dir, free)); err != nil {
				return free
			}
			free = fmt.Sprintf("%s_%d%s", strings.TrimSuffix(name, extension), n, extension)
		}
	})
}

func copyAtMost(w io.Writer, call Call, limit int64) error {
	tooLarge := ErrTooLarge.Num("limit", int(limit/megabyte))
	if call.Size > limit {
		return tooLarge
	}
	n, err := io.Copy(w, io.LimitReader(call.Body, limit+1))
	if _, onDisk := errors.AsType[*os.PathError](err); err != nil && !onDisk {
		return ErrBadBody.Because(report.Say("receive.cut_short"))
	}
	if n > limit {
		return tooLarge
	}
	return err
}
