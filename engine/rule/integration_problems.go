package rule

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"
	_ "time/tzdata" // Windows has no zone files, and a zone must be valid on every machine or on none.

	"golang.org/x/text/language"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

var (
	// espoName is the form of an entity's or a field's name, which goes into URLs.
	espoName = regexp.MustCompile(`^[A-Za-z][A-Za-z0-9_]*$`)
	// accessEntities decide who may do what in Espo.
	accessEntities = []string{"user", "team", "role", "portal", "portalrole", "portaluser"}
	mailEntities   = []string{"email", "emailaccount", "inboundemail"}
)

// Problems lists what keeps the integration from being saved, as far as can be told without its connection,
// the other integrations or Espo. A draft needs only a good id.
func (i Integration) Problems() []Problem {
	var p problems
	p.id(i.ID)
	if i.Draft {
		return p
	}
	p.choice("direction", string(cmp.Or(i.Direction, Inbound)), string(Inbound), string(Outbound))
	p.addIf(i.Connection == "", "connection", report.Say("rule.integration.no_connection"))
	i.checkEntity(&p)
	if i.Direction == Outbound {
		i.checkOutbound(&p)
	} else {
		i.checkInbound(&p)
	}
	p.addIf(i.KeyOf != "" && i.KeyOf == i.ID, "key_of", report.Say("rule.key_of.itself"))
	i.checkKeyField(&p)
	i.checkMapping(&p)
	i.checkTimes(&p)
	return p
}

func (i Integration) checkEntity(p *problems) {
	switch name := strings.ToLower(i.Entity); {
	case name == "":
		p.add("entity", report.Say("rule.entity.missing"))
	case !espoName.MatchString(i.Entity):
		p.add("entity", report.Say("rule.entity.form").With("entity", i.Entity))
	case slices.Contains(accessEntities, name), slices.Contains(mailEntities, name):
		p.add("entity", report.Say("rule.entity.refused").With("entity", i.Entity))
	}
}

func (i Integration) checkOutbound(p *problems) {
	inboundOnly := func(set bool, key string) {
		p.addIf(set, key, report.Say("rule.integration.inbound_only").With("key", key))
	}
	i.Only.check(p)
	p.addIf(i.NewFor != "" && i.KeyOf != "", "new_for", report.Say("rule.new_for.and_key_of"))
	inboundOnly(len(i.MatchBy) > 0, "match_by")
	inboundOnly(i.EspoID != "", "espo_id")
	inboundOnly(i.LookAlikes != nil, "look_alikes")
	inboundOnly(i.Close != nil, "close")
	inboundOnly(i.Guard != nil, "guard")
	inboundOnly(i.Visibility != nil, "visibility")
	inboundOnly(bool(i.WriteBack), "write_back")
}

func (i Integration) checkInbound(p *problems) {
	p.addIf(len(i.Identity) == 0 || slices.ContainsFunc(i.Identity, blank), "identity", report.Say("rule.identity.missing"))
	for n, column := range i.Identity {
		p.addIf(hasColumn(i.Identity[:n], column), "identity", report.Say("rule.identity.repeated").With("column", column))
	}
	i.Only.check(p)
	i.checkTotals(p)
	p.addIf(i.NewFor != "", "new_for", report.Say("rule.new_for.inbound"))
	p.addIf(i.Portal != nil && bool(i.Portal.Enabled), "portal_json", report.Say("rule.integration.outbound_only"))
	if i.KeyOf != "" {
		p.addIf(i.Close != nil, "close", report.Say("rule.key_of.close"))
		p.addIf(len(i.MatchBy) > 0, "match_by", report.Say("rule.key_of.match_by"))
		p.addIf(i.EspoID != "", "espo_id", report.Say("id.borrowed"))
	}
	p.addIf(i.EspoID != "" && i.HasTotals(), "espo_id", report.Say("id.totals"))
	for _, field := range i.MatchBy {
		p.addIf(!i.maps(field), "match_by", report.Say("rule.match_by.unmapped").With("field", field))
	}
	if i.Close != nil {
		i.Close.check(p)
	}
	if i.Guard != nil {
		p.upTo("guard.ask_over", i.Guard.AskOver, math.MaxInt32)
		p.upTo("guard.ask_over_percent", i.Guard.AskOverPercent, 100)
	}
	if i.Visibility != nil {
		i.checkVisibility(p)
	}
	if i.WriteBack {
		i.checkWriteFields(p)
	}
}

func hasColumn(columns []string, column string) bool {
	return source.FindColumn(columns, column) >= 0
}

func (i Integration) maps(field string) bool {
	return field != "" && slices.ContainsFunc(i.Mapping, func(row MappingRow) bool { return row.Field == field })
}

func (c Close) check(p *problems) {
	p.addIf(!espoName.MatchString(c.Field), "close.field", report.Say("rule.close.no_field"))
	p.addIf(c.Closed == "", "close.closed", report.Say("rule.close.no_closed"))
	p.addIf(c.Open == "", "close.open", report.Say("rule.close.no_open"))
	p.addIf(c.Open != "" && c.Open == c.Closed, "close.open", report.Say("rule.close.same"))
	p.upTo("close.ask_over", c.AskOver, math.MaxInt32)
	p.upTo("close.ask_over_percent", c.AskOverPercent, 100)
}

func (i Integration) checkVisibility(p *problems) {
	v := i.Visibility
	twice := func(field string) report.Message { return report.Say("rule.visibility.mapped").With("field", field) }
	p.addIf(v.Team+v.TeamColumn != "" && i.maps("teams"), "visibility.team", twice("teams"))
	p.addIf(v.UserColumn != "" && i.maps("assignedUser"), "visibility.user_column", twice("assignedUser"))
	p.owner("visibility.owner", v.Owner)
}

func (p *problems) owner(key string, owner Owner) {
	p.choice(key, string(cmp.Or(owner, OwnerSource)), string(OwnerSource), string(OwnerEspo))
}

func (i Integration) checkWriteFields(p *problems) {
	for _, name := range i.WriteFields {
		n := slices.IndexFunc(i.Mapping, func(row MappingRow) bool {
			return row.Field != "" && row.Column != "" && (row.Field == name || source.SameColumn(row.Column, name))
		})
		switch {
		case slices.ContainsFunc(i.Mapping, func(row MappingRow) bool { return row.Field == name && row.Value != "" }):
			p.add("write_fields", report.Say("rule.write_back.computed").With("name", name))
		case n < 0:
			p.add("write_fields", report.Say("rule.write_back.unmapped").With("name", name))
		case hasColumn(i.Identity, i.Mapping[n].Column):
			p.add("write_fields", report.Say("rule.write_back.identity").With("name", name))
		}
	}
}

func (i Integration) checkTimes(p *problems) {
	if _, err := i.Cadence.read(); err != nil {
		p.add("cadence", report.Explain(err))
	}
	p.addIf(slices.Contains(i.After, i.ID), "after", report.Say("rule.after.itself"))
	if i.Expect != nil {
		*p = append(*p, i.Expect.problems()...)
	}
	_, err := language.Parse(cmp.Or(i.Locale, DefaultLocale))
	p.addIf(err != nil, "locale", report.Say("rule.integration.locale").With("locale", i.Locale))
	_, err = time.LoadLocation(i.TimeZone)
	p.addIf(err != nil, "time_zone", report.Say("rule.integration.time_zone").With("zone", i.TimeZone))
}

func (e Expect) problems() problems {
	var p problems
	_, ok := e.clock()
	p.addIf(!ok, "expect.by", report.Say("rule.expect.by"))
	for _, name := range e.Days {
		p.choice("expect.days", strings.ToLower(name), week...)
	}
	return p
}
