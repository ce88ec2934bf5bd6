package view

import (
	"slices"

	"nesso/engine/report"
)

// PrepareCommand connects an Espo, or adds what it lacks.
const PrepareCommand = "espo prepare --url URL --admin NAME"

// remedyCommands has the words that introduce each remedy, and its command, which the remedy's arguments follow.
var remedyCommands = map[report.RemedyKind]struct{ why, command string }{
	report.PrepareEspo:     {"cli.next.prepare", PrepareCommand},
	report.PrepareEntity:   {"cli.next.prepare_again", PrepareCommand + " --entity"},
	report.AllowBulk:       {"cli.next.prepare_again", PrepareCommand + " --bulk"},
	report.ListCloses:      {"cli.next.closes", "closes list"},
	report.SetSecret:       {"cli.next.set_secret", "connection secret"},
	report.TrustServer:     {"cli.next.trust", "connection trust"},
	report.RunFile:         {"cli.next.run_file", "run --file"},
	report.RunFirst:        {"shared.next.run_first", "run"},
	report.RunCheck:        {"total.next.check", "run --check"},
	report.GiveUpFile:      {"cli.next.give_up", "set-aside"},
	report.ConnectEspo:     {"cli.next.espo_key", "espo connect --url"},
	report.SetCertificates: {"setting.ca_next", "set ca_file FILE"},
	report.SetSetting:      {"cli.next.set_secret", "set"},
	report.TakeOver:        {"drift.next.take_over", "take-over"},
	report.CreateAgain:     {"drift.next.create_again", "create-again"},
	report.MoveKeys:        {"keys.next.move", "move-keys"},
	report.MakeAlias:       {"alias.next.add", "alias add"},
	report.AskAlias:        {"alias.next.merged", "alias add"},
	report.UsePractice:     {"cli.next.practice", "demo --practice"},
	report.ResetPractice:   {"cli.next.reset", "practice reset"},
	report.StartTrial:      {"cli.next.trial_up", "trial up"},
	report.ResetTrial:      {"cli.next.reset", "trial reset"},
	report.SeparateTrial:   {"cli.next.trial", "trial up --home FOLDER"},
	report.CheckSource:     {"mend.next_check_source", "connection test"},

	report.ReadAs:          {"mend.next_read_as", "mend read-as"},
	report.DropLastRows:    {"mend.next_drop_last", "mend drop-last"},
	report.UseSheet:        {"mend.next_use_sheet", "mend use-sheet"},
	report.UseColumn:       {"mend.next_use_column", "mend use-column"},
	report.LookUpByCode:    {"mend.next_by_code", "mend look-up-by-code"},
	report.MapValue:        {"mend.next_map_value", "mend map-value"},
	report.ReadDatesAs:     {"mend.next_dates", "mend read-dates-as"},
	report.AllowEmpty:      {"mend.next_allow_empty", "mend allow-empty"},
	report.AllowDuplicates: {"mend.next_allow_duplicates", "mend allow-duplicates"},
	report.SkipBadCells:    {"mend.next_skip", "mend skip-bad-cells"},
	report.WriteOneByOne:   {"mend.next_one_by_one", "mend write-one-by-one"},
}

// mostOffers keeps a long list of rejects from ending in as many commands.
const mostOffers = 5

type offer struct{ why, line string }

func (p *Printer) offers(messages ...report.Message) (offers []offer) {
	for _, remedy := range report.Remedies(messages...) {
		if c, known := remedyCommands[remedy.Kind]; known {
			offers = append(offers, offer{c.why, p.commandLine(c.command, arguments(remedy))})
		}
	}
	return offers
}

// lastArguments stand for what a person has to choose.
var lastArguments = map[report.RemedyKind]string{report.UseSheet: "SHEET", report.UseColumn: "NEW", report.MapValue: "TO", report.AskAlias: "OTHER"}

func arguments(remedy report.Remedy) []string {
	if remedy.NeedsChoice() || remedy.Kind == report.AskAlias {
		remedy = remedy.Choosing(lastArguments[remedy.Kind])
	}
	if remedy.IsMend() {
		return append([]string{remedy.Integration}, remedy.Args...)
	}
	return remedy.Args
}

// Remedy is the command that mends what a message tells of, for JSON. It is empty when there is none.
func (p *Printer) Remedy(message report.Message) string {
	if offers := p.offers(message); len(offers) > 0 {
		return offers[0].line
	}
	return ""
}

// keepRemedies notes the remedies of messages that are shown, for SuggestRemedies.
func (p *Printer) keepRemedies(messages ...report.Message) {
	for _, o := range p.offers(messages...) {
		if len(p.offered) < mostOffers && !slices.Contains(p.offered, o) {
			p.offered = append(p.offered, o)
		}
	}
}

// SuggestRemedies ends the output with the remedies of what was shown.
func (p *Printer) SuggestRemedies() {
	for _, o := range p.offered {
		p.suggest(report.Say(o.why), o.line)
	}
}
