package rule

import (
	"slices"
	"strings"

	"nesso/engine/report"
)

// Validate gives the first problem of the configuration, naming its connection or integration. It checks each
// entry, and then what they say of one another, so the configuration must hold everything that it refers to.
func (c Config) Validate() error {
	all := entries{connections: map[string]Connection{}, integrations: map[string]Integration{}}
	for n, conn := range c.Connections {
		if found := conn.Problems(); len(found) > 0 {
			return inEntry(report.Say("rule.in.connection"), conn.ID, n, found[0].Message)
		}
		if _, taken := all.connections[conn.ID]; taken {
			return report.Say("rule.id.two_connections").With("id", conn.ID)
		}
		all.connections[conn.ID] = conn
	}
	for n, in := range c.Integrations {
		if found := in.Problems(); len(found) > 0 {
			return inEntry(report.Say("rule.in.integration"), in.ID, n, found[0].Message)
		}
		if _, taken := all.integrations[in.ID]; taken {
			return report.Say("rule.id.two_integrations").With("id", in.ID)
		}
		all.integrations[in.ID] = in
	}
	for n, in := range c.Integrations {
		if found := all.references(in, c.Integrations[:n], c.Integrations); len(found) > 0 {
			return inEntry(report.Say("rule.in.integration"), in.ID, n, found[0].Message)
		}
	}
	if err := all.checkNoCycle(c.Integrations); err != nil {
		return err
	}
	return all.checkPlan(c.Plan)
}

// inEntry names an entry by its id or, when it has none, by its place in the list.
func inEntry(m report.Message, id string, index int, problem report.Message) report.Message {
	if id == "" {
		return m.Num("id", index+1).Because(problem)
	}
	return m.With("id", id).Because(problem)
}

type entries struct {
	connections  map[string]Connection
	integrations map[string]Integration
}

func (e entries) references(in Integration, earlier, all []Integration) problems {
	if in.Draft {
		return nil
	}
	var p problems
	e.checkConnection(&p, in, earlier)
	e.checkNewFor(&p, in)
	in.checkKeysUnwritten(&p, all)
	in.checkWins(&p, all)
	if lender, ok := e.keyHolder(&p, in.KeyOf); ok {
		checkLoan(&p, in, lender)
	}
	for _, row := range in.Mapping {
		if holder, ok := e.keyHolder(&p, row.KeyOf); ok || row.KeyOf == "" {
			row.checkKeyStep(&p, holder)
		}
	}
	for _, id := range in.After {
		_, known := e.integrations[id]
		p.addIf(!known, "after", report.Say("rule.after.unknown").With("id", id))
	}
	return p
}

func (e entries) checkConnection(p *problems, in Integration, earlier []Integration) {
	conn, known := e.connections[in.Connection]
	rival := slices.IndexFunc(earlier, func(other Integration) bool { return !other.Draft && other.Connection == conn.ID })

	var m report.Message
	switch {
	case !known:
		m = report.Say("rule.uses.unknown")
	case conn.Draft:
		m = report.Say("rule.uses.draft")
	case in.Direction == Outbound && !conn.Kind.Can(IsTarget):
		m = report.Say("rule.uses.cannot_send")
	case in.Direction != Outbound && !conn.Kind.Can(IsSource):
		m = report.Say("rule.uses.cannot_read")
	case in.Direction != Outbound && conn.Has(Query) && blank(conn.Query):
		m = report.Say("rule.uses.no_query")
	case in.Direction == Outbound && conn.Has(Table) && blank(conn.Table):
		m = report.Say("rule.uses.no_table")
	case in.Direction == Outbound && conn.Has(Table) && e.writesBackTo(conn):
		m = report.Say("rule.uses.written_back")
	case conn.Kind.Can(ReceivesCalls) && rival >= 0:
		m = report.Say("rule.uses.taken").With("other", earlier[rival].ID)
	case in.Cadence == OnArrival && (in.Direction == Outbound || !conn.Kind.Can(IsWatchable)):
		m = report.Say("rule.uses.no_arrival")
	case in.needsWholeList() != "" && (conn.Kind.Can(ReadsEvents) || conn.Cursor != ""):
		m = report.Say("rule.total.no_list").With("key", in.needsWholeList())
	case bool(in.WriteBack) && !conn.Kind.Can(WritesBack):
		m = report.Say("rule.write_back.webhook")
	case bool(in.WriteBack) && conn.Has(Table) && blank(conn.Table):
		m = report.Say("rule.write_back.no_table")
	default:
		return
	}
	p.add("connection", m.With("connection", in.Connection))
}

// keyHolder finds the integration that a key_of names, which must be one that writes keys.
func (e entries) keyHolder(p *problems, id string) (Integration, bool) {
	holder, known := e.integrations[id]
	switch {
	case id == "":
	case !known:
		p.add("key_of", report.Say("rule.key_of.unknown").With("id", id))
	case holder.Direction == Outbound:
		p.add("key_of", report.Say("rule.key_of.outbound").With("id", id))
	case holder.KeyOf != "":
		p.add("key_of", report.Say("rule.key_of.borrower").With("id", id).With("other", holder.KeyOf))
	default:
		return holder, true
	}
	return Integration{}, false
}

// checkKeyStep holds the step key to the columns of the identity that it spells.
func (r MappingRow) checkKeyStep(p *problems, holder Integration) {
	steps, _ := r.Transform.Steps() // a transform that cannot be read has a problem of its own
	switch n := slices.IndexFunc(steps, func(s Step) bool { return s.Name == "key" }); {
	case n < 0 || r.Field == "":
	case r.KeyOf == "":
		p.add("mapping", report.Say("rule.key_of.needed").With("field", r.Field))
	case len(steps[n].Columns)+1 != len(holder.Identity):
		p.add("mapping", report.Say("rule.key_of.columns").With("field", r.Field).With("id", holder.ID).With("columns", strings.Join(holder.Identity, ", ")))
	}
}

func checkLoan(p *problems, in, lender Integration) {
	p.addIf(lender.Entity != in.Entity, "key_of",
		report.Say("rule.key_of.entity").With("id", lender.ID).With("entity", in.Entity))
	if in.Direction == Outbound {
		return
	}
	lenders := lender.written()
	for _, field := range in.written() {
		p.addIf(slices.Contains(lenders, field), "mapping",
			report.Say("rule.key_of.shared_field").With("id", lender.ID).With("field", field))
	}
}

// written lists the fields that the mapping and the visibility rule write.
func (i Integration) written() (fields []string) {
	for _, row := range i.Mapping {
		if row.Field != "" {
			fields = append(fields, row.Field)
		}
	}
	if v := i.Visibility; v != nil && v.Team+v.TeamColumn != "" {
		fields = append(fields, "teams")
	}
	if v := i.Visibility; v != nil && v.UserColumn != "" {
		fields = append(fields, "assignedUser")
	}
	return fields
}

func (e entries) checkNoCycle(inOrder []Integration) error {
	cleared := map[string]bool{}
	var visit func(trail []string, id string) error
	visit = func(trail []string, id string) error {
		if start := slices.Index(trail, id); start >= 0 {
			return report.Say("rule.after.cycle").With("cycle", strings.Join(trail[start:], " → ")+" → "+id)
		}
		if cleared[id] || e.integrations[id].Draft {
			return nil
		}
		for _, first := range e.integrations[id].Waits() {
			if err := visit(append(trail, id), first); err != nil {
				return err
			}
		}
		cleared[id] = true
		return nil
	}
	for _, in := range inOrder {
		if err := visit(nil, in.ID); err != nil {
			return err
		}
	}
	return nil
}

func (e entries) checkPlan(plan Names) error {
	for n, id := range plan {
		if _, known := e.integrations[id]; !known {
			return report.Say("rule.plan.unknown").With("id", id)
		}
		if slices.Contains(plan[:n], id) {
			return report.Say("rule.plan.repeated").With("id", id)
		}
	}
	return nil
}
