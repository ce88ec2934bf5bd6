package app

import (
	"context"
	"os"
	"strings"
	"time"

	"nesso/app/internal/handover"
	"nesso/engine/report"
	"nesso/engine/rule"
)

type (
	// Page is the handover page: a Title, a Subtitle and Sections, as plain text in its Language. Its methods
	// HTML and PDF write it as a file.
	Page = handover.Page
	// Section has a Title and Blocks.
	Section = handover.Section
	// Block has a Heading, a Text, Facts (pairs of label and value) and a table (Header and Rows). Any may be empty.
	Block = handover.Block
)

// schemaWait is how long the page waits for Espo's fields before it makes do with their names.
const schemaWait = 3 * time.Second

// Handover tells a successor how to run and mend the job. It holds no secret, and works when Espo does not answer.
func (a *App) Handover(ctx context.Context, lang report.Language) (Page, error) {
	h := handoverWriter{lang: lang, now: a.Now(), home: a.Home(), served: a.Served(), atLogin: StartsAtLogin()}
	var err error
	if h.state, err = a.State(ctx); err != nil {
		return Page{}, err
	}
	if h.settings, err = a.Engine.Settings(ctx); err != nil {
		return Page{}, err
	}
	if h.aliases, err = a.aliasesByOwner(ctx, h.state); err != nil {
		return Page{}, err
	}
	a.readSchema(ctx, &h)
	// What the system does not tell is left out.
	h.computer, _ = os.Hostname()
	h.program, _ = os.Executable()
	sections := []Section{h.todaySection(), h.peopleSection(), h.placesSection(), h.brakesSection(), h.troubleSection(), h.switchesSection()}
	for _, in := range h.state.Integrations {
		if !in.Draft {
			sections = append(sections, h.integrationSection(in))
		}
	}
	return Page{
		Language: lang, Title: h.text(report.Say("handover.page.title")), Sections: sections,
		Subtitle: h.text(report.Say("handover.page.subtitle").With("when", h.when(h.now)).With("version", Version())),
	}, ctx.Err()
}

func (a *App) aliasesByOwner(ctx context.Context, state State) (aliases map[string][]report.Alias, err error) {
	aliases = map[string][]report.Alias{}
	for _, in := range state.Integrations {
		if givesKeys(in) && state.Overview.Espo.URL != "" {
			if aliases[in.ID], err = a.Engine.Aliases(ctx, in.ID); err != nil {
				return nil, err
			}
		}
	}
	return aliases, nil
}

// entityField names a field of an entity.
type entityField struct{ entity, field string }

// readSchema gives the page what only Espo's fields can tell. Names stand in for the labels that do not come, and
// the table of fields for the list of columns.
func (a *App) readSchema(ctx context.Context, h *handoverWriter) {
	ctx, cancel := context.WithTimeout(ctx, schemaWait)
	defer cancel()
	h.labels, h.columns = map[entityField]report.Field{}, map[string][]string{}
	for _, in := range h.state.Integrations {
		fields, _ := a.Engine.Fields(ctx, in.Entity, h.lang)
		for _, field := range append(report.OwnFields(h.lang), fields...) {
			h.labels[entityField{in.Entity, field.Name}] = field
		}
		if !in.Draft && in.Direction != rule.Outbound {
			h.columns[in.ID], _ = a.Engine.NeededColumns(ctx, in)
		}
	}
}

// handoverWriter puts what is configured into words.
type handoverWriter struct {
	lang                    report.Language
	now                     time.Time
	home, computer, program string
	served, atLogin         bool
	state                   State
	settings                report.Settings
	labels                  map[entityField]report.Field
	// columns are those that each integration's source must have.
	columns map[string][]string
	aliases map[string][]report.Alias
}

func (h handoverWriter) text(message report.Message) string { return message.In(h.lang) }

func (h handoverWriter) either(condition bool, then, otherwise report.Message) string {
	if condition {
		return h.text(then)
	}
	return h.text(otherwise)
}

func (h handoverWriter) when(t time.Time) string {
	if t.IsZero() {
		return h.text(report.Say("handover.state.never"))
	}
	return h.lang.Time(t.Local())
}

// fact adds a line to a block, unless it has no value.
func (h handoverWriter) fact(block *Block, label report.Message, value string) {
	if value != "" {
		block.Facts = append(block.Facts, [2]string{h.text(label), value})
	}
}

func (h handoverWriter) peopleSection() Section {
	var block Block
	if h.settings.HandoverContacts == "" {
		block.Text = h.text(report.Say("handover.people.nobody"))
	}
	h.fact(&block, report.Say("handover.people.contacts"), h.settings.HandoverContacts)
	h.fact(&block, report.Say("handover.label.notes"), h.settings.HandoverNotes)
	return Section{Title: h.text(report.Say("handover.people.title")), Blocks: []Block{block}}
}

func (h handoverWriter) placesSection() Section {
	place := Block{Text: h.text(report.Say("handover.overview.intro"))}
	espo := report.Say("handover.overview.espo").With("url", h.state.Overview.Espo.URL).With("user", h.state.Overview.Espo.User)
	switch {
	case h.state.Overview.Espo.URL == "":
		espo = report.Say("handover.overview.no_espo")
	case h.state.Overview.Espo.Practice:
		espo = report.Say("handover.overview.practice")
	}
	h.fact(&place, report.Say("handover.label.espo"), h.text(espo))
	h.fact(&place, report.Say("handover.label.computer"), h.computer)
	h.fact(&place, report.Say("handover.label.program"), h.program)
	h.fact(&place, report.Say("handover.label.home"), h.text(report.Say("handover.overview.home").With("path", h.home)))
	h.fact(&place, report.Say("handover.label.start"), h.either(h.atLogin, report.Say("handover.overview.at_login"), report.Say("handover.overview.who_starts")))
	h.fact(&place, report.Say("handover.label.alerts"), h.alerts())
	return Section{Title: h.text(report.Say("handover.overview.title")), Blocks: []Block{place}}
}

func (h handoverWriter) alerts() string {
	var ways []string
	add := func(on bool, way report.Message) {
		if on {
			ways = append(ways, h.text(way))
		}
	}
	s := h.settings
	add(s.Mails(), report.Say("handover.alerts.mailed").With("server", s.MailServer))
	add(s.AlertURL != "", report.Say("handover.alerts.posted"))
	add(s.AlertDesktop, report.Say("handover.alerts.desktop"))
	add(s.Mails() && s.MorningMail != "", report.Say("handover.alerts.morning").With("time", s.MorningMail))
	add(len(ways) == 0, report.Say("handover.alerts.none"))
	return strings.Join(ways, "\n")
}

func (h handoverWriter) switchesSection() Section {
	block := Block{Header: sentences(h.lang, report.Say("handover.label.switch"), report.Say("handover.label.state"), report.Say("handover.label.meaning"))}
	for _, s := range SwitchesInWords(h.state.Overview.Switches) {
		position := h.either(s.On, report.Say("handover.switch.on"), report.Say("handover.switch.off"))
		block.Rows = append(block.Rows, []string{h.text(s.Name), position, h.text(s.Meaning)})
	}
	return Section{Title: h.text(report.Say("handover.switch.title")), Blocks: []Block{block}}
}
