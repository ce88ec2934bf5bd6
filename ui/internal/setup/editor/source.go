package editor

import (
	"cmp"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/connection"
	"nesso/ui/internal/setup/form"
)

// stamp is a date, a time or a counter in a file's name.
var stamp = regexp.MustCompile(`\d(?:[-_. T]?\d){3,}`)

// patternFor takes a file and its successors, and as little else as it can: what it takes is moved away.
func patternFor(file string) string {
	escaped := strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(filepath.Base(file))
	return stamp.ReplaceAllLiteralString(escaped, "[0-9]*")
}

func nameFor(file string) string {
	name := strings.TrimSuffix(filepath.Base(file), filepath.Ext(file))
	words := strings.FieldsFunc(stamp.ReplaceAllLiteralString(name, " "), func(r rune) bool { return r == '_' || r == '-' || unicode.IsSpace(r) })
	letters := []rune(cmp.Or(strings.Join(words, " "), name))
	if len(letters) > 0 {
		letters[0] = unicode.ToUpper(letters[0])
	}
	return string(letters)
}

func localeOf(lang report.Language) string {
	if lang == report.Italian {
		return "it-IT"
	}
	return "en-GB"
}

// startFrom makes a connection for a file's folder, or takes the one that is there already.
func (e *editor) startFrom(file string) {
	if e.in.Name == "" || e.in.Name == nameFor(e.file) {
		e.in.Name = nameFor(file)
	}
	e.file = file
	e.conn = rule.Connection{
		ID: rule.NewID(filepath.Base(file), connection.IDs(e.config)), Name: nameFor(file), Kind: rule.Folder,
		Path: e.env.App.FolderFor(file), Pattern: patternFor(file),
	}
	if i := slices.IndexFunc(e.config.Connections, e.takesSameFiles); i >= 0 && e.rival() == nil {
		e.conn = e.config.Connections[i]
	}
	e.in.Direction, e.in.Connection = "", e.conn.ID
	e.show(sourceStep)
	e.resample(file)
}

func (e *editor) takesSameFiles(other rule.Connection) bool {
	return other.Kind == rule.Folder && !other.Draft && other.Path == e.conn.Path && strings.EqualFold(other.Pattern, e.conn.Pattern)
}

// rival is the integration that already takes the files that this one would.
func (e *editor) rival() *rule.Integration {
	for _, other := range e.config.Integrations {
		if conn := e.config.Connection(other.Connection); !other.Draft && e.takesSameFiles(conn) {
			return &other
		}
	}
	return nil
}

// ownsFolder is true when the connection is the one made for the file, which the first step edits itself.
func (e *editor) ownsFolder() bool { return e.file != "" }

func (e *editor) dropped(file string) {
	switch {
	case e.isNew && (e.in.Connection == "" || e.ownsFolder()):
		e.startFrom(file)
	case connection.ReadsFiles(e.conn.Kind):
		e.show(sourceStep)
		e.resample(file)
	}
}

// resample reads the connection's own first rows, or those of a file.
func (e *editor) resample(file string) {
	e.sampler.Options = engine.SampleOptions{File: file}
	e.sampler.Reset()
	if e.conn.ID != "" && !e.outbound() {
		e.sampler.Read()
	}
}

func (e *editor) useConnection(conn rule.Connection) {
	if e.isNew && e.in.Name == e.conn.Name {
		e.in.Name = conn.Name
	}
	if conn.ID != e.conn.ID {
		e.previewed = ""
	}
	e.conn, e.in.Connection, e.file = conn, conn.ID, ""
	e.draw()
	e.resample(e.previewed)
}

func (e *editor) sourceStep() fyne.CanvasObject {
	if e.ownsFolder() {
		return scrolling(e.fileCard(), e.sampleCard())
	}
	cards := []fyne.CanvasObject{e.connectionCard()}
	switch {
	case e.outbound():
	case e.conn.ID != "":
		cards = append(cards, e.sampleCard())
	case e.isNew:
		env := e.env
		words := kit.Stack(2, kit.Heading(env.T("form.source.quick")),
			kit.Muted(env.T("form.source.quick_text")))
		choose := kit.Button(env.T("form.source.choose_file"), theme.FolderOpenIcon(), e.chooseFile)
		cards = slices.Insert(cards, 0, fyne.CanvasObject(kit.Card("", kit.Lead(kit.Emblem(look.Info, theme.FileTextIcon()), kit.Inset(look.GapSmall, 0, words), choose))))
	}
	return scrolling(cards...)
}

func (e *editor) chooseFile() {
	e.env.OpenFile(e.env.T("form.source.file_title"), screen.DataFiles, e.startFrom)
}

func (e *editor) fileCard() fyne.CanvasObject {
	env := e.env
	moves := kit.NewNotice(look.Info, "", kit.Button(env.T("form.source.other_folder"), theme.FolderIcon(), e.askFolder))
	said := report.Say("form.source.moves").With("pattern", cmp.Or(e.conn.Pattern, "CSV, TSV, TXT, XLSX"))
	if name := filepath.Base(e.file); e.conn.Pattern == patternFor(name) && stamp.MatchString(name) {
		said = report.Say("form.source.moves_like").With("name", name)
	}
	sentences := []report.Message{said.With("path", e.conn.Path)}
	if e.conn.Path != filepath.Dir(e.file) {
		sentences = append(sentences, report.Say("form.source.stays"))
	}
	moves.Set(look.Info, env.Sentences(sentences))
	rival := e.rival()
	if rival == nil {
		return moves
	}
	taken := report.Say("form.source.rival")
	return kit.Stack(10, moves, kit.NewNotice(look.Warn, env.Say(taken.With("name", rival.Title())),
		kit.Button(env.T("ui.preview"), theme.VisibilityIcon(), func() {
			e.opened = e.snapshot()
			env.Go.Preview(rival.ID, e.file)
		})))
}

func (e *editor) askFolder() {
	env, conn := e.env, e.conn
	f := form.New(env, func() {})
	fields := kit.Column(
		f.Field("path", "form.conn.folder", connection.FolderInput(env, f, &conn.Path), "form.source.folder_hint"),
		connection.PatternField(f, &conn.Pattern))
	var hide func()
	hide = env.WideDialog(env.T("form.source.folder_title"), fields,
		kit.Button(env.T("ui.cancel"), nil, func() { hide() }),
		kit.Primary(env.T("form.apply"), nil, func() {
			problems := conn.Problems()
			if len(f.Show(problems)) == len(problems) {
				hide()
				e.conn = conn
				e.draw()
			}
		})).Hide
}

func (e *editor) connectionCard() fyne.CanvasObject {
	env, f := e.env, e.form
	directions := form.Coded(env, string(rule.Inbound), "form.source.inbound", string(rule.Outbound), "form.source.outbound")
	direction := f.Field("direction", "form.source.direction", f.Choice(directions, string(cmp.Or(e.in.Direction, rule.Inbound)), e.setDirection), "")
	direction.Hidden = !e.unfinished()

	kinds := connection.Sources
	if e.outbound() {
		kinds = []rule.Kind{rule.HTTP}
	}
	var options []form.Option
	for _, c := range e.config.Connections {
		if slices.Contains(kinds, c.Kind) {
			options = append(options, form.Option{Value: c.ID, Label: connection.Title(c)})
		}
	}
	choice := f.ChoiceOr("form.source.no_connection", options, e.in.Connection, func(id string) {
		conn := e.config.Connection(id)
		e.useConnection(conn)
	})
	edit := kit.Button(env.T("form.edit"), theme.DocumentCreateIcon(), func() { e.editConnection(e.conn) })
	edit.Hidden = e.conn.ID == ""
	add := kit.Button(env.T("form.source.new_connection"), theme.ContentAddIcon(), func() {
		connection.ChooseKind(env, kinds, func(kind rule.Kind) { e.editConnection(rule.Connection{Kind: kind}) })
	})
	chosen := f.Field("connection", "form.source.connection", kit.Spread(choice, edit, add), "")
	if e.conn.ID != "" {
		chosen.SetHint(strings.TrimSuffix(connection.KindName(env, e.conn.Kind)+" · "+connection.Place(e.conn), " · "))
	}
	return kit.Card("", direction, chosen)
}

// setDirection starts afresh, since the two directions share neither connections nor rules.
func (e *editor) setDirection(direction string) {
	e.in = rule.Integration{ID: e.in.ID, Name: e.in.Name, Draft: e.in.Draft, Entity: e.in.Entity, Locale: e.in.Locale}
	if rule.Direction(direction) == rule.Outbound {
		e.in.Direction = rule.Outbound
	}
	e.proposed = proposal{}
	e.drawSteps()
	e.useConnection(rule.Connection{})
}

func (e *editor) editConnection(conn rule.Connection) {
	connection.New(e.env, conn, e.places[conn.ID], connection.IDs(e.config)).ShowDialog(func(saved rule.Connection, place report.SecretPlace) {
		e.noteSaved(saved)
		e.places[saved.ID] = place
		e.useConnection(saved)
	})
}

func (e *editor) noteSaved(conn rule.Connection) {
	others := slices.DeleteFunc(e.config.Connections, func(c rule.Connection) bool { return c.ID == conn.ID })
	if e.config.Connections = append(others, conn); e.opened.conn.ID == conn.ID {
		e.opened.conn = conn
	}
}

func (e *editor) sampleCard() fyne.CanvasObject {
	env := e.env
	heading := env.T("form.source.sample")
	other := kit.Subtle(env.T("form.source.example_file"), theme.FolderOpenIcon(), func() {
		env.OpenFile(env.T("form.sample.file_title"), screen.DataFiles, e.resample)
	})
	switch {
	case e.ownsFolder():
		heading = filepath.Base(e.file)
		other = kit.Subtle(env.T("form.source.other_file"), theme.FolderOpenIcon(), e.chooseFile)
	case e.conn.Kind == rule.Webhook:
		other = kit.Button(env.T("form.source.paste"), theme.ContentPasteIcon(), func() { e.askExample(func() {}) })
	case e.conn.Kind == rule.Database:
		other = kit.Subtle(env.T("form.source.read_again"), theme.ViewRefreshIcon(), e.sampler.Read)
	}
	locales := form.Coded(env,
		"it-IT", "form.locale.it", "en-GB", "form.locale.gb",
		"en-US", "form.locale.us", "de-DE", "form.locale.de",
		"fr-FR", "form.locale.fr", "es-ES", "form.locale.es")
	locale := e.form.Field("locale", "form.locale.label",
		e.form.Choice(locales, cmp.Or(e.in.Locale, rule.DefaultLocale), func(locale string) { e.in.Locale, e.localeChosen = locale, true }), "")
	return kit.Sheet(kit.Inset(look.Gap+2, 10, kit.Stack(look.GapSmall, kit.Spread(kit.Heading(heading).OneLine(), other), locale, e.sampler.Content)))
}

func (e *editor) askExample(then func()) {
	connection.AskExample(e.env, e.sampler.Options.Example, func(example []byte) {
		e.sampler.Options.Example = example
		e.sampler.Read()
		then()
	})
}
