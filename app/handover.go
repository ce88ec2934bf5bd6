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

// labelsWait is how long the page waits for Espo's field labels before it makes do with their names.
const labelsWait = 3 * time.Second

// Handover tells a successor how to run the job. It holds no secret, and works when Espo does not answer.
func (a *App) Handover(ctx context.Context, lang report.Language) (Page, error) {
	h := handoverWriter{lang: lang, home: a.Home()}
	var err error
	if h.state, err = a.State(ctx); err != nil {
		return Page{}, err
	}
	if h.settings, err = a.Engine.Settings(ctx); err != nil {
		return Page{}, err
	}
	h.labels = a.fieldLabels(ctx, h.state.Config, lang)
	h.computer, _ = os.Hostname() // without a name, that line is left out
	sections := []Section{h.overviewSection(), h.brakesSection(), h.troubleSection(), h.switchesSection()}
	for _, in := range h.state.Integrations {
		if !in.Draft {
			sections = append(sections, h.integrationSection(in))
		}
	}
	return Page{
		Language: lang, Title: h.text(report.Say("handover.page.title")), Sections: sections,
		Subtitle: h.text(report.Say("handover.page.subtitle").With("when", h.when(a.Now())).With("version", Version())),
	}, ctx.Err()
}

// entityField names a field of an entity.
type entityField struct{ entity, field string }

func (a *App) fieldLabels(ctx context.Context, config rule.Config, lang report.Language) map[entityField]string {
	ctx, cancel := context.WithTimeout(ctx, labelsWait)
	defer cancel()
	labels := map[entityField]string{}
	for _, in := range config.Integrations {
		fields, _ := a.Engine.Fields(ctx, in.Entity, lang) // names stand in for the labels that do not come
		for _, field := range fields {
			labels[entityField{in.Entity, field.Name}] = field.Label
		}
	}
	return labels
}

// handoverWriter puts what is configured into words.
type handoverWriter struct {
	lang           report.Language
	home, computer string
	state          State
	settings       report.Settings
	labels         map[entityField]string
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

func (h handoverWriter) overviewSection() Section {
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
	h.fact(&place, report.Say("handover.label.home"), h.home)
	h.fact(&place, report.Say("handover.label.writes"),
		h.either(h.state.Overview.WritesStopped, report.Say("handover.overview.stopped"), report.Say("handover.overview.allowed")))
	h.fact(&place, report.Say("handover.label.alerts"), h.alerts())

	jobs := Block{Heading: h.text(report.Say("handover.overview.jobs")), Text: h.text(report.Say("handover.overview.who_starts"))}
	jobs.Header = sentences(h.lang, report.Say("handover.label.integration"), report.Say("handover.label.id"),
		report.Say("handover.label.when"), report.Say("handover.label.state"), report.Say("handover.label.last_success"))
	for _, in := range h.state.Integrations {
		state, cadence := h.state.Of(in.ID), in.When(h.state.Connection(in.Connection).Kind)
		last := h.when(state.LastSuccess)
		if state.LastTakenBack.Any() {
			last += " · " + h.text(state.LastTakenBack.Sentence())
		}
		jobs.Rows = append(jobs.Rows, []string{in.Title(), in.ID, h.text(cadence), h.stateInWords(state), last})
	}
	if len(jobs.Rows) == 0 {
		jobs.Text, jobs.Header = h.text(report.Say("handover.overview.no_jobs")), nil
	}
	return Section{Title: h.text(report.Say("handover.overview.title")), Blocks: []Block{place, jobs}}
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

func (h handoverWriter) stateInWords(state report.IntegrationState) string {
	switch {
	case state.Draft:
		return h.text(report.Say("handover.state.draft"))
	case state.Paused:
		return h.either(state.ReadMode, report.Say("handover.state.paused_read_mode"), report.Say("handover.state.paused"))
	}
	return h.either(state.ReadMode, report.Say("handover.state.read_mode"), report.Say("handover.state.active"))
}

// advice says what to do, and where: in the window and on the command line.
func (h handoverWriter) advice(heading, text, window report.Message, commands string) Block {
	block := Block{Heading: h.text(heading), Text: h.text(text)}
	h.fact(&block, report.Say("handover.label.window"), h.text(window))
	h.fact(&block, report.Say("handover.label.commands"), commands)
	return block
}

func (h handoverWriter) brakesSection() Section {
	return Section{Title: h.text(report.Say("handover.brakes.title")), Blocks: []Block{
		{Text: h.text(report.Say("handover.brakes.commands"))},
		h.advice(report.Say("handover.brakes.stop"), report.Say("handover.brakes.stop_text"), report.Say("handover.brakes.stop_window"),
			"nesso writes stop\nnesso writes allow"),
		h.advice(report.Say("handover.brakes.one"), report.Say("handover.brakes.one_text"), report.Say("handover.brakes.one_window"),
			"nesso pause ID\nnesso read-mode ID on"),
		h.advice(report.Say("handover.brakes.undo"), report.Say("handover.brakes.undo_text"), report.Say("handover.brakes.undo_window"),
			"nesso undo ID --preview\nnesso undo ID"),
		h.advice(report.Say("handover.brakes.rewind"), report.Say("handover.brakes.rewind_text"), report.Say("handover.brakes.rewind_window"),
			"nesso journal ID\nnesso rewind ID --before ENTRY"),
	}}
}

func (h handoverWriter) troubleSection() Section {
	review := report.Say("handover.trouble.review_window")
	return Section{Title: h.text(report.Say("handover.trouble.title")), Blocks: []Block{
		h.advice(report.Say("handover.trouble.late"), report.Say("handover.trouble.late_text"), report.Say("handover.trouble.late_window"),
			"nesso status\nnesso preview ID\nnesso run ID"),
		h.advice(report.Say("handover.trouble.failed"), report.Say("handover.trouble.failed_text"), report.Say("handover.trouble.failed_window"),
			"nesso journal ID"),
		h.advice(report.Say("handover.trouble.suspect"), report.Say("handover.trouble.suspect_text"), report.Say("handover.trouble.suspect_window"),
			"nesso status\nnesso set-aside ID\nnesso run ID --accept"),
		h.advice(report.Say("handover.trouble.rejects"), report.Say("handover.trouble.rejects_text"), review, "nesso rejects ID"),
		h.advice(report.Say("handover.trouble.waiting"), report.Say("handover.trouble.waiting_text"), review,
			"nesso conflicts list ID\nnesso closes list ID"),
	}}
}

func (h handoverWriter) switchesSection() Section {
	block := Block{Header: sentences(h.lang, report.Say("handover.label.switch"), report.Say("handover.label.state"), report.Say("handover.label.meaning"))}
	for _, s := range SwitchesInWords(h.state.Overview.Switches) {
		position := h.either(s.On, report.Say("handover.switch.on"), report.Say("handover.switch.off"))
		block.Rows = append(block.Rows, []string{h.text(s.Name), position, h.text(s.Meaning)})
	}
	return Section{Title: h.text(report.Say("handover.switch.title")), Blocks: []Block{block}}
}
