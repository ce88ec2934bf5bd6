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
	connection := h.connectionOf(in)
	title := h.text(report.Say("handover.job.title").With("name", in.Title()))
	if in.Direction == rule.Outbound {
		return Section{Title: title, Blocks: []Block{h.outboundFacts(in, connection), h.outboundFields(in)}}
	}
	facts := Block{Text: h.text(report.Say("handover.job.inbound").With("entity", in.Entity).Because(connection.Describe()))}
	h.connectionFacts(&facts, connection)
	h.inboundFacts(&facts, in, connection)
	return Section{Title: title, Blocks: []Block{facts, h.inboundFields(in)}}
}

// only words a filter with one of two sentences: that for a column, or that for an expression.
func (h handoverWriter) only(filter *rule.Only, column, expression report.Message) string {
	switch {
	case filter == nil:
		return ""
	case filter.Expression != "":
		return h.text(expression.With("expression", string(filter.Expression)))
	}
	return h.text(column.With("column", filter.Column).With("value", filter.Equals))
}

// localeFact is left out for a locale that no run would take either.
func (h handoverWriter) localeFact(block *Block, in rule.Integration) {
	if example, err := engine.SpellingOf(in, h.now); err == nil {
		said := report.Say("handover.shape.locale").With("locale", cmp.Or(in.Locale, rule.DefaultLocale))
		h.fact(block, report.Say("handover.label.locale"), h.text(said.With("number", example.Number).With("date", example.Date)))
	}
}

// connectionOf gives an integration's connection as the page may tell of it.
func (h handoverWriter) connectionOf(in rule.Integration) rule.Connection {
	c := h.state.Connection(in.Connection)
	c.URL = serverOf(c.URL)
	return c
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

// fileShape tells whoever has to make the export again what it must look like.
func (h handoverWriter) fileShape(in rule.Integration, c rule.Connection) string {
	var shape []report.Message
	add := func(holds bool, m report.Message) {
		if holds {
			shape = append(shape, m.With("encoding", cmp.Or(c.Encoding, "UTF-8")))
		}
	}
	add(!c.NoHeader, report.Say("handover.shape.header"))
	add(c.NoHeader, report.Say("handover.shape.no_header"))
	add(c.Separator == "", report.Say("handover.shape.any_separator"))
	add(c.Separator != "", report.Say("handover.shape.separator").With("separator", strings.ReplaceAll(c.Separator, "\t", "tab")))
	add(c.Sheet != "", report.Say("handover.shape.sheet").With("sheet", c.Sheet))
	add(c.DropLast > 0, report.Say("handover.shape.drop_last").Num("rows", c.DropLast))
	add(!in.ChangesOnly && (in.Close != nil || vacates(in)), report.Say("handover.shape.whole"))
	return strings.Join(sentences(h.lang, shape...), " ")
}

func vacates(in rule.Integration) bool {
	return slices.ContainsFunc(mappedRows(in), func(row rule.MappingRow) bool { return row.WhenAbsent != nil })
}

func (h handoverWriter) inboundFacts(block *Block, in rule.Integration, c rule.Connection) {
	if c.Kind.Can(rule.ReadsFiles) {
		h.fact(block, report.Say("handover.label.shape"), h.fileShape(in, c))
	}
	h.fact(block, report.Say("handover.label.columns"), strings.Join(h.columns[in.ID], ", "))
	h.localeFact(block, in)
	identity := strings.Join(in.Identity, " + ")
	if in.KeyOf != "" {
		identity = h.text(report.Say("handover.job.borrowed").With("columns", identity).With("other", in.KeyOf))
	}
	h.fact(block, report.Say("handover.label.identity"), identity)
	h.fact(block, report.Say("handover.label.key_field"), in.KeyField)
	if others := h.state.SharersOf(in); len(others) > 0 {
		h.fact(block, report.Say("shared.label"), h.text(report.Say("shared.handover").With("others", strings.Join(others, ", "))))
	}
	h.fact(block, report.Say("handover.label.only"), h.only(in.Only, report.Say("handover.job.only"), report.Say("handover.job.only_where")))
	h.keyFacts(block, in)
	var leaving []report.Message
	if wholeList := !in.ChangesOnly && !c.Kind.Can(rule.ReadsEvents) && c.Cursor == ""; in.Close != nil && wholeList {
		status := h.labels[entityField{in.Entity, in.Close.Field}]
		leaving = append(leaving, report.Say("handover.job.closing").With("field", h.fieldName(in, in.Close.Field)).
			With("closed", status.OptionLabel(in.Close.Closed)).With("open", status.OptionLabel(in.Close.Open)))
	}
	if vacates(in) {
		leaving = append(leaving, report.Say("handover.job.vacating"))
	}
	leaves := cmp.Or(strings.Join(sentences(h.lang, leaving...), " "), h.text(report.Say("handover.job.no_closing")))
	h.fact(block, report.Say("handover.label.closing"), leaves)
	if in.WriteBack {
		h.fact(block, report.Say("handover.switch.write_back"), strings.Join(in.WriteFields, ", "))
	}
}

func (h handoverWriter) fieldName(in rule.Integration, field string) string {
	label := cmp.Or(h.labels[entityField{in.Entity, field}].Label, field)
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
		notes := slices.Concat([]string{row.Type, required}, sentences(h.lang, row.Notes()...), []string{string(row.Transform)}, h.yields(in, row.Field))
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
