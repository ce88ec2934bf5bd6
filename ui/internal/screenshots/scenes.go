package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nesso/app/sandbox"
	"nesso/engine"
	"nesso/engine/report"
)

// How many of the demo's steps lead up to each moment.
const (
	secondFileWaits = 4
	secondNightRun  = 5
	badNightHeld    = 9
	wholeDemo       = 10
)

const exampleFile = `Codice;Ragione sociale;Indirizzo;CAP;Città;Provincia;Partita IVA;Telefono;E-mail;Note;Zona
C001;Ferramenta Bora Srl;Via dei Moli 4;34123;Trieste;TS;01234560322;040 555 0101;info@bora.example;Consegna al mattino;Est
C002;Alba Impianti Snc;Viale Tricesimo 80;33100;Udine;UD;02345670305;0432 555 102;ordini@alba.example;;Est
C003;Cartiera del Piave SpA;Via Roma 12;31100;Treviso;TV;03456780265;0422 555 103;acquisti@piave.example;Paga a 60 giorni;Ovest
`

func (s *studio) play() {
	to := s.shell
	s.picture("first-start", to.Home)
	s.picture("connect", to.ConnectEspo)
	s.picture("trial", to.Trial)
	to.UsePractice(true)
	s.everyList("-empty")
	s.newIntegration()
	s.valueMap()
	s.connectionForms()

	demo, err := to.Env().App.Demo(context.Background(), s.lang)
	must(err)
	customers := demo.Steps()[0].Integration
	s.playUntil(demo, secondFileWaits)
	s.picture("preview", func() { to.Preview(customers, "") })
	s.picture("preview-row", func() { to.Preview(customers, ""); s.press("action.conflict") })

	s.playUntil(demo, secondNightRun)
	s.clock.Add(5 * time.Hour)
	s.everyList("")
	s.picture("search", func() { to.Find("srl") })
	s.picture("customer", func() { to.Find(s.changedCustomer(customers)) })
	s.picture("put-back", func() { to.Find(s.changedCustomer(customers)); s.press("find.back.button") })
	s.picture("preview-empty", func() { to.Preview(customers, "") })
	s.picture("check", func() { to.Check(customers, "") })
	s.picture("closes", func() { to.Review(); s.press("ui.row.to_close") })
	s.picture("rejects", func() { to.Review(); s.press("ui.tile.reject") })
	s.picture("link", func() { to.LookAlikes(customers, "", "", to.Home) })
	s.picture("record", func() { to.Review(); s.press("ui.row.open_practice") })
	s.picture("run", func() { to.Journal(); s.press("ui.journal.with_rejects") })
	s.picture("history", func() { to.Journal(); s.press("ui.journal.with_rejects", "action.update", "ui.history.of_this") })
	s.picture("undo", func() { to.Journal(); s.press("ui.undo.button") })
	s.picture("rewind", func() { to.Journal(); s.press("ui.journal.with_rejects", "ui.rewind.button") })
	s.picture("rewind-preview", func() {
		to.Journal()
		s.press("ui.journal.with_rejects", "ui.rewind.button", "ui.rewind.withdraw", "ui.rewind.show")
	})

	s.playUntil(demo, badNightHeld)
	s.picture("suspect", to.Home)
	s.picture("suspect-accept", func() { to.Home(); s.press("suspect.ui.accept") })
	s.picture("suspect-preview", func() { to.Preview(customers, "") })
	s.picture("suspect-demo", to.Demo)

	s.playUntil(demo, wholeDemo)
	s.picture("home-trouble", to.Home)
	s.picture("journal-undone", to.Journal)
	s.picture("preview-rejected", func() { to.Preview(customers, "") })
	to.Plan()
	s.press("form.plan.add", "form.plan.add")
	s.picture("plan-steps", to.Plan)
}

func (s *studio) everyList(suffix string) {
	to := s.shell
	for scene, open := range map[string]func(){
		"home": to.Home, "conflicts": to.Review, "journal": to.Journal, "records": to.Records, "integrations": to.Integrations,
		"connections": to.Connections, "plan": to.Plan, "handover": to.Handover, "settings": to.Settings, "demo": to.Demo,
	} {
		s.picture(scene+suffix, open)
	}
}

func (s *studio) newIntegration() {
	file := filepath.Join(s.shell.Env().App.Home(), "clienti.csv")
	must(os.WriteFile(file, []byte(exampleFile), 0o600))
	open := func(presses ...string) {
		s.shell.NewIntegration(file)
		s.press(presses...)
	}
	s.picture("source-empty", func() { s.shell.NewIntegration("") })
	for scene, step := range map[string]string{
		"source": "form.step.source", "identity": "form.step.record", "mapping": "form.step.mapping", "rules": "form.step.rules",
	} {
		s.picture(scene, func() { open(step) })
	}
	for scene, presses := range map[string][]string{
		"dry-run":     {"form.step.mapping", "form.dry.button"},
		"recipes":     {"form.step.mapping", "form.tool.recipe"},
		"field":       {"form.step.mapping", "form.map.is_code"},
		"rules-open":  {"form.step.rules", "form.close.label", "form.expect.label"},
		"rules-guard": {"form.step.rules", "suspect.form.title"},
		"open-file":   {"form.source.other_file"},
	} {
		s.picture(scene, func() { open(presses...) })
	}
}

func (s *studio) valueMap() {
	lines := []string{"Codice;Ragione sociale;Tipo cliente"}
	for _, kind := range []struct {
		value string
		rows  int
	}{{"CLI", 212}, {"RIV", 47}, {"Partner", 18}, {"GROSSISTA", 6}} {
		for range kind.rows {
			lines = append(lines, fmt.Sprintf("C%03d;Cliente %[1]d;%s", len(lines), kind.value))
		}
	}
	file := filepath.Join(s.shell.Env().App.Home(), "tipi.csv")
	must(os.WriteFile(file, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	s.picture("value-map", func() {
		s.shell.NewIntegration(file)
		s.press("form.step.mapping")
		s.TapNth("–", -1)
		s.press("values.open_table")
	})
}

func (s *studio) connectionForms() {
	s.picture("connection-kinds", func() { s.shell.Connections(); s.press("form.conns.new") })
	for scene, kind := range map[string]string{
		"folder": "form.kind.folder", "database": "form.kind.database", "sftp": "form.kind.sftp",
		"webhook": "form.kind.webhook", "inbox": "form.kind.inbox", "http": "form.kind.http",
	} {
		s.picture("connection-"+scene, func() { s.shell.Connections(); s.press("form.conns.new", kind) })
	}
}

func (s *studio) playUntil(demo *sandbox.Demo, steps int) {
	for demo.Next() < steps {
		if demo.Next() == secondFileWaits-1 || demo.Next() >= badNightHeld-1 {
			s.clock.Add(24 * time.Hour)
		}
		outcome, err := demo.Do(context.Background(), demo.Next(), nil)
		must(err)
		if outcome.Result != nil {
			must(outcome.Result.Close())
		}
	}
}

// changedCustomer gives the code of a customer whose fields the last run changed.
func (s *studio) changedCustomer(id string) string {
	ctx, e := context.Background(), s.shell.Env().App.Engine
	runs, err := e.Journal(ctx, engine.JournalFilter{Integration: id, SkipIdle: true, Limit: 1})
	must(err)
	writes, err := e.RunWrites(ctx, runs[0].ID, 0, 100)
	must(err)
	return writes[slices.IndexFunc(writes, func(w report.Write) bool { return w.Action == report.Update })].Key
}
