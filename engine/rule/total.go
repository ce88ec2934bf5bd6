package rule

import (
	"slices"
	"strconv"

	"nesso/engine/report"
)

// Total makes one value out of all the rows of an identity.
type Total string

// The totals.
const (
	Sum   Total = "sum"
	Count Total = "count"
	Min   Total = "min"
	Max   Total = "max"
)

// HasTotals says whether the rows of one identity make one record.
func (i Integration) HasTotals() bool {
	return slices.ContainsFunc(i.Mapping, func(row MappingRow) bool { return row.Field != "" && row.Total != "" })
}

// needsWholeList names a key in use that would give a wrong value from only some of the rows.
func (i Integration) needsWholeList() (key string) {
	switch {
	case i.HasTotals():
		return "total"
	case slices.ContainsFunc(i.Mapping, func(row MappingRow) bool { return row.Field != "" && row.WhenAbsent != nil }):
		return "when_absent"
	}
	return ""
}

func (i Integration) checkTotals(p *problems) {
	key := i.needsWholeList()
	p.addIf(key != "" && i.ChangesOnly, "changes_only", report.Say("rule.total.changes_only").With("key", key))
	p.addIf(i.HasTotals() && bool(i.WriteBack), "write_back", report.Say("rule.total.write_back"))
}

func (r MappingRow) checkTotal(p *problems) {
	if r.Total != "" {
		p.choice("total", string(r.Total), string(Sum), string(Count), string(Min), string(Max))
	}
	p.addIf(r.Total == "" && r.Only != nil, "only", report.Say("rule.total.only_alone"))
	r.Only.check(p)
	p.addIf(r.Total != "" && r.OnBad == SkipCell, "on_bad", report.Say("rule.total.skip"))
	p.addIf(r.WhenAbsent != nil && r.Owner == OwnerEspo, "when_absent", report.Say("rule.total.absent_owner"))
}

func (r MappingRow) checkNoTotal(p *problems) {
	inboundOnly := func(set bool, key string) {
		p.addIf(set, key, report.Say("rule.integration.inbound_only").With("key", key))
	}
	inboundOnly(r.Total != "", "total")
	inboundOnly(r.Only != nil, "only")
	inboundOnly(r.WhenAbsent != nil, "when_absent")
}

// AsExpression spells a filter of either form as an expression. A nil one gives none.
func (o *Only) AsExpression() Expression {
	switch {
	case o == nil:
		return ""
	case o.Expression != "":
		return o.Expression
	}
	return Expression("text(" + strconv.Quote(o.Column) + ") == " + strconv.Quote(o.Equals))
}

// Label says in words what the total takes.
func (t Total) Label() report.Message {
	return map[Total]report.Message{
		Sum: report.Say("total.sum"), Count: report.Say("total.count"), Min: report.Say("total.min"), Max: report.Say("total.max"),
	}[t]
}

// Notes says in words how the row finds its link, what it totals and what it gives an absent code.
func (r MappingRow) Notes() (notes []report.Message) {
	if r.KeyOf != "" {
		notes = append(notes, report.Say("handover.fields.by_code").With("other", r.KeyOf))
	}
	switch {
	case r.Total == "":
	case r.Only == nil:
		notes = append(notes, r.Total.Label())
	default:
		notes = append(notes, report.Say("total.where").With("expression", string(r.Only.AsExpression())).Because(r.Total.Label()))
	}
	switch {
	case r.WhenAbsent == nil:
	case *r.WhenAbsent == "":
		notes = append(notes, report.Say("total.absent_empties"))
	default:
		notes = append(notes, report.Say("total.absent_sets").With("value", *r.WhenAbsent))
	}
	return notes
}
