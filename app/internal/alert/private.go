package alert

import (
	"net"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/report"
)

const leftOut = "…"

// counters are the arguments whose number counts or locates something. Any other number may be a code or a phone.
var counters = []string{"count", "line", "status", "limit", "expected", "of"}

// withoutData keeps, of a message's arguments, only counts and what a person wrote in the configuration. So a
// cause is safe to send whatever it quotes: a cell, a code, a name, a file's name or a server's words.
func (s Situation) withoutData(m report.Message) report.Message {
	configured := s.configuredWords()
	known := func(text string) bool { return configured[strings.ToLower(text)] }
	safe := report.Say(m.Code)
	for name, value := range m.Args {
		_, notNumber := strconv.Atoi(value)
		// What was found is a number of cells where a number was expected, and otherwise the cells themselves.
		counts := slices.Contains(counters, name) || (name == "found" && m.Args["expected"] != "")
		listsKnown := !slices.ContainsFunc(strings.Split(value, ", "), func(item string) bool { return !known(strings.Trim(item, `"“”`)) })
		if (!counts || notNumber != nil) && !known(value) && !listsKnown {
			value = leftOut
		}
		safe = safe.With(name, value)
	}
	if m.Records != nil {
		safe = safe.With("records", leftOut)
	}
	if m.Cause != nil {
		safe = safe.Because(s.withoutData(*m.Cause))
	}
	return safe
}

func (s Situation) configuredWords() map[string]bool {
	words := map[string]bool{"": true, "utf-8": true}
	add := func(texts ...string) {
		for _, text := range texts {
			words[strings.ToLower(text)] = true
		}
	}
	add(s.Overview.Espo.URL)
	for _, c := range s.Config.Connections {
		server, _, _ := strings.Cut(c.Address, "/")
		host, _, _ := net.SplitHostPort(server)
		add(c.ID, c.Name, c.Path, c.Address, server, host, c.User, c.Encoding, c.Sheet, c.Table, c.Cursor)
		if address, err := url.Parse(c.URL); err == nil {
			add(address.Host)
		}
	}
	for _, in := range s.Config.Integrations {
		add(in.ID, in.Name, in.Entity)
		add(in.Identity...)
		add(in.Only.Columns()...)
		for _, row := range in.Mapping {
			add(row.Field)
			add(row.Columns()...)
		}
	}
	return words
}
