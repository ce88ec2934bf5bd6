package demo

import (
	"context"

	"nesso/app/internal/person"
	"nesso/engine"
	"nesso/engine/report"
)

// The Account's fields that the demo reads or types in.
const (
	nameField   = "name"
	keyField    = "cExternalKey"
	badgeField  = "cNessoOrigin"
	statusField = "cStatus"
	vatField    = "cVatNumber"
	noteField   = "description"
	cityField   = "billingAddressCity"
	streetField = "billingAddressStreet"
)

// scene is a step while it plays. What it says comes from the engine's results or is read back from Espo.
type scene struct {
	*Demo
	Outcome
	options engine.RunOptions
}

func (s *scene) say(sentences ...report.Message) { s.Sentences = append(s.Sentences, sentences...) }

// keep makes a result the step's own, in place of any earlier one.
func (s *scene) keep(result *engine.Result) {
	if s.Result != nil {
		_ = s.Result.Close() // it only removes a temporary file
	}
	s.Result = result
}

// halted says why a run did not do its work, or is nil when it did.
func halted(result *engine.Result) error {
	switch {
	case result.Failure != nil:
		return *result.Failure
	case result.Status == report.Held:
		return report.Say("demo.braked").Because(engine.ErrHeld)
	case result.Status == report.ReadMode:
		return report.Say("demo.braked").Because(engine.ErrReadMode)
	}
	return nil
}

// run gives a result that the caller closes.
func (s *scene) run(ctx context.Context, id string) (*engine.Result, error) {
	result, err := s.Engine.Run(ctx, id, s.options)
	if err != nil {
		return nil, err
	}
	if err := halted(result); err != nil {
		_ = result.Close()
		return nil, err
	}
	return result, nil
}

func (s *scene) sayCounts(id string, c report.Counts) {
	if counts := c.In(s.Language); counts != "" {
		s.say(report.Say("demo.counts").With("name", s.title(id)).With("counts", counts))
	}
}

func (s *scene) title(id string) string {
	return map[string]report.Message{
		customers: report.Say("demo.customers"), sites: report.Say("demo.sites"), contacts: report.Say("demo.contacts"),
	}[id].In(s.Language)
}

func (d *Demo) findTeam(ctx context.Context, name string) (string, error) {
	found, err := d.Person.Find(ctx, "Team", "name", name)
	if err != nil || len(found) == 0 {
		return "", err
	}
	return found[0].ID, nil
}

func (s *scene) account(ctx context.Context, number int) (person.Record, error) {
	c := s.story.cast[number]
	found, err := s.Person.Find(ctx, "Account", keyField, customers+":"+c.code,
		"name", "teams", keyField, badgeField, statusField, noteField)
	if err != nil {
		return person.Record{}, err
	}
	if len(found) == 0 {
		return person.Record{}, report.Say("demo.account_gone").With("name", c.name).With("code", c.code).Because(s.Again)
	}
	return found[0], nil
}

// show reads an Account back and fills a sentence with what it holds. One that is gone is said to be.
func (s *scene) show(ctx context.Context, number int, sentence report.Message) error {
	account, err := s.account(ctx, number)
	if err != nil {
		if gone := report.Explain(err); gone.Is(report.Say("demo.account_gone")) {
			s.say(gone)
			return nil
		}
		return err
	}
	for placeholder, field := range map[string]string{
		"key": keyField, "badge": badgeField, "status": statusField, "note": noteField, "team": "teams",
	} {
		sentence = sentence.With(placeholder, s.quoted(field, account.Values[field]))
	}
	s.say(sentence.With("name", account.Values["name"]))
	return nil
}

var statusLabels = map[string]report.Message{"Active": report.Say("prepare.label_open"), "Closed": report.Say("prepare.label_closed")}

// quoted spells a value as Espo's page shows it.
func (s *scene) quoted(field, value string) string {
	switch {
	case value == "":
		return report.Say("demo.empty").In(s.Language)
	case field == statusField && statusLabels[value].Code != "":
		value = statusLabels[value].In(s.Language)
	}
	return report.Say("demo.quoted").With("value", value).In(s.Language)
}

// edit saves one field of an Account as a person.
func (s *scene) edit(ctx context.Context, number int, field, value string) error {
	account, err := s.account(ctx, number)
	if err != nil {
		return err
	}
	return s.Person.Edit(ctx, "Account", account.ID, map[string]string{field: value})
}
