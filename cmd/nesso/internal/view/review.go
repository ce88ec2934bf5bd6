package view

import (
	"cmp"
	"slices"
	"strconv"

	"nesso/engine/report"
)

func (p *Printer) Closes(id string, closes report.Closes) error {
	if len(closes.Rows) == 0 {
		p.Say(report.Say("cli.closes.none"))
		return p.Answer(closes)
	}
	p.Say(report.Say("cli.closes.waiting").Count(len(closes.Rows)).With("open", p.Lang.Number(closes.Open)))
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.name")).EndingInProse()
	for _, row := range closes.Rows {
		table.Add(row.Key, row.Name)
	}
	table.Print()
	p.Next(report.Say("cli.next.confirm_closes"), "closes confirm", id)
	p.Next(report.Say("cli.next.decline_closes"), "closes decline", id)
	return p.Answer(closes)
}

func (p *Printer) Conflicts(conflicts []report.Conflict) error {
	table := p.table(report.Say("cli.column.number"), report.Say("cli.column.key"), report.Say("cli.column.name"),
		report.Say("cli.column.field"), report.Say("cli.column.values")).EndingInProse()
	// A person chooses between these two texts, so neither is cut.
	empty := p.Text(report.Say("cli.word.empty"))
	for _, c := range conflicts {
		table.Add(strconv.FormatInt(c.ID, 10), c.Key, c.Name, c.Field, p.Text(report.Say("cli.conflicts.espo").With("value", cmp.Or(c.Espo, empty))))
		table.Add("", "", "", "", p.Text(report.Say("cli.conflicts.source").With("value", c.Source)))
		if c.EditedBy != "" {
			table.Add("", "", "", "", p.Text(report.Say("settle.edited").With("user", c.EditedBy).With("when", p.when(c.EditedAt))))
		}
	}
	table.Print()
	if len(conflicts) == 0 {
		p.Say(report.Say("cli.conflicts.none"))
	} else {
		first := strconv.FormatInt(conflicts[0].ID, 10)
		p.Next(report.Say("cli.next.keep_espo"), "conflicts keep-espo", first)
		p.Next(report.Say("cli.next.keep_source"), "conflicts keep-source", first)
	}
	if at := slices.IndexFunc(conflicts, func(c report.Conflict) bool { return c.Both != "" }); at >= 0 {
		p.Next(report.Say("settle.next_both"), "conflicts keep-both", strconv.FormatInt(conflicts[at].ID, 10))
	}
	return p.Answer(Object{"conflicts": List(conflicts)})
}

// rejectsToScan is how many rejects a person takes in without grouping.
const rejectsToScan = 5

func (p *Printer) Rejects(id string, rejects []report.Reject) error {
	listed := []rejectJSON{}
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.file"), report.Say("cli.column.line"), report.Say("cli.column.why")).EndingInProse()
	for _, reject := range rejects {
		listed = append(listed, p.rejectJSON(reject))
		why := reject.Message
		if reject.Level == report.CellLevel && !reject.Corrected {
			why = report.Say("correct.loaded_without").Because(why)
		}
		table.Add(cmp.Or(reject.Key, nothing), reject.File, lineNumber(reject.Line), p.Text(why))
	}
	table.Print()
	if len(rejects) == 0 {
		p.Say(report.Say("cli.rejects.none"))
	}
	if len(rejects) > rejectsToScan {
		p.Next(report.Say("cause.next_by_cause"), "rejects", id, "--by-cause")
	}
	p.suggestCorrection(id, rejects)
	p.suggestChoices(id, rejects)
	return p.Answer(Object{"rejects": listed})
}

// suggestChoices suggests link, create-anyway and ignore, each for the first reject that allows it.
func (p *Printer) suggestChoices(id string, rejects []report.Reject) {
	if slices.ContainsFunc(rejects, func(r report.Reject) bool { return r.Level != report.FileLevel }) {
		p.Next(report.Say("cli.next.export_rejects"), "rejects", id, "--export", "FILE")
	}
	first := func(choice report.Choice) (report.Reject, bool) {
		for _, reject := range rejects {
			if slices.Contains(reject.Choices, choice) {
				return reject, true
			}
		}
		return report.Reject{}, false
	}
	if i := slices.IndexFunc(rejects, report.Reject.MayExist); i >= 0 {
		record := rejects[i].Others[slices.IndexFunc(rejects[i].Others, report.Record.IsFree)]
		p.SuggestLinking([]string{id})
		p.SuggestSheet([]string{id})
		p.Next(report.Say("cli.next.link").With("name", record.Name), "link", id, rejects[i].Key, record.ID)
	} else if reject, ok := first(report.ChooseLink); ok && len(reject.Others) == 0 {
		p.Next(report.Say("cli.next.link_any"), "link", id, reject.Key, "RECORD")
	}
	if reject, ok := first(report.ChooseAlias); ok {
		p.suggestAlias(id, reject)
	}
	if reject, ok := first(report.ChooseCreate); ok {
		p.Next(report.Say("cli.next.create_anyway"), "create-anyway", id, reject.Key)
	}
	if slices.ContainsFunc(rejects, func(r report.Reject) bool { return r.Message.Is(report.RecordGone) }) {
		p.Next(report.Say("drift.next.create_again"), "create-again", id)
	}
	if reject, ok := first(report.ChooseIgnore); ok {
		p.Next(report.Say("cli.next.ignore"), "ignore", id, reject.Key)
	}
}

func (p *Printer) Retries(retries []report.Retry, queueOn bool) error {
	table := p.table(report.Say("cli.column.key"), report.Say("cli.column.state"), report.Say("cli.column.attempts"), report.Say("cli.column.next"))
	for _, retry := range retries {
		next := nothing
		if retry.State == report.RetryWaiting {
			next = p.when(retry.NextAt)
		}
		table.Add(retry.Key, p.Text(retry.State.Label()), p.Lang.Number(retry.Attempts), next)
	}
	table.Print()
	if len(retries) == 0 {
		p.Say(report.Say("cli.rejects.no_retries"))
	}
	if !queueOn {
		p.Next(report.Say("cli.next.retry_queue"), "set retry_queue 1")
	}
	return p.Answer(Object{"retries": List(retries)})
}
