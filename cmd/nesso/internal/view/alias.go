package view

import (
	"strings"

	"nesso/engine/report"
)

func (p *Printer) Aliases(id string, aliases []report.Alias) error {
	table := p.table(report.Say("cli.column.key"), report.Say("alias.column_of"), report.Say("cli.column.when"))
	for _, alias := range aliases {
		table.Add(alias.Key, alias.Of, p.when(alias.Since))
	}
	table.Print()
	if len(aliases) == 0 {
		p.Say(report.Say("alias.list_empty"))
	} else {
		p.Next(report.Say("alias.next.remove"), "alias remove", id, aliases[0].Key)
	}
	return p.Answer(Object{"aliases": List(aliases)})
}

// suggestAlias names the other code when the reject leads to one alone.
func (p *Printer) suggestAlias(id string, reject report.Reject) {
	other := "OTHER"
	if len(reject.Others) == 1 {
		other = strings.TrimPrefix(reject.Others[0].Key, id+":")
	}
	p.Next(report.Say("alias.next.add"), "alias add", id, reject.Key, other)
}
