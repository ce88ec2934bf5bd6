package editor

import (
	"slices"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/setup/form"
)

// secondSourceFold has the key field and the fields that the integration wins on. It shows once another
// integration fills the same entity.
func (s *rulesStep) secondSourceFold() fyne.CanvasObject {
	env, f, in := s.env, s.form, &s.edited.in
	inUse := in.KeyField != "" || len(in.Wins) > 0
	summary := report.Say("keys.form.apart")
	switch {
	case in.HasOwnKeyField():
		summary = report.Say("keys.form.own").With("name", in.KeyField)
	case len(s.editor.otherSources()) > 0:
		summary = report.Say("keys.form.shared")
	case !inUse && (in.KeyOf != "" || len(s.editor.lenders(in.Entity)) == 0):
		return kit.Stack(0)
	}
	var filled []form.Option
	for _, name := range s.editor.current().Filled() {
		if name != "" {
			filled = append(filled, form.Option{Value: name, Label: s.editor.espo.field(name).Label})
		}
	}
	keyField := f.Field("key_field", "keys.form.field", f.Text(&in.KeyField, "cExternalKey"), "keys.form.field_hint")
	keyField.Hidden = in.KeyOf != ""
	wins := f.Field("wins", "keys.form.wins", f.SeveralOf((*[]string)(&in.Wins), "form.match.add", filled), "keys.form.wins_hint")
	whoWrites, recheck := kit.Muted(""), s.editor.onChange
	s.editor.onChange = func() {
		recheck()
		var sentences []report.Message
		others := s.editor.otherSources()
		for _, other := range others {
			sentences = append(sentences, other.Describe()...)
		}
		whoWrites.SetText(env.Sentences(sentences))
		kit.ShowIf(len(others) > 0 || len(in.Wins) > 0, wins)
	}
	return form.Fold(env.T("keys.form.title"), env.Say(summary), inUse, keyField, wins, whoWrites)
}

// otherSources are those that the integration would have if it were saved as it stands.
func (e *editor) otherSources() []rule.OtherSource {
	in, all := e.current(), slices.Clone(e.config.Integrations)
	if i := slices.IndexFunc(all, func(saved rule.Integration) bool { return saved.ID == in.ID }); i >= 0 {
		all[i] = in
	}
	return in.OtherSources(all)
}

// saveWithNewKeyField saves first, since preparing adds the key fields of the saved integrations.
func (e *editor) saveWithNewKeyField(s saving, then func()) {
	env, in := e.env, s.integration()
	if env.App.Practising() {
		e.save(s, then)
		return
	}
	env.Confirm(env.T("keys.form.field"), env.Say(report.Say("keys.form.prepare_ask").With("name", in.KeyField)), env.T("keys.form.prepare"), func() {
		e.save(s, func() { env.Go.PrepareEspo(in.Entity, false) })
	})
}
