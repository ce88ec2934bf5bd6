package outbound

import (
	"context"

	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sftp"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// folderPlace gets one CSV file from each run, on this machine or on an SFTP server.
type folderPlace struct {
	transfer Transfer
	outbox   folder.Outbox
	server   *sftp.Source
}

func openFolder(t Transfer) place {
	if t.Connection.Has(rule.ServerPath) {
		server := sftp.New(t.Connection, t.Secret)
		return folderPlace{t, server.Outbox(), server}
	}
	return folderPlace{t, folder.New(t.Connection).Outbox(), nil}
}

func (folderPlace) batchSize() int { return 0 }

func (p folderPlace) check(ctx context.Context) error { return p.outbox.Check(ctx) }

func (p folderPlace) try(ctx context.Context) (report.Message, error) {
	path := p.transfer.Connection.Path
	if p.transfer.Pretend {
		return report.Say("outbound.folder_found").With("path", path), p.check(ctx)
	}
	return report.Say("outbound.folder_works").With("path", path), p.outbox.Try(ctx, newToken())
}

func (p folderPlace) stage(ctx context.Context, d *store.Delivery, batch []Item) error {
	t := p.transfer
	shape, err := newShape(t)
	if err != nil {
		return err
	}
	content, err := shape.file.write(batch)
	if err != nil {
		return err
	}
	d.File = folder.SentName(t.Integration.ID, t.Started, t.Entry)
	return p.outbox.Stage(ctx, d.Token, content)
}

func (p folderPlace) publish(ctx context.Context, d store.Delivery) error {
	return p.outbox.Publish(ctx, d.Token, d.File)
}

func (p folderPlace) await(ctx context.Context, d store.Delivery) error {
	// A server that has refused a password is not asked twice.
	if err := p.check(ctx); err != nil {
		return err
	}
	p.outbox.Stop(ctx, d.Token)
	return nil
}

func (p folderPlace) outcome(ctx context.Context, d store.Delivery) (arrived, known bool, err error) {
	return p.outbox.Arrived(ctx, d.Token, d.File)
}

func (p folderPlace) clear(ctx context.Context, d store.Delivery) error {
	return p.outbox.Clear(ctx, d.Token)
}

func (p folderPlace) close() {
	if p.server != nil {
		_ = p.server.Close()
	}
}
