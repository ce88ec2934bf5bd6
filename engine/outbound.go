package engine

import (
	"context"
	"encoding/json"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/outbound"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// sendOut is the pass of an outbound integration.
func (p *pass) sendOut(ctx context.Context) error {
	job := outbound.Job{
		Espo: p.espo, Schema: p.schema, Integration: p.in.Integration, URL: p.conn.URL, Sleep: p.sleep, Limit: p.limit,
		Gate: func() error { return p.gate(ctx, p.in.ID) },
		Seen: p.countSent,
		Advance: func(cursor string) error {
			p.scope.State.Cursor = cursor
			return p.db.Update(ctx, func(tx *store.Tx) { tx.SaveState(p.scope.ID, p.scope.State) })
		},
	}
	if p.limit == 0 {
		job.Cursor = p.scope.State.Cursor
	}
	if p.looking {
		return outbound.Preview(ctx, job)
	}
	var err error
	if job.Secret, err = p.connectionSecret(p.conn); err != nil {
		return err
	}
	err = outbound.Run(ctx, job)
	if p.entry.Idle = err == nil && p.result.Counts.Send == 0; p.entry.Idle && p.result.Counts.Skip == 0 {
		p.note(report.Say("run.nothing_to_send"))
	}
	return err
}

func (p *pass) countSent(item outbound.Item) error {
	p.progress(report.Say("step.sending"), p.result.Counts.Rows(), 0)
	row := report.Row{Key: item.Key, Name: item.Name, RecordID: item.RecordID, Action: report.Skip}
	if !item.Skipped {
		var body crm.Record
		if err := json.Unmarshal(item.Body, &body); err != nil {
			return err
		}
		row.Action = report.Send
		for _, mapped := range p.in.Mapping {
			row.Changes = append(row.Changes, report.Change{Action: report.Send, Field: mapped.Field, New: body.Text(mapped.Column)})
		}
	}
	return p.result.add(row, true)
}
