package inbound

import (
	"cmp"
	"context"

	"nesso/engine/internal/config"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sftp"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// sampleRows is enough to see whether a column tells the rows apart.
const sampleRows = 50

// SampleOptions say where else than in its own place a connection's sample may come from.
type SampleOptions struct {
	// Secret is one that has been typed and not saved. Empty uses the saved one.
	Secret string
	// File is read with the connection's settings.
	File string
	// Example is the body of a webhook call.
	Example []byte
	// Rows, unless 0, is how many rows to take instead of the usual few.
	Rows int
}

func Sample(ctx context.Context, data *datadir.Dir, c rule.Connection, options SampleOptions) (report.Sample, error) {
	rows := cmp.Or(options.Rows, sampleRows)
	switch {
	case options.File != "":
		return folder.File(c, options.File).Sample(ctx, rows)
	case options.Example != nil:
		return webhook.Example(c.ID, options.Example).Sample(ctx, rows)
	}
	c.Draft = false
	if problems := c.Problems(); len(problems) > 0 {
		return report.Sample{}, problems[0].Message
	}
	s, err := config.Load(ctx, data)
	if err != nil {
		return report.Sample{}, err
	}
	from, err := openSource(s, c, func() (string, error) {
		if saved, err := s.Connection(c.ID); options.Secret == "" && err == nil && config.SamePlace(saved.Connection, c) {
			return s.ConnectionSecret(saved)
		}
		return options.Secret, nil
	})
	defer closeSource(from)
	if err != nil {
		return report.Sample{}, err
	}
	return from.Sample(ctx, rows)
}

func HostKey(ctx context.Context, c rule.Connection) (string, error) {
	if !c.Has(rule.HostKey) {
		return "", report.Say("config.not_sftp").With("id", c.ID)
	}
	return sftp.HostKey(ctx, c)
}
