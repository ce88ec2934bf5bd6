package setup

import (
	"context"
	"errors"
	"io"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// Handover shows the page for a successor, and exports and imports the configuration.
func Handover(env *screen.Env) screen.Screen {
	read := func(ctx context.Context, env *screen.Env) (app.Page, error) { return env.App.Handover(ctx, env.Lang) }
	paper, refresh := redrawing(env, read, drawPage)
	save := func(title, ending string, write func(app.Page, io.Writer) error) func() {
		return func() {
			env.Export(env.T(title), env.T("form.handover.file")+ending, func(ctx context.Context, w io.Writer) error {
				page, err := read(ctx, env)
				if err != nil {
					return err
				}
				return write(page, w)
			})
		}
	}
	configuration := env.Menu(env.T("form.config.menu"),
		fyne.NewMenuItem(env.T("ui.export"), func() { askExport(env) }),
		fyne.NewMenuItem(env.T("form.config.import"), func() {
			env.OpenFile(env.T("form.config.import_title"), []string{".yaml", ".yml"}, func(path string) { readImport(env, path) })
		}))
	return screen.Screen{Refresh: refresh, Content: kit.ScrollPage(env.T("ui.nav.handover"),
		env.T("form.handover.subtitle"), paper, configuration,
		kit.Button(env.T("handover.people.edit"), nil, func() { askContacts(env, refresh) }),
		kit.Button(env.T("form.handover.html"), nil, save("form.handover.html", ".html", app.Page.HTML)),
		kit.Primary(env.T("form.handover.pdf"), theme.DocumentSaveIcon(), save("form.handover.pdf", ".pdf", app.Page.PDF)))}
}

func askContacts(env *screen.Env, saved func()) {
	screen.Load(env, env.App.Engine.Settings, func(s report.Settings, err error) {
		if err != nil {
			env.ShowError(err)
			return
		}
		f := form.New(env, func() {})
		lines := func(label, hint string, text *string) fyne.CanvasObject {
			entry := f.Text(text, "")
			entry.MultiLine, entry.Wrapping = true, fyne.TextWrapWord
			entry.SetMinRowsVisible(4)
			return f.Field(label, label, entry, hint)
		}
		save := func(ctx context.Context) error {
			return errors.Join(env.App.Engine.Set(ctx, "handover_contacts", s.HandoverContacts), env.App.Engine.Set(ctx, "handover_notes", s.HandoverNotes))
		}
		dialog := env.AskWide(env.T("handover.people.title"), kit.Column(
			lines("handover.people.contacts", "handover.people.contacts_hint", &s.HandoverContacts),
			lines("handover.label.notes", "handover.people.notes_hint", &s.HandoverNotes),
		), kit.Primary(env.T("ui.save"), nil, func() { env.Do(save, saved) }))
		env.Window.Canvas().Focus(kit.All[*widget.Entry](dialog.Content)[0])
	})
}

func drawPage(page app.Page) fyne.CanvasObject {
	paper := kit.Stack(look.Margin, kit.Stack(2, kit.Title(page.Title), kit.Muted(page.Subtitle)))
	for _, section := range page.Sections {
		blocks := kit.Column(kit.Stack(look.GapTiny, kit.Heading(section.Title).In(look.Info), kit.Line()))
		for _, block := range section.Blocks {
			blocks.Add(drawBlock(block))
		}
		paper.Add(blocks)
	}
	return kit.Centred(900, kit.Sheet(kit.Inset(32, 26, paper)))
}

func drawBlock(block app.Block) fyne.CanvasObject {
	parts := kit.Stack(6, kit.Strong(block.Heading), kit.Body(block.Text))
	for _, fact := range block.Facts {
		parts.Add(kit.Split(look.Gap, 190, kit.Muted(fact[0]), kit.Body(fact[1])))
	}
	if len(block.Rows) == 0 {
		return parts
	}
	weights := columnWeights(block)
	line := func(cells []string, style func(string) *kit.Text) fyne.CanvasObject {
		texts := make([]fyne.CanvasObject, len(cells))
		for i, cell := range cells {
			texts[i] = style(cell)
		}
		return kit.Inset(look.GapSmall, 5, kit.Shares(weights, texts...))
	}
	table := kit.Stack(0, kit.Fill(look.Quiet.Tint(), line(block.Header, kit.Strong)))
	for _, row := range block.Rows {
		table.Objects = append(table.Objects, line(row, kit.Body), kit.Line())
	}
	parts.Add(table)
	return parts
}

// columnWeights gives each column room by its longest cell, up to the length at which cells may as well wrap.
func columnWeights(block app.Block) []float32 {
	const padding, longest = 4, 60
	weights := make([]float32, len(block.Header))
	for _, row := range append([][]string{block.Header}, block.Rows...) {
		for i, cell := range row[:min(len(row), len(weights))] {
			weights[i] = max(weights[i], float32(padding+min(len(cell), longest)))
		}
	}
	return weights
}
