package editor

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"os"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// tools are the helps with the mapping. Each only fills the form.
func (e *editor) tools() fyne.CanvasObject {
	env := e.env
	more := env.Menu(env.T("ui.more"),
		fyne.NewMenuItem(env.T("form.tool.constant"), e.addConstant),
		fyne.NewMenuItem(env.T("form.tool.column"), e.addColumn),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem(env.T("form.tool.sheet_down"), e.saveSheet),
		fyne.NewMenuItem(env.T("form.tool.sheet_up"), e.loadSheet))
	return kit.Spread(kit.Row(
		kit.Button(env.T("form.tool.propose"), nil, e.propose),
		kit.Button(env.T("form.tool.recipe"), nil, e.chooseRecipe),
		kit.Button(env.T("form.tool.fill"), nil, e.fillEmpty),
		more), e.dryRunButton())
}

// help runs one of the helps on a copy of the integration, and hands back what it made of it.
func (e *editor) help(do func(context.Context, rule.Integration) (rule.Integration, error), done func(rule.Integration)) {
	in := e.current()
	screen.Work(e.env, e.env.T("form.step.mapping"), func(ctx context.Context, _ func(report.Progress)) (rule.Integration, error) { return do(ctx, in) },
		func(in rule.Integration, err error) {
			if e.env.ShowErrorIn(e.fault, err); err == nil {
				in.ID, in.Draft = e.in.ID, e.in.Draft
				done(in)
			}
		})
}

// take replaces the work with what a help made, which from then on counts as a person's choice.
func (e *editor) take(in rule.Integration) {
	e.in, e.proposed = in, proposal{}
	e.mappingChanged()
	e.fit()
}

func (e *editor) takeAdditions(in rule.Integration) {
	added := len(mapped(in.Mapping)) - len(mapped(e.in.Mapping))
	if added <= 0 {
		e.fault.Set(look.Info, e.env.T("form.tool.nothing_added"))
		return
	}
	e.take(in)
	e.fault.Set(look.Good, e.env.Say(report.Say("form.tool.added").Count(added)))
}

// sample is the source's or, with none, the columns that the mapping knows of.
func (e *editor) sample() report.Sample {
	sample := e.sampler.Sample
	if len(sample.Columns) == 0 {
		for _, row := range e.in.Mapping {
			if row.Column != "" && indexOfColumn(sample.Columns, row.Column) < 0 {
				sample.Columns = append(sample.Columns, row.Column)
			}
		}
	}
	return sample
}

func (e *editor) propose() {
	sample := e.sample()
	e.help(func(ctx context.Context, in rule.Integration) (rule.Integration, error) {
		return e.env.App.Engine.Propose(ctx, in, sample, e.env.Lang)
	}, e.takeAdditions)
}

func (e *editor) chooseRecipe() {
	env := e.env
	var answers []form.Answer
	for _, recipe := range engine.Recipes() {
		answers = append(answers, form.Answer{Title: env.Say(recipe.Name), About: env.Say(recipe.About), Chosen: func() { e.applyRecipe(recipe) }})
	}
	form.AskOne(env, env.T("form.tool.recipe_title"), env.T("form.tool.recipe_hint"), answers...)
}

func (e *editor) applyRecipe(recipe report.Recipe) {
	env, columns := e.env, e.sample().Columns
	var lacks []report.Message
	e.help(func(ctx context.Context, in rule.Integration) (_ rule.Integration, err error) {
		in, lacks, err = env.App.Engine.ApplyRecipe(ctx, recipe.ID, in, columns, env.Lang)
		return in, err
	}, func(in rule.Integration) {
		e.take(in)
		if len(lacks) > 0 {
			env.Inform(env.T("form.tool.recipe_lacks"), env.Sentences(lacks))
		}
	})
}

func (e *editor) fillEmpty() {
	env, sample := e.env, e.sample()
	var settings report.Settings
	var request []byte
	e.help(func(ctx context.Context, in rule.Integration) (_ rule.Integration, err error) {
		if settings, err = env.App.Engine.Settings(ctx); err == nil && settings.ModelURL != "" {
			request, err = env.App.Engine.ModelRequest(ctx, in, sample, env.Lang)
		}
		return in, err
	}, func(rule.Integration) {
		title := env.T("form.tool.fill_title")
		if settings.ModelURL == "" {
			env.Confirm(title, env.T("form.tool.no_model"),
				env.T("form.tool.open_settings"), env.Go.Settings)
			return
		}
		said := report.Say("form.tool.request")
		env.AskWide(title, kit.Column(kit.Body(env.Say(said.With("address", settings.ModelURL))), form.Listing(300, readable(request))),
			kit.Primary(env.T("form.tool.send"), theme.MailSendIcon(), func() {
				e.help(func(ctx context.Context, in rule.Integration) (_ rule.Integration, err error) {
					in.Mapping, err = env.App.Engine.AskModel(ctx, in, request, env.Lang)
					return in, err
				}, e.takeAdditions)
			}))
	})
}

func readable(request []byte) string {
	var indented bytes.Buffer
	if json.Indent(&indented, request, "", "  ") != nil {
		return string(request)
	}
	return indented.String()
}

func (e *editor) saveSheet() {
	in := e.current()
	e.env.Export(e.env.T("form.tool.sheet_title"), in.ID+"-mapping.csv", func(_ context.Context, w io.Writer) error { return in.Sheet(w) })
}

func (e *editor) loadSheet() {
	e.env.OpenFile(e.env.T("form.tool.sheet_title"), screen.DataFiles, func(path string) {
		e.help(func(_ context.Context, in rule.Integration) (rule.Integration, error) {
			file, err := os.Open(path)
			if err != nil {
				return in, report.Say("rule.sheet.unreadable").Because(err)
			}
			defer file.Close()
			in.Mapping, err = rule.ReadSheet(file)
			return in, err
		}, e.take)
	})
}
