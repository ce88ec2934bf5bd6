package engine

import (
	"context"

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
}

// Sample tests a connection, saved or not, by showing its columns and first rows. It changes nothing.
func (e *Engine) Sample(ctx context.Context, c rule.Connection, options SampleOptions) (report.Sample, error) {
	switch {
	case options.File != "":
		return folder.File(c, options.File).Sample(ctx, sampleRows)
	case options.Example != nil:
		return webhook.Example(c.ID, options.Example).Sample(ctx, sampleRows)
	}
	c.Draft = false
	if problems := c.Problems(); len(problems) > 0 {
		return report.Sample{}, problems[0].Message
	}
	s, err := e.setup(ctx)
	if err != nil {
		return report.Sample{}, err
	}
	from, err := e.openSource(c, func() (string, error) {
		if saved, err := s.connection(c.ID); options.Secret == "" && err == nil && samePlace(saved.Connection, c) {
			return e.connectionSecret(saved)
		}
		return options.Secret, nil
	})
	defer closeSource(from)
	if err != nil {
		return report.Sample{}, err
	}
	return from.Sample(ctx, sampleRows)
}

// HostKey gives the fingerprint that an SFTP server shows now. To accept it, save it as the connection's HostKey.
func (e *Engine) HostKey(ctx context.Context, c rule.Connection) (string, error) {
	if c.Kind != rule.SFTP {
		return "", report.Say("config.not_sftp").With("id", c.ID)
	}
	return sftp.HostKey(ctx, c)
}
