// Package editor is the four steps that make or change an integration.
package editor

import (
	"cmp"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/connection"
	"nesso/ui/internal/setup/form"
)

// stepNumber is the place of a step, counting from 0.
type stepNumber int

const (
	atSource stepNumber = iota
	atRecord
	atMapping
	atRules
)

// stepOf is the step that holds a problem's field.
func stepOf(p rule.Problem) stepNumber {
	switch key, _, _ := strings.Cut(p.Key, "."); key {
	case "direction", "connection", "path", "pattern", "drop_last", "locale":
		return atSource
	case "id", "entity", "identity", "new_for":
		return atRecord
	case "mapping":
		return atMapping
	}
	return atRules
}

// state is everything that the steps edit.
type state struct {
	in   rule.Integration
	conn rule.Connection
	// readMode is the integration's brake, and startPaused keeps a new one from running before its preview.
	readMode, startPaused bool
}

// editor moves between the steps, and holds what outlasts a step.
type editor struct {
	env *screen.Env
	// edited is the state now, and opened the state as it was last loaded or saved.
	edited, opened state
	// isNew is true until the integration is first saved.
	isNew  bool
	config rule.Config
	places map[string]report.SecretPlace
	// file is the file that a new integration starts from, and previewed the file whose preview opened the editor.
	file, previewed string
	sampler         *connection.Sampler
	// whole is nil until all the sample's rows are needed, and fits are the mapping's tries on them.
	whole  *whole
	fits   tries
	timing timing
	espo   espo
	// proposed is the last proposal, to tell it from what a person has chosen since.
	proposed proposal
	// ansiWords are those for which Windows (ANSI) was proposed as the encoding.
	ansiWords []string
	// localeChosen keeps a proposal from changing the locale.
	localeChosen bool

	step stepNumber
	// checked is true once the step's problems have been shown. From then on they follow each edit.
	checked, saving bool
	form            *form.Form
	// onChange keeps what the current step shows in line with the edits.
	onChange func()
	// offerPreview does the same for the footer.
	offerPreview func()

	title               *kit.Text
	steps, body, footer *fyne.Container
	fault               *kit.Notice
}

// New edits the integration of an id. With no id it makes one, from a file if one is given.
func New(env *screen.Env, id, file string) screen.Screen {
	e := &editor{
		env: env, isNew: id == "", title: kit.Title("").OneLine(), fault: kit.NewNotice(look.Bad, ""),
		steps: kit.Stack(0), body: kit.Slot(), footer: kit.Stack(0),
	}
	env.FieldLabel = func(name string) string { return e.espo.field(name).Label }
	env.OptionLabel = func(name, value string) string { return e.espo.field(name).OptionLabel(value) }
	env.OnMend, env.EditedField = e.mend, func(name string) report.Field { return e.espo.field(name) }
	e.sampler = connection.NewSampler(env, &e.edited.conn, e.sampled)
	head := kit.Inset(look.Margin, 0, kit.Stack(look.GapSmall, kit.Tall(look.Gap-4, kit.Stack(0)), kit.Tall(36, kit.Spread(e.title)), e.steps))
	foot := kit.Stack(0, kit.Line(), kit.Fill(look.ColorSurface, kit.Inset(look.Margin, 10, kit.Stack(look.GapSmall, e.fault, e.footer))))
	middle := kit.Frame(0, e.body, e.body, foot)
	content := kit.Frame(look.Gap-4, middle, head, middle)

	screen.Load(env, env.App.State, func(saved app.State, err error) {
		e.config, e.places = saved.Config, saved.Overview.Secrets
		if err == nil {
			err = e.open(id, saved)
		}
		if env.ShowErrorIn(e.fault, err); err == nil {
			e.begin(file)
		}
	})
	return screen.Screen{Content: content, Unsaved: e.unsaved, Drop: e.dropped, Close: e.forgetWhole}
}

func (e *editor) open(id string, saved app.State) error {
	e.edited.in, e.edited.startPaused = rule.Integration{Locale: localeOf(e.env.Lang)}, true
	if !e.isNew {
		in, err := app.FindIntegration(e.config, id)
		if err != nil {
			return err
		}
		e.edited.in = clone(in)
		e.edited.conn = e.config.Connection(e.edited.in.Connection)
		e.edited.readMode = saved.Of(id).ReadMode
	}
	e.opened = e.snapshot()
	return nil
}

func (e *editor) begin(file string) {
	e.show(atSource)
	e.loadEntities()
	if file != "" && e.isNew {
		e.startFrom(file)
	} else {
		e.previewed = file
		e.resample(file)
	}
}

func (e *editor) outbound() bool { return e.edited.in.Direction == rule.Outbound }

// unfinished is true until the integration has been saved as one that can run.
func (e *editor) unfinished() bool { return e.isNew || e.opened.in.Draft }

// current is the integration as it would be saved. It shares nothing with the form, so background work may read it.
func (e *editor) current() rule.Integration {
	in := clone(e.edited.in)
	in.Draft = false
	if in.ID == "" {
		var taken []string
		for _, other := range e.config.Integrations {
			taken = append(taken, other.ID)
		}
		in.ID = rule.NewID(cmp.Or(in.Name, in.Entity), taken)
	}
	return in
}

func clone(in rule.Integration) rule.Integration {
	in.Identity, in.After, in.Mapping = slices.Clone(in.Identity), slices.Clone(in.After), slices.Clone(in.Mapping)
	in.MatchBy, in.WriteFields, in.Wins = slices.Clone(in.MatchBy), slices.Clone(in.WriteFields), slices.Clone(in.Wins)
	in.Expect, in.Only, in.Close, in.Visibility, in.Portal = copyOf(in.Expect), copyOf(in.Only), copyOf(in.Close), copyOf(in.Visibility), copyOf(in.Portal)
	in.Guard = guardIfSet(in.Guard)
	return in
}

func copyOf[T any](p *T) *T {
	if p == nil {
		return nil
	}
	return new(*p)
}

// snapshot copies the state for comparing. It leaves out unmapped columns: they follow the sample, and are no edit.
func (e *editor) snapshot() state {
	w := e.edited
	w.in = clone(w.in)
	w.in.Mapping = mapped(w.in.Mapping)
	return w
}

func mapped(rows []rule.MappingRow) (kept []rule.MappingRow) {
	for _, row := range rows {
		if row.Field != "" {
			kept = append(kept, row)
		}
	}
	return kept
}

func (e *editor) unsaved() bool { return !reflect.DeepEqual(e.snapshot(), e.opened) }

func (e *editor) problems() []rule.Problem {
	in := e.current()
	problems := in.Problems()
	if in.Cadence == badClock {
		problems = slices.Insert(problems, 0, rule.Problem{Key: "cadence", Message: report.Say("form.when.bad_clock")})
	}
	if e.ownsFolder() {
		problems = append(e.edited.conn.Problems(), problems...)
	}
	if e.isNew && slices.ContainsFunc(e.config.Integrations, func(other rule.Integration) bool { return other.ID == in.ID }) {
		problems = append(problems, rule.Problem{Key: "id", Message: report.Say("rule.id.two_integrations").With("id", in.ID)})
	}
	return problems
}

// check shows the current step's problems, and says whether it has none.
func (e *editor) check() bool {
	e.checked = true
	problems := slices.DeleteFunc(e.problems(), func(p rule.Problem) bool { return stepOf(p) != e.step })
	e.form.Show(problems)
	if len(problems) == 0 {
		e.fault.Set(look.Bad, "")
	} else {
		e.fault.Set(look.Bad, e.form.Say(problems[0]))
	}
	kit.Relayout(e.env.Window)
	return len(problems) == 0
}

func (e *editor) changed() {
	e.title.SetText(cmp.Or(e.edited.in.Title(), e.env.T("ui.home.new")))
	e.onChange()
	e.offerPreview()
	if e.checked {
		e.check()
	}
}

func (e *editor) show(s stepNumber) {
	e.step, e.checked = s, false
	e.fault.Set(look.Bad, "")
	e.drawSteps()
	e.drawFooter()
	e.draw()
}

// draw builds the current step anew.
func (e *editor) draw() {
	e.fits.drop()
	e.form, e.onChange = form.New(e.env, e.changed), func() {}
	var step interface{ build() fyne.CanvasObject }
	switch {
	case e.step == atSource:
		step = &sourceStep{e, e.env, e.form, &e.edited}
	case e.step == atRecord:
		step = &recordStep{e, e.env, e.form, &e.edited}
	case e.step == atRules:
		step = &rulesStep{e, e.env, e.form, &e.edited}
	case e.outbound():
		step = &outboundStep{e, e.env, e.form, &e.edited}
	default:
		step = &mappingStep{editor: e, env: e.env, edited: &e.edited}
	}
	kit.Set(e.body, step.build())
	e.changed()
}

func scrolling(cards ...fyne.CanvasObject) fyne.CanvasObject {
	return kit.Scroll(kit.Stack(0, kit.Inset(look.Margin, 0, kit.Stack(10, cards...)), kit.Tall(look.Gap, kit.Stack(0))))
}

func (e *editor) drawSteps() {
	names := []string{"form.step.source", "form.step.record", "form.step.mapping", "form.step.rules"}
	if e.outbound() {
		names[atSource], names[atRecord] = "form.step.destination", "form.step.record_only"
	}
	var tiles []fyne.CanvasObject
	for i, name := range names {
		tone := look.Quiet
		if stepNumber(i) == e.step {
			tone = look.Info
		}
		words := kit.Lead(kit.Strong(strconv.Itoa(i+1)).In(tone).Unwrapped(), kit.Strong(e.env.T(name)).In(tone).OneLine())
		tile := kit.NewTile(kit.Inset(look.Gap, look.GapSmall, words), func() { e.show(stepNumber(i)) })
		tile.Select(stepNumber(i) == e.step)
		tiles = append(tiles, tile)
	}
	kit.Set(e.steps, kit.Shares(nil, tiles...))
}

func (e *editor) drawFooter() {
	env := e.env
	back := kit.Button(env.T("ui.back"), theme.NavigateBackIcon(), func() { e.show(e.step - 1) })
	back.Hidden = e.step == atSource
	keep := kit.Button(env.T("ui.save"), nil, func() { e.finish(env.Go.Integrations) })
	if e.unfinished() {
		keep = kit.Button(env.T("form.editor.draft"), nil, e.saveDraft)
	}
	next := kit.Primary(env.T("form.editor.next"), theme.NavigateNextIcon(), e.next)
	next.IconPlacement = widget.ButtonIconTrailingText
	// A proposal that is complete can be previewed from any step.
	preview := kit.Button(env.T("form.editor.preview"), theme.VisibilityIcon(), func() {
		if e.readable() {
			e.finish(func() { env.Go.Preview(e.edited.in.ID, cmp.Or(e.file, e.previewed)) })
		}
	})
	next.Hidden = e.step == atRules
	e.offerPreview = func() {
		complete := len(e.problems()) == 0
		preview.Hidden = e.step != atRules && !complete
		other, main := preview, next
		if e.step == atRules || e.step == atSource && e.ownsFolder() && e.sampler.Err == nil && complete {
			other, main = next, preview
		}
		other.Importance, main.Importance = widget.MediumImportance, widget.HighImportance
		kit.Set(e.footer, kit.Spread(kit.Row(back), keep, other, main))
	}
}

func (e *editor) next() {
	if e.check() && e.readable() {
		e.show(e.step + 1)
	}
}

// readable keeps a person on the first step while the chosen file cannot be read, and says so.
func (e *editor) readable() bool {
	stuck := e.step == atSource && e.file != "" && e.sampler.Err != nil
	if stuck {
		e.fault.Set(look.Bad, e.env.T("form.editor.unreadable"))
	}
	return !stuck
}

// hasProblem says whether any of these configuration keys has a problem.
func (e *editor) hasProblem(keys ...string) bool {
	return slices.ContainsFunc(e.problems(), func(p rule.Problem) bool { return slices.Contains(keys, p.Key) })
}
