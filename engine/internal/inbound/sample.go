package inbound

import (
	"cmp"
	"context"
	"path"

	"nesso/engine/internal/config"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sftp"
	"nesso/engine/internal/source/snapshot"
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
	from, err := openSampled(ctx, data, c, options)
	defer closeSource(from)
	if err != nil {
		return report.Sample{}, err
	}
	return from.Sample(ctx, cmp.Or(options.Rows, sampleRows))
}

// Snapshot reads to its end the input of which Sample shows the beginning.
func Snapshot(ctx context.Context, data *datadir.Dir, c rule.Connection, options SampleOptions, columns []string, scratch *datadir.Scratch, to snapshot.File) (*snapshot.Snapshot, error) {
	from, err := openSampled(ctx, data, c, options)
	defer closeSource(from)
	if err != nil {
		return nil, err
	}
	part, err := newestPart(ctx, from, source.Request{Columns: columns, Scratch: scratch.Path, Now: data.Now})
	if err != nil {
		return nil, err
	}
	return snapshot.Take(part.Rows(ctx), columns, to)
}

// newestPart gives the last part that waits or, when none does, the last file that was finished.
func newestPart(ctx context.Context, from source.Source, request source.Request) (source.Part, error) {
	delivery, err := from.Fetch(ctx, request)
	switch {
	case err != nil:
		return nil, err
	case len(delivery.StillChanging) > 0:
		return nil, report.Say("run.unsettled").With("file", delivery.StillChanging[0])
	case len(delivery.Parts) > 0:
		return delivery.Parts[len(delivery.Parts)-1], nil
	}
	if archive, ok := from.(source.Archive); ok {
		if files, _ := archive.Finished(ctx); len(files) > 0 {
			return archive.Kept(ctx, request, path.Base(files[len(files)-1].Name))
		}
	}
	return nil, report.Say("fit.input_gone")
}

// openSampled gives a source, which the caller passes to closeSource.
func openSampled(ctx context.Context, data *datadir.Dir, c rule.Connection, options SampleOptions) (source.Source, error) {
	switch {
	case options.File != "":
		return folder.File(c, options.File), nil
	case options.Example != nil:
		return webhook.Example(c.ID, options.Example), nil
	}
	c.Draft = false
	if problems := c.Problems(); len(problems) > 0 {
		return nil, problems[0].Message
	}
	s, err := config.Load(ctx, data)
	if err != nil {
		return nil, err
	}
	return openSource(s, c, func() (string, error) {
		if saved, err := s.Connection(c.ID); options.Secret == "" && err == nil && config.SamePlace(saved.Connection, c) {
			return s.ConnectionSecret(saved)
		}
		return options.Secret, nil
	})
}

func HostKey(ctx context.Context, c rule.Connection) (string, error) {
	if !c.Has(rule.HostKey) {
		return "", report.Say("config.not_sftp").With("id", c.ID)
	}
	return sftp.HostKey(ctx, c)
}
