package linking

import (
	"context"
	"io"
	"os"

	"fyne.io/fyne/v2"

	"nesso/engine/report"
	"nesso/ui/internal/screen"
)

func (p *page) sheetMenu() fyne.CanvasObject {
	env := p.env
	return env.Menu(env.T("alike.sheet"),
		fyne.NewMenuItem(env.T("alike.export")+"…", p.exportSheet),
		fyne.NewMenuItem(env.T("alike.import")+"…", func() { env.OpenFile(env.T("alike.import"), screen.DataFiles, p.importSheet) }))
}

func (p *page) exportSheet() {
	env, id := p.env, p.request.ID
	env.SaveFile(env.T("alike.export"), env.Say(report.Say("alike.file_name").With("id", id)), func(path string) {
		screen.Work(env, env.T("alike.export"), func(ctx context.Context, progress func(report.Progress)) (count int, err error) {
			if old, err := os.ReadFile(path); err == nil {
				if err := env.App.Engine.CheckSheetIsDone(ctx, id, old, p.options(progress)); err != nil {
					return 0, err
				}
			}
			err = env.App.WriteFile(path, func(w io.Writer) (err error) {
				count, err = env.App.Engine.ExportLookAlikes(ctx, id, p.options(progress), p.subject.Label, w)
				return err
			})
			return count, err
		}, func(count int, err error) {
			if env.ShowError(err); err == nil {
				env.Inform(env.T("alike.export"), env.Say(report.Say("alike.exported").Count(count).With("path", path)))
			}
		})
	})
}

// importSheet asks first, since a file may have been dropped on the window for another purpose.
func (p *page) importSheet(path string) {
	env := p.env
	if p.subject == nil {
		return
	}
	env.Confirm(env.T("alike.import"), env.Say(report.Say("alike.import_ask").With("path", path)), env.T("alike.import"), func() {
		screen.Work(env, env.T("step.linking"), func(ctx context.Context, progress func(report.Progress)) (s saved, err error) {
			sheet, err := os.ReadFile(path)
			if err != nil {
				return s, err
			}
			if s.Imported, err = env.App.Engine.ImportLookAlikes(ctx, p.request.ID, sheet, p.options(progress)); err == nil && s.Ticks == 0 {
				return s, report.Say("link.cli.no_ticks")
			}
			if err == nil || s.Linked > 0 {
				p.relist(ctx, progress, &s)
			}
			return s, err
		}, p.showSaved)
	})
}
