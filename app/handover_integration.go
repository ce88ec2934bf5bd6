package app

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

func (h handoverWriter) integrationSection(in rule.Integration) Section {
	connection := h.state.Connection(in.Connection)
	connection.URL = serverOf(connection.URL)
	about, fields := report.Say("handover.job.inbound"), h.inboundFields(in)
	if in.Direction == rule.Outbound {
		about, fields = report.Say("handover.job.outbound"), h.outboundFields(in)
	}
	facts := Block{Text: h.text(about.With("entity", in.Entity).Because(connection.Describe()))}
	h.connectionFacts(&facts, connection)
	h.timeFacts(&facts, in, connection)
	if in.Direction == rule.Outbound {
		h.outboundFacts(&facts, in)
	} else {
		h.inboundFacts(&facts, in, connection)
	}
	title := report.Say("handover.job.title").With("name", in.Title())
	return Section{Title: h.text(title), Blocks: []Block{facts, fields}}
}

// serverOf cuts a URL after its host, since the path of a hook is often its password.
func serverOf(address string) string {
	u, err := url.Parse(address)
	if err != nil || u.Host == "" {
		return ""
	}
	server := u.Scheme + "://" + u.Host
	if strings.Trim(u.Path, "/") != "" || u.RawQuery != "" {
		server += "/…"
	}
	return server
}

func (h handoverWriter) connectionFacts(block *Block, c rule.Connection) {
	if c.Has(rule.FilePattern) {
		h.fact(block, report.Say("handover.label.folder"), h.text(report.Say("handover.job.folder").With("path", cmp.Or(c.Path, "."))))
		h.fact(block, report.Say("handover.label.files"), cmp.Or(c.Pattern, h.text(engine.WithFileTypes(report.Say("handover.job.any_file")))))
	}
	h.fact(block, report.Say("handover.label.encoding"), c.Encoding)
	h.fact(block, report.Say("handover.label.sheet"), c.Sheet)
	h.fact(block, report.Say("handover.label.user"), c.User)
	connection := c.ID
	if place := h.state.Overview.Secrets[c.ID]; place != "" {
		connection = h.text(report.Say("handover.job.secret").With("id", c.ID).Because(place.Label()))
	}
	h.fact(block, report.Say("handover.label.connection"), connection)
	if place := h.state.Overview.SecretURLs[c.ID]; place != "" {
		h.fact(block, report.Say("form.conn.secret_url"), h.text(place.Label()))
	}
}

func (h handoverWriter) timeFacts(block *Block, in rule.Integration, c rule.Connection) {
	h.fact(block, report.Say("handover.label.when"), h.text(in.When(c.Kind)))
	if in.Expect != nil {
		h.fact(block, report.Say("handover.label.expected"), h.text(in.Expect.Describe()))
	}
	h.fact(block, report.Say("handover.label.after"), strings.Join(in.Waits(), ", "))
	h.fact(block, report.Say("handover.label.read_hours"), in.ReadHours)
}

func (h handoverWriter) inboundFacts(block *Block, in rule.Integration, c rule.Connection) {
	identity := strings.Join(in.Identity, " + ")
	if in.KeyOf != "" {
		identity = h.text(report.Say("handover.job.borrowed").With("columns", identity).With("other", in.KeyOf))
	}
	h.fact(block, report.Say("handover.label.identity"), identity)
	if others := h.state.SharersOf(in); len(others) > 0 {
		h.fact(block, report.Say("shared.label"), h.text(report.Say("shared.handover").With("others", strings.Join(others, ", "))))
	}
	if in.Only != nil && in.Only.Expression != "" {
		h.fact(block, report.Say("handover.label.only"), h.text(report.Say("handover.job.only_where").With("expression", string(in.Only.Expression))))
	} else if in.Only != nil {
		h.fact(block, report.Say("handover.label.only"), h.text(report.Say("handover.job.only").With("column", in.Only.Column).With("value", in.Only.Equals)))
	}
	var leaving []report.Message
	if wholeList := !in.ChangesOnly && !c.Kind.Can(rule.ReadsEvents) && c.Cursor == ""; in.Close != nil && wholeList {
		leaving = append(leaving, report.Say("handover.job.closing").With("field", h.fieldName(in, in.Close.Field)).With("closed", in.Close.Closed).With("open", in.Close.Open))
	}
	if slices.ContainsFunc(mappedRows(in), func(row rule.MappingRow) bool { return row.WhenAbsent != nil }) {
		leaving = append(leaving, report.Say("handover.job.vacating"))
	}
	leaves := cmp.Or(strings.Join(sentences(h.lang, leaving...), " "), h.text(report.Say("handover.job.no_closing")))
	h.fact(block, report.Say("handover.label.closing"), leaves)
	if in.WriteBack {
		h.fact(block, report.Say("handover.switch.write_back"), strings.Join(in.WriteFields, ", "))
	}
}

func (h handoverWriter) outboundFacts(block *Block, in rule.Integration) {
	if in.KeyOf != "" {
		h.fact(block, report.Say("handover.label.only"), h.text(report.Say("handover.job.records_of").With("other", in.KeyOf)))
	}
	if in.Portal != nil && in.Portal.Enabled {
		h.fact(block, report.Say("handover.switch.portal"), strings.Trim(in.Portal.Entity+", "+in.Portal.Team, ", "))
	}
}

func (h handoverWriter) fieldName(in rule.Integration, field string) string {
	label := cmp.Or(h.labels[entityField{in.Entity, field}], field)
	if strings.EqualFold(label, field) {
		return label
	}
	return label + " (" + field + ")"
}

func (h handoverWriter) inboundFields(in rule.Integration) Block {
	block := Block{Heading: h.text(report.Say("handover.fields.owners"))}
	explained := slices.IndexFunc(h.state.Integrations, func(other rule.Integration) bool { return !other.Draft && other.Direction != rule.Outbound })
	if h.state.Integrations[explained].ID == in.ID {
		block.Text = h.text(report.Say("handover.fields.owners_text"))
	}
	block.Header = sentences(h.lang, report.Say("handover.label.column"), report.Say("handover.label.field"),
		report.Say("handover.label.owner"), report.Say("handover.label.notes"))
	add := func(column, field string, owner rule.Owner, notes ...string) {
		wins := h.either(owner == rule.OwnerEspo, report.Say("handover.fields.espo"), report.Say("handover.fields.source"))
		notes = slices.DeleteFunc(notes, func(note string) bool { return note == "" })
		block.Rows = append(block.Rows, []string{column, field, wins, strings.Join(notes, "; ")})
	}
	for _, row := range mappedRows(in) {
		var required string
		if row.Required {
			required = h.text(report.Say("handover.fields.required"))
		}
		column := row.Column
		if row.Value != "" {
			column = h.text(report.Say("handover.fields.computed").With("expression", string(row.Value)))
		}
		notes := slices.Concat([]string{row.Type, required}, sentences(h.lang, row.Notes()...), []string{string(row.Transform)})
		add(column, h.fieldName(in, row.Field), row.Owner, notes...)
	}
	if v := in.Visibility; v != nil {
		if v.Team != "" || v.TeamColumn != "" {
			add(v.TeamColumn, h.text(report.Say("handover.fields.team")), v.Owner, v.Team)
		}
		if v.UserColumn != "" {
			add(v.UserColumn, h.text(report.Say("handover.fields.assignee")), v.Owner)
		}
	}
	return block
}

func (h handoverWriter) outboundFields(in rule.Integration) Block {
	block := Block{Heading: h.text(report.Say("handover.fields.sent"))}
	block.Header = sentences(h.lang, report.Say("handover.label.field"), report.Say("handover.label.sent_as"), report.Say("handover.label.notes"))
	for _, row := range mappedRows(in) {
		block.Rows = append(block.Rows, []string{h.fieldName(in, row.Field), row.Column, string(row.Transform)})
	}
	return block
}
