package rule

import (
	"slices"

	"nesso/engine/report"
)

// Uses says whether any integration reads from a connection, and whether any sends to it. One that nothing
// uses yet goes by what it has: a database with no SELECT can only be sent to.
func (c Config) Uses(conn Connection) (reads, sends bool) {
	for _, in := range c.Integrations {
		if in.Connection == conn.ID {
			reads, sends = reads || in.Direction != Outbound, sends || in.Direction == Outbound
		}
	}
	if !conn.Kind.Can(IsSource) || conn.Has(Query) && blank(conn.Query) {
		return false, true
	}
	return reads || !sends, sends
}

// checkNewFor holds new_for to an integration that gives keys to the same entity.
func (e entries) checkNewFor(p *problems, in Integration) {
	switch holder, known := e.integrations[in.NewFor]; {
	case in.NewFor == "":
	case !known || holder.Direction == Outbound || holder.Entity != in.Entity:
		p.add("new_for", report.Say("rule.new_for.unknown").With("id", in.NewFor).With("entity", in.Entity))
	case holder.KeyOf != "":
		p.add("new_for", report.Say("rule.new_for.borrower").With("id", in.NewFor).With("other", holder.KeyOf))
	}
}

// writesBackTo says whether a connection's table is one whose rows an integration reads and writes back to.
func (e entries) writesBackTo(conn Connection) bool {
	for _, in := range e.integrations {
		if in.Connection == conn.ID && bool(in.WriteBack) && !in.Draft {
			return true
		}
	}
	return false
}

// SentTransforms are the steps that make sense on the way out.
func SentTransforms() []StepKind {
	return slices.DeleteFunc(slices.Clone(Transforms), func(kind StepKind) bool { return kind.Name == "key" })
}
