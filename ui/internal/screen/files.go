package screen

import (
	"cmp"
	"context"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/dialog"
	"fyne.io/fyne/v2/storage"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// DataFiles are the endings of the files that Nesso reads.
var DataFiles = engine.FileExtensions()

// Fyne's file browser cannot reach a network share on Windows, so each of these dialogs takes a typed path too.

// OpenFile asks for a file that exists. endings, which may be nil, narrows what the browser lists.
func (e *Env) OpenFile(title string, endings []string, chosen func(path string)) {
	p := e.askPath(title, e.T("ui.file.open_hint"), "", e.T("ui.file.open"))
	p.accept = func(path string, found fs.FileInfo) {
		if found == nil || found.IsDir() {
			p.refuse(report.Say("ui.file.no_file").With("path", path))
			return
		}
		p.dialog.Hide()
		chosen(path)
	}
	p.browse.OnTapped = func() {
		browser := dialog.NewFileOpen(func(file fyne.URIReadCloser, err error) {
			e.ShowError(err)
			if file != nil {
				_ = file.Close()
				p.entry.SetText(filepath.FromSlash(file.URI().Path()))
				p.submit()
			}
		}, e.Window)
		if endings != nil {
			browser.SetFilter(storage.NewExtensionFileFilter(endings))
		}
		e.browse(browser)
	}
	p.offerRecent(endings)
}

// SaveFile asks where to save a file, suggesting a name, and asks again before one is replaced. It writes nothing.
func (e *Env) SaveFile(title, name string, chosen func(path string)) {
	home, _ := os.UserHomeDir()
	p := e.askPath(title, e.T("ui.file.save_hint"), filepath.Join(home, name), e.T("ui.save"))
	p.accept = func(path string, found fs.FileInfo) {
		save := func() {
			p.dialog.Hide()
			chosen(path)
		}
		switch refusal := e.App.CheckReplace(path); {
		case found == nil:
			save()
		case found.IsDir():
			p.entry.SetText(filepath.Join(path, name))
			p.submit()
		case refusal != nil:
			p.refuse(report.Explain(refusal))
		default:
			question := e.Say(report.Say("ui.file.exists").With("path", path))
			e.ConfirmDanger(e.T("ui.file.replace_title"), question, e.T("ui.file.replace"), save)
		}
	}
	// Fyne's own save dialog would empty the file as soon as it is picked.
	p.browse.OnTapped = func() {
		e.BrowseFolder(func(folder string) { p.entry.SetText(filepath.Join(folder, name)) })
	}
}

// BrowseFolder opens the folder browser alone, for a form that has its own entry for the path.
func (e *Env) BrowseFolder(chosen func(path string)) {
	e.browse(dialog.NewFolderOpen(func(folder fyne.ListableURI, err error) {
		e.ShowError(err)
		if folder != nil {
			chosen(filepath.FromSlash(folder.Path()))
		}
	}, e.Window))
}

func (e *Env) browse(browser *dialog.FileDialog) {
	browser.SetView(dialog.ListView)
	browser.Show()
	if frames := kit.All[*fyne.Container](e.Window.Canvas().Overlays().Top()); len(frames) > 0 {
		frames[0].Add(kit.NewRing())
	}
	browser.Resize(fyne.NewSize(wideDialogWidth, 560))
}

type pathDialog struct {
	env    *Env
	dialog *widget.PopUp
	entry  *widget.Entry
	browse *widget.Button
	fault  *kit.Notice
	recent *fyne.Container
	// accept gets an absolute path and what is there, or nil.
	accept func(path string, found fs.FileInfo)
}

func (e *Env) askPath(title, hint, path, verb string) *pathDialog {
	p := &pathDialog{env: e, entry: kit.Entry(e.T("ui.file.path")), fault: kit.NewNotice(look.Bad, ""), recent: kit.Stack(look.GapTiny + 2)}
	p.browse = kit.Button(e.T("ui.file.browse"), theme.FolderOpenIcon(), nil)
	p.entry.SetText(path)
	p.entry.OnSubmitted = func(string) { p.submit() }
	p.entry.OnChanged = func(string) { p.fault.Set(look.Bad, "") }
	p.dialog = e.Dialog(title, kit.Column(kit.Muted(hint), kit.Spread(p.entry, p.browse), p.fault, p.recent),
		kit.Button(e.T("ui.cancel"), nil, func() { p.dialog.Hide() }), kit.Primary(verb, nil, p.submit))
	e.Window.Canvas().Focus(p.entry)
	return p
}

func (p *pathDialog) submit() {
	// Windows' "Copy as path" adds the quotes.
	typed := strings.Trim(strings.TrimSpace(p.entry.Text), `"`)
	path, err := filepath.Abs(typed)
	if typed == "" || err != nil {
		p.refuse(report.Say("ui.file.no_path"))
		return
	}
	// A share that is down takes long to say so.
	Load(p.env, func(context.Context) (fs.FileInfo, error) { return os.Stat(path) }, func(found fs.FileInfo, _ error) {
		if p.dialog.Visible() {
			p.accept(path, found)
		}
	})
}

func (p *pathDialog) refuse(why report.Message) { p.fault.Set(look.Bad, p.env.Say(why)) }

// Export asks where to save a file, writes it whole or not at all, and says where it is.
func (e *Env) Export(title, name string, write func(context.Context, io.Writer) error) {
	e.SaveFile(title, name, func(path string) {
		Work(e, title, func(ctx context.Context, _ func(report.Progress)) (struct{}, error) {
			return struct{}{}, e.App.WriteFile(path, func(w io.Writer) error { return cmp.Or(write(ctx, w), ctx.Err()) })
		}, func(_ struct{}, err error) {
			if e.ShowError(err); err == nil {
				e.Toast(e.Say(report.Say("ui.file.saved").With("path", path)))
			}
		})
	})
}
