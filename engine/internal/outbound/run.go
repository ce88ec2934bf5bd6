package outbound

import (
	"context"
	"encoding/json"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// PreviewOf counts what would leave: all that is past the cursor or, with a limit, that many of the oldest records.
func PreviewOf(ctx context.Context, j *work.Job, limit int) (*work.Result, error) {
	return j.Preview(func() error { return count(ctx, j, limit) })
}

// RunOf sends what has changed, and a check every record. Under a brake it only counts.
func RunOf(ctx context.Context, l *work.Locked) (*work.Result, error) {
	j := l.Job
	return l.Run(ctx, j.RunKind(), func() error { return count(ctx, j, 0) }, func() error {
		transfer, conn, err := open(ctx, j)
		if err != nil {
			return err
		}
		if transfer.Secret, err = j.Setup.ConnectionSecret(conn); err != nil {
			return err
		}
		if transfer.URL, err = j.Setup.TargetURL(conn); err != nil {
			return err
		}
		// The cursor itself goes back, so that the next run completes a check that stops.
		if j.Options.Check {
			j.Scope.State.Cursor = ""
		}
		transfer.Gate = j.Brake
		transfer.Advance = func(cursor string) error {
			j.Scope.State.Cursor = cursor
			return l.SaveState(ctx)
		}
		transfer.Pretend = !j.Setup.MayChange(conn.Connection)
		err = Run(ctx, transfer)
		if transfer.Pretend && j.Result.Counts.Send > 0 {
			j.Note(report.Say("practice.not_sent").Count(j.Result.Counts.Send))
		}
		if j.Idle, j.Fresh = err == nil && j.Result.Counts.Send == 0, true; j.Idle && j.Result.Counts.Skip == 0 {
			j.Note(report.Say("run.nothing_to_send"))
		}
		return err
	})
}

func count(ctx context.Context, j *work.Job, limit int) error {
	transfer, _, err := open(ctx, j)
	if err != nil {
		return err
	}
	if transfer.Limit = limit; limit > 0 {
		transfer.Cursor = ""
	}
	return Preview(ctx, transfer)
}

func open(ctx context.Context, j *work.Job) (Transfer, store.Connection, error) {
	conn, err := j.Connection()
	if err == nil {
		err = j.CheckFingerprint(conn.Connection, nil)
	}
	if err == nil {
		err = j.Connect(ctx)
	}
	cursor := j.Scope.State.Cursor
	if j.Options.Check {
		cursor = ""
	}
	return Transfer{
		Espo: j.Reader.Espo, Schema: j.Schema, Integration: j.Integration.Integration, Connection: conn.Connection, Sleep: j.Sleep,
		Cursor: cursor, Seen: func(item Item) error { return countSent(j, item) },
	}, conn, err
}

func countSent(j *work.Job, item Item) error {
	j.Progress(report.Say("step.sending"), j.Result.Counts.Rows(), 0)
	row := report.Row{Key: item.Key, Name: item.Name, RecordID: item.RecordID, Action: report.Skip}
	if !item.Skipped {
		var body crm.Record
		if err := json.Unmarshal(item.Body, &body); err != nil {
			return err
		}
		row.Action = report.Send
		for _, mapped := range j.Integration.Mapping {
			row.Changes = append(row.Changes, report.Change{Action: report.Send, Field: mapped.Field, New: body.Text(mapped.Column)})
		}
	}
	return j.Count(row)
}
