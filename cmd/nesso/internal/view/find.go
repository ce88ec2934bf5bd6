package view

import (
	"cmp"
	"slices"
	"time"

	"nesso/cmd/nesso/internal/terminal"
	"nesso/engine/report"
)

// valueWidth is where a value is cut in a table. JSON has it whole.
const valueWidth = 40

type foundJSON struct {
	Matches   []matchJSON    `json:"matches"`
	More      bool           `json:"more"`
	Customers []customerJSON `json:"customers"`
	Notes     []string       `json:"notes"`
}

type matchJSON struct {
	report.Match
	Why string `json:"rejected,omitempty"`
}

type customerJSON struct {
	Integration string      `json:"integration"`
	Key         string      `json:"key"`
	Name        string      `json:"name"`
	RecordID    string      `json:"record_id,omitempty"`
	Live        bool        `json:"live"`
	Holds       []holdJSON  `json:"holds"`
	Fields      []fieldJSON `json:"fields"`
}

type holdJSON struct {
	Grade   report.Grade `json:"grade"`
	Message string       `json:"message"`
	List    report.List  `json:"list,omitempty"`
}

type fieldJSON struct {
	report.FieldValue
	Then string `json:"afterwards,omitempty"`
}

// Found prints the whole answer for some customers, and lists the other matches. labels are by integration.
func (p *Printer) Found(text string, found report.Found, customers []report.Customer, labels map[string]func(string) string, now time.Time) error {
	answer := foundJSON{Matches: []matchJSON{}, More: found.More, Customers: []customerJSON{}, Notes: p.Texts(found.Notes...)}
	for i, customer := range customers {
		if p.FieldLabel = labels[customer.Integration]; i > 0 {
			p.Screen.Blank()
		}
		answer.Customers = append(answer.Customers, p.customer(customer, now))
	}
	table := p.table(report.Say("find.col.integration"), report.Say("find.col.key"), report.Say("find.col.name"), report.Say("find.col.about")).EndingInProse()
	var listed []report.Match
	for _, match := range found.Matches {
		worded := matchJSON{Match: match}
		if p.FieldLabel = labels[match.Integration]; match.Rejected != nil {
			worded.Why = p.Text(*match.Rejected)
		}
		answer.Matches = append(answer.Matches, worded)
		if !slices.ContainsFunc(customers, func(c report.Customer) bool { return c.Integration == match.Integration && c.Key == match.Key }) {
			listed = append(listed, match)
			table.Add(match.Integration, match.Key, terminal.Cut(match.Name, valueWidth), cmp.Or(worded.Why, match.VAT))
		}
	}
	if len(found.Matches) == 0 {
		p.Screen.Sentence(p.Text(report.Say("find.none").With("text", text)) + ". " + p.Text(report.Say("find.none_hint")))
	}
	if len(listed) > 0 {
		if len(customers) > 0 {
			p.Heading(report.Say("find.cli.others"))
		}
		table.Print()
	}
	if found.More {
		p.Say(report.Say("find.more"))
	}
	if len(customers) == 0 {
		p.Say(found.Notes...)
	}
	p.suggestFromFound(customers, listed)
	return p.Answer(answer)
}

func (p *Printer) customer(c report.Customer, now time.Time) customerJSON {
	worded := customerJSON{c.Integration, c.Key, c.Name, c.RecordID, c.Live, []holdJSON{}, []fieldJSON{}}
	p.Screen.Heading(cmp.Or(c.Name, nothing) + " · " + c.Key + " · " + c.Integration)
	for _, hold := range c.Holds {
		worded.Holds = append(worded.Holds, holdJSON{hold.Grade, p.Text(hold.Why), hold.List})
		p.Screen.Item(p.Text(hold.Why))
	}
	table := p.table(report.Say("find.col.field"), report.Say("find.col.value"), report.Say("find.col.origin")).EndingInProse()
	for _, field := range c.Fields {
		story, label := field.Story(now, p.Lang), field.Field
		if field.Before != nil {
			story = story.And(field.BeforeIs(shortValue(*field.Before)))
		}
		if p.FieldLabel != nil {
			label = p.FieldLabel(field.Field)
		}
		table.Add(label, shortValue(field.Value), p.Text(story))
		if worded.Fields = append(worded.Fields, fieldJSON{FieldValue: field}); field.CanPutBack {
			worded.Fields[len(worded.Fields)-1].Then = p.Text(field.Afterwards)
		}
	}
	if len(c.Fields) > 0 {
		table.Print()
	}
	return worded
}

func shortValue(value string) string { return cmp.Or(terminal.Cut(value, valueWidth), nothing) }

func (p *Printer) suggestFromFound(customers []report.Customer, listed []report.Match) {
	for _, c := range customers {
		var latest report.FieldValue
		for _, field := range c.Fields {
			if field.CanPutBack && field.Entry > latest.Entry {
				latest = field
			}
		}
		if latest.CanPutBack {
			p.Next(report.Say("find.cli.next_put_back"), "put-back", c.Integration, c.Key, latest.Field)
		}
		count := func(lists ...report.List) (n int) {
			for _, hold := range c.Holds {
				if slices.Contains(lists, hold.List) {
					n++
				}
			}
			return n
		}
		p.suggestReview(c.Integration, report.Counts{
			Reject: count(report.RejectList, report.LookAlikeList), Conflict: count(report.ConflictList),
			ClosePending: count(report.CloseList), Drift: count(report.DriftList),
		})
	}
	if len(listed) > 0 && len(customers) == 0 {
		p.Next(report.Say("find.cli.next_one"), "find", listed[0].Key, "--in", listed[0].Integration)
	}
}

// PutBackForecast says what a field would go back to, and what the next run then does.
func (p *Printer) PutBackForecast(c report.Customer, field report.FieldValue) {
	p.Say(report.Say("find.cli.forecast").With("name", cmp.Or(c.Name, c.Key)).With("field", field.Field).
		With("now", cmp.Or(field.Value, nothing)).With("then", cmp.Or(*field.Before, nothing)), field.Afterwards)
}
