package plan

import (
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// findLinks puts ids in the place of the names and codes in a row's links.
func (p *Planner) findLinks(values *Values) {
	for i, target := range p.Mapping.Targets {
		input := &values.inputs[i]
		if target.Link == nil || input.Value == "" {
			continue
		}
		if values.linked == nil {
			values.linked = map[int]string{}
		}
		if input.Found {
			values.linked[i] = input.Name
			continue
		}
		ids, names, why := p.findLinked(values, i)
		switch {
		case why == nil && target.Link.Several:
			input.Value, values.linked[i] = convert.Joined(ids), string(convert.Joined(names))
		case why == nil:
			input.Value, values.linked[i] = convert.Joined(ids), strings.Join(names, "")
		case values.Row.Doubts != 0 && !values.Row.wentWithout(p.Mapping, i):
			*input = convert.Input{Absent: true} // it was found when the row was written, and may have been renamed since
		default:
			values.problems = append(values.problems, p.Mapping.ProblemOf(i, why.With("field", target.Name()).With("entity", target.Link.Entity)))
			p.Mapping.LeaveOut(values.inputs, i)
		}
	}
}

// findLinked gives the records of one cell, each once. It leaves out the row's own.
func (p *Planner) findLinked(values *Values, i int) (ids, names []string, why *report.Message) {
	target, row, family := &p.Mapping.Targets[i], values.Row, p.Survey.Family
	if cycle := family.cycleOf(row.Identity, i); cycle != nil {
		return nil, nil, cycle
	}
	var later []string
	for _, named := range p.namedIn(target, string(values.inputs[i].Value), target.EarlierCode(row.Cells)) {
		var found report.Record
		switch {
		case len(named.records) == 1:
			found = named.records[0]
		case len(named.rows) != 1:
			return nil, nil, new(p.whyNotLinked(target, named).With("value", named.text))
		case named.rows[0].identity == row.Identity:
			continue
		case !family.precedes(named.rows[0], row.Identity):
			later = append(later, named.rows[0].name)
			continue
		case named.rows[0].recordID == "":
			return nil, nil, new(report.Say("row.link_rejected").With("value", named.text).Num("line", named.rows[0].line))
		default:
			found = report.Record{ID: named.rows[0].recordID, Name: named.rows[0].name}
		}
		if itself := target.Link.Own && found.Key == p.Prefix+row.Identity; !itself && !slices.Contains(ids, found.ID) {
			ids, names = append(ids, found.ID), append(names, found.Name)
		}
	}
	if len(later) > 0 {
		// A field that Espo owns is filled only once, so all its links wait.
		if target.Owner == rule.OwnerEspo {
			later, ids, names = append(names, later...), nil, nil
		}
		values.later = append(values.later, Change{Field: target.Name(), New: convert.Joined(later)})
	}
	return ids, names, nil
}

// named is one name or code of a cell, with the records that answer to it or, when none does, the rows of this run.
type named struct {
	text    string
	records []report.Record
	rows    []*member
}

func (p *Planner) namedIn(target *convert.Target, cell, earlier string) (all []named) {
	find := func(text string) named {
		n := named{text: text, records: p.Survey.Links[target.Name()].Find(text, "")}
		if text == cell && earlier != "" {
			n.records = p.Survey.Links[target.Name()].Find(text, earlier)
		}
		if len(n.records) == 0 && target.Link.Own {
			n.rows = p.Survey.Family.answering(target.Link, text)
		}
		return n
	}
	for _, text := range target.Link.Split(cell, func(text string) bool { n := find(text); return len(n.records)+len(n.rows) > 0 }) {
		all = append(all, find(text))
	}
	return all
}

func (p *Planner) whyNotLinked(target *convert.Target, n named) report.Message {
	link, codesOf := target.Link, p.Survey.Links[target.Name()].CodesOf
	switch {
	case len(n.records) > 1:
		return report.Say("row.link_several").Naming(n.records)
	case len(n.rows) > 1:
		return report.Say("row.link_several_rows").Num("first", n.rows[0].line).Num("second", n.rows[1].line)
	case link.KeyPrefix != "" && link.Own && !p.Borrowed:
		return report.Say("row.link_unknown_row")
	case link.KeyPrefix != "":
		return ErrUnknownCode.With("other", strings.TrimSuffix(link.KeyPrefix, ":"))
	case codesOf != "":
		return report.Say("row.link_is_code").With("other", codesOf)
	case link.Own && p.Survey.Family.hasCode(n.text):
		return report.Say("row.link_is_code").With("other", strings.TrimSuffix(p.Prefix, ":"))
	}
	return report.Say("row.link_unknown")
}
