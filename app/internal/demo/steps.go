package demo

import (
	"context"

	"nesso/engine/report"
)

// The integrations' ids, which their connections share.
const (
	customers = "meridia-clienti"
	sites     = "meridia-sedi"
	contacts  = "meridia-contatti"
)

type erpFile struct{ folder, name string }

var (
	firstCustomers  = erpFile{"clienti", "CLIENTI_0001.csv"}
	secondCustomers = erpFile{"clienti", "CLIENTI_0002.csv"}
	thirdCustomers  = erpFile{"clienti", "CLIENTI_0003.csv"}
	fourthCustomers = erpFile{"clienti", "CLIENTI_0004.csv"}
	firstSites      = erpFile{"sedi", "SEDI_0001.csv"}
	firstContacts   = erpFile{"contatti", "CONTATTI_0001.csv"}
	erpFiles        = []erpFile{firstCustomers, secondCustomers, thirdCustomers, fourthCustomers, firstSites, firstContacts}
)

// Step is one stop of the walk.
type Step struct {
	Title, About, LookAt report.Message
	// Integration is the one whose screens show the step.
	Integration string

	play func(*scene, context.Context) error
}

// Steps lists the steps in their order.
func (d *Demo) Steps() []Step {
	step := func(play func(*scene, context.Context) error, title, about, lookAt string) Step {
		return Step{report.Say(title), d.cast(report.Say(about)), d.cast(report.Say(lookAt)), customers, play}
	}
	return []Step{
		step((*scene).setUp, "demo.setup_title", "demo.setup_about", "demo.setup_look"),
		step((*scene).nightOne, "demo.first_title", "demo.first_about", "demo.first_look"),
		step((*scene).workingDay, "demo.day_title", "demo.day_about", "demo.day_look"),
		step((*scene).previewNightTwo, "demo.preview_title", "demo.preview_about", "demo.preview_look"),
		step((*scene).runNightTwo, "demo.second_title", "demo.second_about", "demo.second_look"),
		step((*scene).settleConflict, "demo.conflict_title", "demo.conflict_about", "demo.conflict_look"),
		step((*scene).confirmClose, "demo.close_title", "demo.close_about", "demo.close_look"),
		step((*scene).undo, "demo.undo_title", "demo.undo_about", "demo.undo_look"),
		step((*scene).nightThree, "demo.swap_title", "demo.swap_about", "demo.swap_look"),
		step((*scene).nightFour, "demo.cut_title", "demo.cut_about", "demo.cut_look"),
	}
}

// cast lets a step's text name any customer of the story.
func (d *Demo) cast(m report.Message) report.Message {
	for role, number := range map[string]int{
		"newcomer": newcomer, "disputed": disputed, "annotated": annotated, "untouched": untouched,
		"moved": moved, "dropped": dropped, "twin": twin,
	} {
		c := d.story.cast[number]
		m = m.With(role, c.name+" ("+c.code+")")
	}
	return m.With("typed", typedName).Num("customers", customerCount)
}
