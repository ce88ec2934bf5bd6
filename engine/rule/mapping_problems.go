package rule

import (
	"cmp"
	"slices"
	"strconv"

	"nesso/engine/report"
)

// keptFields are written by Espo or by Nesso itself. A cell in one of them would cut a record off from its row.
var keptFields = []string{"id", "cExternalKey", "externalKey", "cNessoOrigin", "nessoOrigin"}

// outboundKeyName is the property that carries the record's key in what is sent.
const outboundKeyName = "key"

func mappingKey(n int, name string) string { return "mapping." + strconv.Itoa(n) + "." + name }

func (i Integration) checkMapping(p *problems) {
	targets := map[string]bool{}
	for n, row := range i.Mapping {
		var found problems
		switch {
		case row.Field == "":
			found.addIf(row.Required, "field", report.Say("rule.mapping.no_field"))
			found.addIf(i.Direction == Outbound && row.Transform != "", "field", report.Say("rule.mapping.sent_no_field"))
		case i.Direction == Outbound:
			row.check(&found)
			row.checkSent(&found, targets)
		default:
			row.check(&found)
			row.checkWritten(&found, targets)
			row.checkSlot(&found, i.Mapping[:n])
		}
		for _, problem := range found {
			p.add(mappingKey(n, problem.Key), report.Say("rule.mapping.row").Num("row", n+1).Because(problem.Message))
		}
	}
	p.addIf(len(targets) == 0, "mapping", report.Say("rule.mapping.empty"))
}

func (r MappingRow) check(p *problems) {
	p.addIf(!espoName.MatchString(r.Field), "field", report.Say("rule.mapping.field_form").With("field", r.Field))
	p.owner("owner", r.Owner)
	if _, err := r.Transform.Steps(); err != nil {
		p.add("transform", report.Explain(err))
	}
}

func (r MappingRow) checkWritten(p *problems, fields map[string]bool) {
	r.checkValue(p)
	r.checkTotal(p)
	p.addIf(r.Value == "" && r.Total != Count && len(r.Columns()) == len(r.Only.Columns()) && !r.Transform.suppliesValue(), "column", report.Say("rule.mapping.no_column").With("field", r.Field))
	p.addIf(slices.Contains(keptFields, r.Field), "field", report.Say("rule.mapping.kept_field").With("field", r.Field))
	p.addIf(!slices.Contains([]OnBad{"", SkipCell, RejectRow}, r.OnBad), "on_bad", report.Say("rule.mapping.on_bad").With("value", string(r.OnBad)))
	p.addIf(r.OnBad == SkipCell && r.Required, "on_bad", report.Say("rule.mapping.skip_required").With("field", r.Field))
	fields[r.Field] = true
}

func (r MappingRow) checkSent(p *problems, names map[string]bool) {
	name := cmp.Or(r.Column, r.Field)
	p.addIf(name == outboundKeyName, "column", report.Say("rule.mapping.key_name"))
	p.addIf(names[name], "column", report.Say("rule.mapping.name_twice").With("column", name))
	p.addIf(r.Value != "", "value", report.Say("rule.integration.inbound_only").With("key", "value"))
	steps, _ := r.Transform.Steps() // one that cannot be read has a problem of its own
	p.addIf(slices.ContainsFunc(steps, func(s Step) bool { return s.Name == "key" }), "transform", report.Say("rule.mapping.key_step"))
	p.addIf(r.OnBad != "", "on_bad", report.Say("rule.integration.inbound_only").With("key", "on_bad"))
	p.addIf(r.Type != "", "type", report.Say("rule.integration.inbound_only").With("key", "type"))
	r.checkNoTotal(p)
	names[name] = true
}

// suppliesValue is also true for a transform that cannot be read, which has a problem of its own.
func (t Transform) suppliesValue() bool {
	steps, err := t.Steps()
	return err != nil || slices.ContainsFunc(steps, func(s Step) bool { return s.Name == "constant" })
}
