package view

import (
	"cmp"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

const sampleRowsShown = 5

// Connection is a connection as it is listed.
type Connection struct {
	rule.Connection
	Secret      report.SecretPlace `json:"secret"`
	SecretURL   report.SecretPlace `json:"secret_url,omitempty"`
	CallAddress string             `json:"call_address,omitempty"`
}

func (p *Printer) Connections(connections []Connection) error {
	table := p.table(report.Say("cli.column.id"), report.Say("cli.column.kind"), report.Say("cli.column.secret"), report.Say("cli.column.where")).EndingInProse()
	for _, c := range connections {
		table.Add(c.ID, string(c.Kind), p.Text(cmp.Or(c.Secret, c.SecretURL).Label()), cmp.Or(c.CallAddress, c.URL, strings.TrimSpace(c.Address+" "+c.Path), nothing))
	}
	table.Print()
	if len(connections) == 0 {
		p.Say(report.Say("cli.connection.none"))
		p.Next(report.Say("cli.next.init"), "init FILE")
	}
	return p.Answer(Object{"connections": List(connections)})
}

func (p *Printer) Sample(connection string, sample report.Sample) error {
	rows := sample.Rows[:min(len(sample.Rows), sampleRowsShown)]
	works := report.Say("cli.connection.works").With("name", cmp.Or(sample.File, connection)).Count(len(sample.Columns))
	if err := p.Done(works, Object{"file": sample.File, "columns": List(sample.Columns), "rows": List(rows), "notes": List(p.Texts(sample.Notes...))}); err != nil {
		return err
	}
	p.Say(sample.Notes...)
	// One line for each column, since an export often has more of them than a terminal is wide.
	table := p.Screen.Table()
	for i, column := range sample.Columns {
		line := []string{column}
		for _, row := range rows {
			if i < len(row) {
				line = append(line, row[i])
			}
		}
		table.Add(line...)
	}
	table.Print()
	return nil
}
