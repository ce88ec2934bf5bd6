package view

import (
	"cmp"
	"strings"

	"nesso/engine/report"
)

// casesNamed is how many of a cause's rows its line names. JSON has them all.
const casesNamed = 3

type causeJSON struct {
	Level   report.Level `json:"level"`
	Field   string       `json:"field"`
	Code    string       `json:"code"`
	Message string       `json:"message"`
	Rows    []caseJSON   `json:"rows"`
}

type caseJSON struct {
	Key  string `json:"key"`
	Name string `json:"name"`
	File string `json:"file"`
	Line int    `json:"line"`
}

// Causes lists rejects with one line for each thing that is wrong.
func (p *Printer) Causes(id string, causes []report.Cause) error {
	listed := []causeJSON{}
	table := p.table(report.Say("cause.col_rows"), report.Say("cli.column.why")).EndingInProse()
	for _, cause := range causes {
		shown := causeJSON{Level: cause.Level, Field: cause.Field, Code: cause.Message.Code, Message: p.Text(cause.Message)}
		var names []string
		for i, c := range cause.Cases {
			if shown.Rows = append(shown.Rows, caseJSON{c.Key, c.Name, c.File, c.Line}); i < casesNamed {
				names = append(names, cmp.Or(strings.TrimSpace(c.Key+" "+c.Name), c.File))
			} else if i == casesNamed {
				names = append(names, "…")
			}
		}
		listed = append(listed, shown)
		table.Add(p.Lang.Number(len(cause.Cases)), shown.Message)
		table.Add("", strings.Join(names, ", "))
		for _, remedy := range cause.Remedies {
			p.keepRemedies(report.Message{Remedy: &remedy})
		}
	}
	table.Print()
	if len(causes) == 0 {
		p.Say(report.Say("cli.rejects.none"))
	}
	for _, cause := range causes {
		if first := cause.Cases[0]; len(first.Columns) > 0 && len(cause.Alike(first, first.Columns[0])) > 1 {
			p.Next(report.Say("cause.next_all"), "correct", id, first.Key, first.Columns[0], "VALUE", "--all")
			break
		}
	}
	return p.Answer(Object{"causes": listed})
}
