package connection

import (
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

var drivers = []form.Option{
	{Value: "postgres", Label: "PostgreSQL"}, {Value: "mysql", Label: "MySQL, MariaDB"}, {Value: "sqlserver", Label: "SQL Server"},
	{Value: "oracle", Label: "Oracle"}, {Value: "firebird", Label: "Firebird"}, {Value: "sqlite", Label: "SQLite"},
}

var (
	rareSettings   = []rule.Setting{rule.SteadySeconds, rule.CursorColumn, rule.Table, rule.QueryTimeout, rule.AcceptPage}
	onlyForReading = []rule.Setting{rule.FilePattern, rule.SteadySeconds, rule.Query, rule.CursorColumn}
)

// fields gives the rows that everyone fills in, and those that few do.
func (e *Editor) fields() (usual, rare []fyne.CanvasObject) {
	for _, setting := range e.conn.Settings() {
		switch {
		case e.sending && slices.Contains(onlyForReading, setting):
		case e.sending && setting == rule.Table:
			usual = append(usual, e.form.Field("table", "outbound.form.table", e.form.Text(&e.conn.Table, ""), "outbound.form.table_hint"))
		case slices.Contains(rareSettings, setting):
			rare = append(rare, e.field(setting))
		default:
			usual = append(usual, e.field(setting))
		}
	}
	return usual, rare
}

func (e *Editor) field(setting rule.Setting) fyne.CanvasObject {
	f, c, folderHint := e.form, &e.conn, "form.conn.folder_hint"
	if e.sending {
		folderHint = "outbound.form.folder_hint"
	}
	switch setting {
	case rule.FolderPath:
		return f.Field("path", "form.conn.folder", FolderInput(e.env, f, &c.Path), folderHint)
	case rule.FilePattern:
		return PatternField(e.env, f, &c.Pattern)
	case rule.SteadySeconds:
		input := e.seconds(f.Optional(&c.SettleSeconds, wholeSeconds(rule.Connection{}.SteadyTime())))
		return f.Field("settle_seconds", "form.conn.settle", input, "form.conn.settle_hint")
	case rule.ServerAddress:
		return f.Field("address", "form.conn.server", f.Text(&c.Address, "sftp.example.com:22"), "")
	case rule.ServerUser, rule.DatabaseUser:
		return f.Field("user", "form.conn.user", f.Text(&c.User, ""), "")
	case rule.ServerPath:
		return f.Field("path", "form.conn.remote_folder", f.Text(&c.Path, "/out"), folderHint)
	case rule.HostKey:
		return e.hostKeyField()
	case rule.Driver:
		return f.Field("driver", "form.conn.driver", f.Choice(drivers, c.Driver, func(driver string) {
			c.Driver = driver
			e.draw()
		}), "")
	case rule.DatabaseAddress:
		return f.Field("address", "form.conn.url", f.Text(&c.Address, "erp.example.com:5432/gest"), "form.conn.database_hint")
	case rule.DatabaseFile:
		file := f.Text(&c.Address, "")
		browse := kit.Button(e.env.T("ui.file.browse"), theme.FolderOpenIcon(), func() {
			e.env.OpenFile(e.env.T("form.conn.sqlite_file"), nil, file.SetText)
		})
		return f.Field("address", "form.conn.sqlite_file", kit.Spread(file, browse), "")
	case rule.Query:
		query := multiLine(c.Query, "SELECT codice, nome, citta FROM clienti", 4)
		query.OnChanged = func(text string) {
			c.Query = strings.TrimSpace(text)
			e.changed()
		}
		return f.Field("query", "form.conn.query", query, "form.conn.query_hint")
	case rule.CursorColumn:
		return f.Field("cursor", "form.conn.cursor", f.Text(&c.Cursor, ""), "form.conn.cursor_hint")
	case rule.Table:
		return f.Field("table", "form.conn.table", f.Text(&c.Table, ""), "form.conn.table_hint")
	case rule.QueryTimeout:
		return f.Field("timeout_seconds", "form.conn.timeout", e.seconds(f.Number(&c.TimeoutSeconds, wholeSeconds(rule.Connection{}.Timeout()))), "")
	case rule.TargetURL:
		address := f.Field("url", "form.conn.url", f.Text(&c.URL, "https://shop.example.com/customers"), "form.conn.url_hint")
		return kit.Stack(0, address, kit.NewField("", f.Flag("form.conn.hide_url", &e.hideURL), ""))
	case rule.AcceptPage:
		return form.Explained(f.Flag("form.conn.accept_page", &c.AcceptPage), e.env.T("form.conn.accept_page_hint"))
	case rule.Password:
		return e.secretField("ui.password", "", false)
	case rule.PasswordOrKey:
		return e.passwordOrKeyField()
	case rule.Headers:
		return e.secretField("form.secret.headers", "form.secret.headers_hint", true)
	case rule.Token:
		return e.tokenField()
	}
	panic("a connection's setting has no field in the form")
}

func (e *Editor) seconds(input fyne.CanvasObject) fyne.CanvasObject {
	return form.Short(input, kit.Muted(e.env.T("form.conn.seconds")).Unwrapped())
}

// FolderInput edits a folder's path, typed or browsed for.
func FolderInput(env *screen.Env, f *form.Form, path *string) fyne.CanvasObject {
	// Windows' "Copy as path" adds the quotes.
	entry := f.Entry(*path, env.T("ui.file.path"), func(text string) { *path = strings.Trim(strings.TrimSpace(text), `"`) })
	return kit.Spread(entry, kit.Button(env.T("ui.file.browse"), theme.FolderOpenIcon(), func() { env.BrowseFolder(entry.SetText) }))
}

// PatternField edits which files a connection takes.
func PatternField(env *screen.Env, f *form.Form, pattern *string) fyne.CanvasObject {
	field := f.Field("pattern", "form.conn.pattern", f.Text(pattern, "clienti*.csv"), "")
	field.SetHint(env.Say(engine.WithFileTypes(report.Say("form.conn.pattern_hint"))))
	return field
}

func multiLine(text, placeholder string, lines int) *widget.Entry {
	entry := widget.NewMultiLineEntry()
	entry.Text, entry.PlaceHolder, entry.Wrapping = text, placeholder, fyne.TextWrapWord
	entry.SetMinRowsVisible(lines)
	return entry
}
