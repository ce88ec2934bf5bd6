package editor

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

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

func (s *sourceStep) useConnection(conn rule.Connection) {
	if s.editor.isNew && s.edited.in.Name == s.edited.conn.Name {
		s.edited.in.Name = conn.Name
	}
	if conn.ID != s.edited.conn.ID {
		s.editor.previewed = ""
	}
	s.edited.conn, s.edited.in.Connection, s.editor.file = conn, conn.ID, ""
	s.editor.draw()
	s.editor.resample(s.editor.previewed)
}

// sourceStep is the first step: where the rows come from or, when sending out, where they go.
type sourceStep struct {
	editor *editor
	env    *screen.Env
	form   *form.Form
	edited *state
}

func (s *sourceStep) build() fyne.CanvasObject {
	if s.editor.ownsFolder() {
		return scrolling(s.proposals(), s.fileCard(), s.sampleCard())
	}
	cards := []fyne.CanvasObject{s.connectionCard()}
	switch {
	case s.editor.outbound():
		if s.edited.conn.Kind.Can(rule.ReadsFiles) {
			cards = append(cards, kit.Card("", s.localeField()))
		}
	case s.edited.conn.ID != "":
		cards = append(cards, s.sampleCard())
	case s.editor.isNew:
		env := s.env
		words := kit.Stack(2, kit.Heading(env.T("form.source.quick")),
			kit.Muted(env.T("form.source.quick_text")))
		choose := kit.Button(env.T("form.source.choose_file"), theme.FolderOpenIcon(), s.chooseFile)
		cards = slices.Insert(cards, 0, fyne.CanvasObject(kit.Card("", kit.Lead(kit.Emblem(look.Info, theme.FileTextIcon()), kit.Inset(look.GapSmall, 0, words), choose))))
	}
	return scrolling(cards...)
}

func (s *sourceStep) chooseFile() {
	s.env.OpenFile(s.env.T("form.source.file_title"), screen.DataFiles, s.editor.startFrom)
}

// proposals tells what was made of the file, since it can be previewed without a look at the other steps.
func (s *sourceStep) proposals() fyne.CanvasObject {
	e, notice := s.editor, kit.NewNotice(look.Info, "")
	e.onChange = func() {
		var said []report.Message
		if len(e.ansiWords) > 0 && s.edited.conn.Encoding == ansi {
			said = append(said, report.Say("form.source.ansi").With("words", strings.Join(e.ansiWords, ", ")))
		}
		if in, columns := s.edited.in, e.sampler.Sample.Columns; e.untouched() && len(columns) > 0 && len(e.problems()) == 0 {
			used := slices.DeleteFunc(slices.Clone(columns), func(column string) bool {
				return indexOfColumn(in.Identity, column) < 0 &&
					!slices.ContainsFunc(mapped(in.Mapping), func(row rule.MappingRow) bool { return indexOfColumn(row.Columns(), column) >= 0 })
			})
			said = append(said, report.Say("form.source.proposed").With("entity", cmp.Or(e.espo.entity(in.Entity).Label, in.Entity)).
				With("column", strings.Join(in.Identity, " + ")).Num("used", len(used)).OutOf(len(columns)))
		}
		notice.Set(look.Info, s.env.Sentences(said))
		e.body.Refresh()
	}
	return notice
}

// filesTaken says which files a folder's runs take. example is one of them, or empty.
func filesTaken(conn rule.Connection, example string) report.Message {
	said := report.Say("form.source.moves").With("pattern", cmp.Or(conn.Pattern, strings.Join(engine.FileTypes(), ", ")))
	if name := filepath.Base(example); conn.Pattern == patternFor(name) && stamp.MatchString(name) {
		said = report.Say("form.source.moves_like").With("name", name)
	}
	return said.With("path", conn.Path)
}

func (s *sourceStep) fileCard() fyne.CanvasObject {
	env := s.env
	moves := kit.NewNotice(look.Info, "", s.editor.folderButton(s.editor.draw))
	sentences := []report.Message{filesTaken(s.edited.conn, s.editor.file)}
	if !s.edited.conn.SameFolder(rule.Connection{Kind: rule.Folder, Path: filepath.Dir(s.editor.file)}) {
		sentences = append(sentences, report.Say("form.source.stays"))
	}
	moves.Set(look.Info, env.Sentences(sentences))
	rival := s.editor.rival()
	if rival == nil {
		return moves
	}
	taken := report.Say("form.source.rival")
	return kit.Stack(10, moves, kit.NewNotice(look.Warn, env.Say(taken.With("name", rival.Title())),
		kit.Button(env.T("ui.preview"), theme.VisibilityIcon(), func() {
			s.editor.opened = s.editor.snapshot()
			env.Go.Preview(rival.ID, s.editor.file)
		})))
}

func (e *editor) folderButton(changed func()) fyne.CanvasObject {
	return kit.Button(e.env.T("form.source.other_folder"), theme.FolderIcon(), func() { e.askFolder(changed) })
}

func (e *editor) askFolder(changed func()) {
	env, conn := e.env, e.edited.conn
	f := form.New(env, func() {})
	fields := kit.Column(
		f.Field("path", "form.conn.folder", connection.FolderInput(env, f, &conn.Path), "form.source.folder_hint"),
		connection.PatternField(env, f, &conn.Pattern))
	var hide func()
	hide = env.WideDialog(env.T("form.source.folder_title"), fields,
		kit.Button(env.T("ui.cancel"), nil, func() { hide() }),
		kit.Primary(env.T("form.apply"), nil, func() {
			problems := conn.Problems()
			if len(f.Show(problems)) == len(problems) {
				hide()
				e.edited.conn = conn
				changed()
			}
		})).Hide
}

func (s *sourceStep) connectionCard() fyne.CanvasObject {
	env, f := s.env, s.form
	directions := form.Coded(env, string(rule.Inbound), "form.source.inbound", string(rule.Outbound), "form.source.outbound")
	direction := f.Field("direction", "form.source.direction", f.Choice(directions, string(cmp.Or(s.edited.in.Direction, rule.Inbound)), s.setDirection), "")
	direction.Hidden = !s.editor.unfinished()

	ability := rule.IsSource
	if s.editor.outbound() {
		ability = rule.IsTarget
	}
	var options []form.Option
	for _, c := range s.editor.config.Connections {
		if c.Kind.Can(ability) {
			options = append(options, form.Option{Value: c.ID, Label: connection.Title(c)})
		}
	}
	choice := f.ChoiceOr("form.source.no_connection", options, s.edited.in.Connection, func(id string) {
		conn := s.editor.config.Connection(id)
		s.useConnection(conn)
	})
	edit := kit.Button(env.T("form.edit"), theme.DocumentCreateIcon(), func() { s.editConnection(s.edited.conn) })
	edit.Hidden = s.edited.conn.ID == ""
	add := kit.Button(env.T("form.source.new_connection"), theme.ContentAddIcon(), func() {
		connection.ChooseKind(env, ability, func(kind rule.Kind) { s.editConnection(rule.Connection{Kind: kind}) })
	})
	chosen := f.Field("connection", "form.source.connection", kit.Spread(choice, edit, add), "")
	if s.edited.conn.ID != "" {
		chosen.SetHint(strings.TrimSuffix(connection.KindName(env, s.edited.conn.Kind)+" · "+connection.Place(s.edited.conn), " · "))
	}
	return kit.Card("", direction, chosen)
}

// setDirection starts afresh, since the two directions share neither connections nor rules.
func (s *sourceStep) setDirection(direction string) {
	s.edited.in = rule.Integration{ID: s.edited.in.ID, Name: s.edited.in.Name, Draft: s.edited.in.Draft, Entity: s.edited.in.Entity, Locale: s.edited.in.Locale}
	if rule.Direction(direction) == rule.Outbound {
		s.edited.in.Direction = rule.Outbound
	}
	s.editor.proposed = proposal{}
	s.editor.drawSteps()
	s.useConnection(rule.Connection{})
}

func (s *sourceStep) editConnection(conn rule.Connection) {
	connection.New(s.env, conn, s.editor.outbound(), s.editor.places[conn.ID], connection.IDs(s.editor.config)).ShowDialog(func(saved rule.Connection, place report.SecretPlace) {
		s.editor.noteSaved(saved)
		s.editor.places[saved.ID] = place
		s.useConnection(saved)
	})
}

func (s *sourceStep) sampleCard() fyne.CanvasObject {
	env := s.env
	heading := env.T("form.source.sample")
	other := kit.Subtle(env.T("form.source.example_file"), theme.FolderOpenIcon(), func() {
		env.OpenFile(env.T("form.sample.file_title"), screen.DataFiles, s.editor.resample)
	})
	switch {
	case s.editor.ownsFolder():
		heading = filepath.Base(s.editor.file)
		other = kit.Subtle(env.T("form.source.other_file"), theme.FolderOpenIcon(), s.chooseFile)
	case s.edited.conn.Kind.Can(rule.ReadsEvents):
		other = kit.Button(env.T("form.source.paste"), theme.ContentPasteIcon(), func() { s.editor.askExample(func() {}) })
	case s.edited.conn.Has(rule.Query):
		other = kit.Subtle(env.T("form.source.read_again"), theme.ViewRefreshIcon(), s.editor.sampler.Read)
	}
	return kit.Sheet(kit.Inset(look.Gap+2, 10, kit.Stack(look.GapSmall, kit.Spread(kit.Heading(heading).OneLine(), other), s.localeField(), s.editor.sampler.Content)))
}

func (s *sourceStep) localeField() fyne.CanvasObject {
	locales := form.Coded(s.env,
		"it-IT", "form.locale.it", "en-IT", "form.locale.it_point", "en-GB", "form.locale.gb",
		"en-US", "form.locale.us", "de-DE", "form.locale.de",
		"fr-FR", "form.locale.fr", "es-ES", "form.locale.es")
	return s.form.Field("locale", "form.locale.label",
		s.form.Choice(locales, cmp.Or(s.edited.in.Locale, rule.DefaultLocale), func(locale string) { s.edited.in.Locale, s.editor.localeChosen = locale, true }), "")
}
