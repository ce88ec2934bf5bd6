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

// tools are the buttons that fill in the mapping. None of them saves.
func (s *mappingStep) tools() fyne.CanvasObject {
	env := s.env
	more := env.Menu(env.T("ui.more"),
		fyne.NewMenuItem(env.T("form.tool.constant"), s.addConstant),
		fyne.NewMenuItem(env.T("form.tool.computed"), s.addComputed),
		fyne.NewMenuItem(env.T("form.tool.column"), s.addColumn),
		fyne.NewMenuItemSeparator(),
		fyne.NewMenuItem(env.T("form.tool.sheet_down"), s.saveSheet),
		fyne.NewMenuItem(env.T("form.tool.sheet_up"), s.loadSheet))
	return kit.Spread(kit.Row(
		kit.Button(env.T("form.tool.propose"), nil, s.propose),
		kit.Button(env.T("form.tool.recipe"), nil, s.chooseRecipe),
		kit.Button(env.T("form.tool.fill"), nil, s.fillEmpty),
		more), s.editor.dryRunButton())
}

// runTool runs a tool in the background on a copy of the integration, and passes the result to done.
func (s *mappingStep) runTool(do func(context.Context, rule.Integration) (rule.Integration, error), done func(rule.Integration)) {
	in := s.editor.current()
	screen.Work(s.env, s.env.T("form.step.mapping"), func(ctx context.Context, _ func(report.Progress)) (rule.Integration, error) { return do(ctx, in) },
		func(in rule.Integration, err error) {
			if s.env.ShowErrorIn(s.editor.fault, err); err == nil {
				in.ID, in.Draft = s.edited.in.ID, s.edited.in.Draft
				done(in)
			}
		})
}

// take keeps a tool's result. It counts as a person's choice, so no later proposal replaces it.
func (s *mappingStep) take(in rule.Integration) {
	s.edited.in, s.editor.proposed = in, proposal{}
	s.editor.mappingChanged()
	s.editor.askEspo()
}

func (s *mappingStep) takeAdditions(in rule.Integration) {
	added := len(mapped(in.Mapping)) - len(mapped(s.edited.in.Mapping))
	if added <= 0 {
		s.editor.fault.Set(look.Info, s.env.T("form.tool.nothing_added"))
		return
	}
	s.take(in)
	s.editor.fault.Set(look.Good, s.env.Say(report.Say("form.tool.added").Count(added)))
}

// sample is the source's or, with none, the columns that the mapping knows of.
func (s *mappingStep) sample() report.Sample {
	sample := s.editor.sampler.Sample
	if len(sample.Columns) == 0 {
		for _, row := range s.edited.in.Mapping {
			if row.Column != "" && indexOfColumn(sample.Columns, row.Column) < 0 {
				sample.Columns = append(sample.Columns, row.Column)
			}
		}
	}
	return sample
}

func (s *mappingStep) propose() {
	sample := s.sample()
	s.runTool(func(ctx context.Context, in rule.Integration) (rule.Integration, error) {
		return s.env.App.Engine.Propose(ctx, in, sample, s.env.Lang)
	}, s.takeAdditions)
}

func (s *mappingStep) chooseRecipe() {
	env := s.env
	var answers []form.Answer
	for _, recipe := range engine.Recipes() {
		answers = append(answers, form.Answer{Title: env.Say(recipe.Name), About: env.Say(recipe.About), Chosen: func() { s.applyRecipe(recipe) }})
	}
	form.AskOne(env, env.T("form.tool.recipe_title"), env.T("form.tool.recipe_hint"), answers...)
}

func (s *mappingStep) applyRecipe(recipe report.Recipe) {
	env, columns := s.env, s.sample().Columns
	var lacks []report.Message
	s.runTool(func(ctx context.Context, in rule.Integration) (_ rule.Integration, err error) {
		in, lacks, err = env.App.Engine.ApplyRecipe(ctx, recipe.ID, in, columns, env.Lang)
		return in, err
	}, func(in rule.Integration) {
		s.take(in)
		if len(lacks) > 0 {
			env.Inform(env.T("form.tool.recipe_lacks"), env.Sentences(lacks))
		}
	})
}

func (s *mappingStep) fillEmpty() {
	env, sample := s.env, s.sample()
	var settings report.Settings
	var request []byte
	s.runTool(func(ctx context.Context, in rule.Integration) (_ rule.Integration, err error) {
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
		env.AskWide(title, kit.Column(kit.Body(env.Say(said.With("address", settings.ModelURL))), form.Listing(300, indentJSON(request))),
			kit.Primary(env.T("form.tool.send"), theme.MailSendIcon(), func() {
				s.runTool(func(ctx context.Context, in rule.Integration) (_ rule.Integration, err error) {
					in.Mapping, err = env.App.Engine.AskModel(ctx, in, request, env.Lang)
					return in, err
				}, s.takeAdditions)
			}))
	})
}

func indentJSON(request []byte) string {
	var indented bytes.Buffer
	if json.Indent(&indented, request, "", "  ") != nil {
		return string(request)
	}
	return indented.String()
}

func (s *mappingStep) saveSheet() {
	in := s.editor.current()
	s.env.Export(s.env.T("form.tool.sheet_title"), in.ID+"-mapping.csv", func(_ context.Context, w io.Writer) error { return in.Sheet(w) })
}

func (s *mappingStep) loadSheet() {
	s.env.OpenFile(s.env.T("form.tool.sheet_title"), screen.DataFiles, func(path string) {
		s.runTool(func(_ context.Context, in rule.Integration) (rule.Integration, error) {
			file, err := os.Open(path)
			if err != nil {
				return in, report.Say("rule.sheet.unreadable").Because(err)
			}
			defer file.Close()
			in.Mapping, err = rule.ReadSheet(file)
			return in, err
		}, s.take)
	})
}
