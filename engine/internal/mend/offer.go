// Package mend knows which change of the configuration mends what a message tells of, and makes that change.
// It does no I/O.
package mend

import (
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/guard"
	"nesso/engine/internal/suggest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Adviser gives one integration's messages their remedies.
type Adviser struct {
	Integration rule.Integration
	Connection  rule.Connection
	// Entity is nil when Espo has not been reached.
	Entity *crm.Entity
	// Title names another integration.
	Title func(id string) string
}

// sourceFaults are the failures that are mended in the connection's form.
var sourceFaults = []string{
	"source.folder_missing", "source.folder_unreadable", "source.no_folder", "source.bad_pattern", "source.bad_separator",
	"source.unknown_encoding", "source.sftp_unreachable", "source.too_many_sheets", "database.bad_address", "database.bad_options",
	"database.no_file", "database.unreachable", "database.silent", "database.not_opened", "database.query_failed",
	"database.timeout", "database.cursor_unusable", "database.no_table",
}

// Advise gives each sentence of a message the remedy that it has, if any.
func (a Adviser) Advise(m report.Message) report.Message {
	if m.Remedy == nil {
		m = a.offer(m)
	}
	if m.Remedy != nil && m.Remedy.IsMend() && m.Remedy.Integration == "" {
		m.Remedy = new(a.complete(*m.Remedy))
	}
	if m.Cause != nil {
		m.Cause = new(a.Advise(*m.Cause))
	}
	m.More = slices.Clone(m.More)
	for i := range m.More {
		m.More[i] = a.Advise(m.More[i])
	}
	return m
}

// AdviseLastRow is Advise for the fault of a file's last row, which may be no data.
func (a Adviser) AdviseLastRow(m report.Message) report.Message {
	if m.Code == "row.empty_identity_in_file" || m.Code == "row.looks_like_totals" {
		m = m.Offer(report.DropLastRows)
	}
	return a.Advise(m)
}

func (a Adviser) offer(m report.Message) report.Message {
	switch m.Code {
	case "row.unknown_code":
		return m.Offer(report.RunFirst, m.Args["integration"])
	case "row.link_unknown_code":
		return m.Offer(report.RunFirst, m.Args["other"])
	case "source.sftp_login", "source.sftp_bad_key", "source.sftp_passphrase", "database.wrong_login":
		return m.Offer(report.SetSecret, a.Connection.ID)
	case "espo.wrong_key", "espo.refused_assignment":
		return m.Offer(report.PrepareEspo)
	case "espo.no_right":
		return m.Offer(report.PrepareEntity, m.Args["entity"])
	case "bulk.barred":
		return m.Offer(report.WriteOneByOne)
	case "suspect.garbled":
		if a.readsCodePage() {
			return m.Offer(report.ReadAs, "utf-8")
		}
	}
	if slices.Contains(sourceFaults, m.Code) {
		return m.Offer(report.CheckSource, a.Connection.ID)
	}
	if at := rowOf(a.Integration, m.Args["field"]); at >= 0 && a.Entity != nil && a.Entity.Fields[a.Integration.Mapping[at].Field] != nil {
		row := a.Integration.Mapping[at]
		return offerForRow(m, row, a.Entity.Fields[row.Field])
	}
	return m
}

func (a Adviser) readsCodePage() bool {
	return a.Connection.Encoding != "" && !strings.HasPrefix(strings.ToLower(a.Connection.Encoding), "utf")
}

// offerForRow offers no change that would read the column's good cells otherwise, or cut a text short.
func offerForRow(m report.Message, row rule.MappingRow, def *crm.Field) report.Message {
	field, value := m.Args["field"], m.Args["value"]
	switch m.Code {
	case "row.link_is_code":
		return m.Offer(report.LookUpByCode, field, m.Args["other"])
	case "convert.option", "convert.option_ambiguous", "convert.bool":
		// A map translates a whole cell, and a long value is cut in the sentence.
		if (def.Type == "enum" || def.Type == "bool") && value != "" && !strings.HasSuffix(value, "…") {
			return m.Offer(report.MapValue, field, value)
		}
	case "convert.date_transform":
		// With separators, the other order of day and month would read the good cells too, as other days.
		if transform := m.Args["transform"]; !strings.ContainsAny(transform, "/-.") && !hasStep(row.Transform, "date") {
			return m.Offer(report.ReadDatesAs, field, transform)
		}
	case "convert.required":
		if row.Required && !def.Required && row.Field != "name" {
			return m.Offer(report.AllowEmpty, field)
		}
	case "row.vat_taken", "row.vat_repeated":
		// A record with no key may be the row's own, and then linking is the remedy.
		if !slices.ContainsFunc(m.Records, func(r report.Record) bool { return r.Key == "" }) {
			return m.Offer(report.AllowDuplicates, field)
		}
	}
	return m
}

// complete adds to a mend what only the configuration tells.
func (a Adviser) complete(r report.Remedy) report.Remedy {
	r.Integration = a.Integration.ID
	switch r.Kind {
	case report.DropLastRows:
		// It is the whole number, so that pressing an old button again drops no further row.
		r.Args = []string{strconv.Itoa(a.Connection.DropLast + 1)}
	case report.UseColumn:
		// Following a misread name would let every other accent of the file through, misread too.
		misread := func(name string) bool {
			return len(name) > utf8.RuneCountInString(name) && guard.Garbles(r.Args[0], name)
		}
		if a.readsCodePage() && slices.ContainsFunc(r.Among, misread) {
			return report.Remedy{Kind: report.ReadAs, Integration: r.Integration, Args: []string{"utf-8"}}
		}
		if renamed := suggest.Renamed(r.Args[0], r.Among); renamed != "" {
			r = r.Choosing(renamed)
		}
	case report.LookUpByCode:
		r.Name = a.Title(r.Args[1])
	}
	return r
}

// rowOf gives the place of the mapping row that fills a field, or -1.
func rowOf(in rule.Integration, field string) int {
	if field == "" {
		return -1
	}
	if at := slices.Index(rule.Slots(in.Mapping), field); at >= 0 {
		return at
	}
	return slices.IndexFunc(in.Mapping, func(row rule.MappingRow) bool { return row.Field == field })
}

func hasStep(t rule.Transform, name string) bool {
	steps, _ := t.Steps() // a saved transform can be read
	return slices.ContainsFunc(steps, func(s rule.Step) bool { return s.Name == name })
}
