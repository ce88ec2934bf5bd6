package app

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// clicks spells a way through the window with the window's own labels, so that it follows them when they change.
func (h handoverWriter) clicks(labels ...report.Message) string {
	return strings.Join(sentences(h.lang, labels...), " › ")
}

// advice says what to do, and where: in the window and on the command line.
func (h handoverWriter) advice(heading, text report.Message, window string, commands ...string) Block {
	block := Block{Heading: h.text(heading), Text: h.text(text)}
	h.fact(&block, report.Say("handover.label.window"), window)
	h.fact(&block, report.Say("handover.label.commands"), strings.Join(commands, "\n"))
	return block
}

// brake says how one is put on and how it is released. Each way is the window's, and below it the commands.
func (h handoverWriter) brake(heading, text report.Message, on, off []string) Block {
	block := Block{Heading: h.text(heading), Text: h.text(text)}
	h.fact(&block, report.Say("handover.label.brake_on"), strings.Join(on, "\n"))
	h.fact(&block, report.Say("handover.label.brake_off"), strings.Join(off, "\n"))
	return block
}

func (h handoverWriter) onCard(button report.Message) string {
	return h.clicks(report.Say("ui.nav.home"), report.Say("handover.where.card"), button)
}

func (h handoverWriter) brakesSection() Section {
	top, journal := report.Say("handover.where.top"), report.Say("ui.nav.journal")
	inMenu := func(item report.Message) string {
		return h.clicks(report.Say("ui.nav.home"), report.Say("handover.where.card_menu"), item)
	}
	return Section{Title: h.text(report.Say("handover.brakes.title")), Blocks: []Block{
		{Text: h.text(report.Say("handover.brakes.commands"))},
		h.brake(report.Say("handover.brakes.stop"), report.Say("handover.brakes.stop_text"),
			[]string{h.clicks(top, report.Say("ui.top.stop")), "nesso writes stop"},
			[]string{h.clicks(top, report.Say("ui.top.allow")), "nesso writes allow"}),
		h.brake(report.Say("handover.brakes.pause"), report.Say("handover.brakes.pause_text"),
			[]string{inMenu(report.Say("ui.home.pause")), "nesso pause ID"},
			[]string{inMenu(report.Say("ui.home.resume")), "nesso resume ID"}),
		h.brake(report.Say("handover.brakes.read"), report.Say("handover.brakes.read_text"),
			[]string{inMenu(report.Say("ui.home.read_mode_on")), "nesso read-mode ID on"},
			[]string{inMenu(report.Say("ui.home.read_mode_off")), "nesso read-mode ID off"}),
		h.advice(report.Say("handover.brakes.undo"), report.Say("handover.brakes.undo_text"), h.clicks(journal, report.Say("ui.undo.button")),
			"nesso undo ID --preview", "nesso undo ID"),
		h.advice(report.Say("handover.brakes.rewind"), report.Say("handover.brakes.rewind_text"),
			h.clicks(journal, report.Say("handover.where.first_wrong"), report.Say("ui.rewind.button")),
			"nesso journal ID", "nesso rewind ID --before ENTRY"),
	}}
}

func (h handoverWriter) troubleSection() Section {
	review, settings := h.clicks(report.Say("ui.nav.review")), report.Say("ui.nav.settings")
	changeEspo := h.clicks(settings, report.Say("form.set.change_espo"))
	ofRuns := []Block{
		h.advice(report.Say("handover.trouble.late"), report.Say("handover.trouble.late_text"), h.onCard(report.Say("ui.preview")),
			"nesso status", "nesso preview ID", "nesso run ID"),
		h.advice(report.Say("handover.trouble.failed"), report.Say("handover.trouble.failed_text"), h.clicks(report.Say("ui.nav.journal")),
			"nesso journal ID"),
		h.advice(report.Say("handover.trouble.suspect"), report.Say("handover.trouble.suspect_text"),
			h.onCard(report.Say("suspect.ui.set_aside"))+"\n"+h.onCard(report.Say("suspect.ui.accept")),
			"nesso preview ID", "nesso set-aside ID", "nesso run ID --accept"),
		h.advice(report.Say("handover.trouble.column"), report.Say("handover.trouble.column_text"), h.onCard(report.Say("handover.where.column")),
			"nesso mend use-column ID OLD NEW", "nesso run ID"),
		h.advice(report.Say("handover.trouble.rejects"), report.Say("handover.trouble.rejects_text"), review,
			"nesso rejects ID", "nesso correct ID KEY COLUMN VALUE"),
		h.advice(report.Say("handover.trouble.alike"), report.Say("handover.trouble.alike_text"), h.clicks(report.Say("ui.nav.review"), report.Say("alike.open_all")),
			"nesso link ID --all", "nesso link ID KEY RECORD", "nesso create-anyway ID KEY", "nesso unlink ID KEY"),
		h.advice(report.Say("handover.trouble.merged"), report.Say("handover.trouble.merged_text"),
			h.clicks(report.Say("ui.nav.review"), report.Say("handover.where.reject"), report.Say("alias.button")),
			"nesso alias add ID KEY OTHER", "nesso alias list ID"),
		h.advice(report.Say("handover.trouble.waiting"), report.Say("handover.trouble.waiting_text"), review,
			"nesso conflicts list ID", "nesso closes list ID", "nesso closes confirm ID", "nesso closes decline ID"),
	}
	ofPlaces := []Block{
		h.advice(report.Say("handover.trouble.key"), report.Say("handover.trouble.key_text"), changeEspo,
			"nesso espo connect --url URL", "nesso connection secret CONNECTION"),
		h.advice(report.Say("handover.trouble.address"), report.Say("handover.trouble.address_text"),
			changeEspo+"\n"+h.clicks(report.Say("ui.nav.connections")),
			"nesso espo connect --url URL", "nesso config export --out nesso.yaml", "nesso config import nesso.yaml"),
		h.advice(report.Say("handover.trouble.computer"), report.Say("handover.trouble.computer_text"),
			h.clicks(settings, report.Say("form.set.backup"), report.Say("form.set.backup_now"))+"\n"+h.onCard(report.Say("drift.take_over")),
			"nesso backup nesso.db", "nesso status", "nesso take-over ID"),
	}
	return Section{Title: h.text(report.Say("handover.trouble.title")), Blocks: slices.Concat(ofRuns, h.outboundTrouble(), ofPlaces)}
}

// outboundTrouble tells only of what the integrations that are there can run into.
func (h handoverWriter) outboundTrouble() (blocks []Block) {
	some := func(holds func(rule.Integration) bool) bool {
		return slices.ContainsFunc(h.state.Integrations, func(in rule.Integration) bool { return !in.Draft && in.Direction == rule.Outbound && holds(in) })
	}
	question := func(heading, text, yes, no report.Message) Block {
		block := Block{Heading: h.text(heading), Text: h.text(text)}
		h.fact(&block, report.Say("handover.label.send"), h.onCard(yes)+"\nnesso run ID --accept")
		h.fact(&block, report.Say("handover.label.do_not_send"), h.onCard(no)+"\nnesso set-aside ID")
		return block
	}
	if some(func(rule.Integration) bool { return true }) {
		blocks = append(blocks, h.advice(report.Say("handover.trouble.sending"), report.Say("handover.trouble.sending_text"), h.clicks(report.Say("ui.nav.journal")),
			"nesso journal ID", "nesso run ID"))
	}
	if some(func(in rule.Integration) bool { return in.NewFor != "" }) {
		blocks = append(blocks, question(report.Say("handover.trouble.flood"), report.Say("handover.trouble.flood_text"),
			report.Say("outbound.ui.send"), report.Say("outbound.ui.leave_out")))
	}
	if some(func(in rule.Integration) bool { return !h.state.Connection(in.Connection).Has(rule.TargetURL) }) {
		blocks = append(blocks, question(report.Say("handover.trouble.unconfirmed"), report.Say("handover.trouble.unconfirmed_text"),
			report.Say("outbound.ui.lost"), report.Say("outbound.ui.arrived")))
	}
	return blocks
}
