package connection

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

const gridHeight = 190

// Sampler shows a connection's columns and first rows and, for files, the settings that decide how they are read.
type Sampler struct {
	Content fyne.CanvasObject
	// Options say where the sample comes from, when not from the connection's own place.
	Options engine.SampleOptions
	// Sample is empty while Err is set. Reading is true until the last Read has answered.
	Sample  report.Sample
	Err     error
	Reading bool

	env             *screen.Env
	conn            *rule.Connection
	done            func()
	reads           int
	sheets          []string
	settings, cells *fyne.Container
	status          *kit.Text
	fault           *kit.Notice
	form            *form.Form
}

// NewSampler makes a Sampler that edits conn's file settings, and calls done after each read.
func NewSampler(env *screen.Env, conn *rule.Connection, done func()) *Sampler {
	s := &Sampler{
		env: env, conn: conn, done: done, settings: kit.Stack(0), cells: kit.Stack(0),
		status: kit.Caption(""), fault: kit.NewNotice(look.Bad, ""),
	}
	s.form = form.New(env, env.Debounce(s.Read))
	s.Content = kit.Stack(look.GapSmall, s.settings, s.fault, s.cells, s.status)
	s.Reset()
	return s
}

// Reset forgets the sample, as for another connection.
func (s *Sampler) Reset() {
	s.reads++
	s.Sample, s.Err, s.Reading, s.sheets = report.Sample{}, nil, false, nil
	s.fault.Set(look.Bad, "")
	s.status.SetText("")
	kit.Set(s.cells)
	s.drawSettings()
}

func (s *Sampler) drawSettings() {
	if s.conn.Kind.Can(rule.ReadsFiles) {
		kit.Set(s.settings, fileSettings(s.env, s.form, s.conn, s.Options.File, s.sheets))
	} else {
		kit.Set(s.settings)
	}
}

// fileSettings are the inputs. A workbook has a sheet in place of the separator, which is typed while
// the sheets are not known.
func fileSettings(env *screen.Env, f *form.Form, c *rule.Connection, file string, sheets []string) fyne.CanvasObject {
	middle := separatorInput(env, f, c)
	if len(sheets) > 0 {
		options := append(form.Coded(env, "", "form.file.sheet_found"), form.Plain(sheets...)...)
		middle = form.Over(env.T("form.file.sheet"), f.Pick(options, &c.Sheet))
	} else if c.Sheet != "" || engine.HasSheets(cmp.Or(file, c.Pattern)) {
		middle = form.Over(env.T("form.file.sheet"), f.Text(&c.Sheet, env.T("form.file.sheet_found")))
	}
	line := kit.Even(
		encodingInput(env, f, c),
		middle,
		form.Over(env.T("form.file.drop_last"), f.Number(&c.DropLast, "0")),
		form.Over(" ", f.Flag("form.file.no_header", &c.NoHeader)))
	return kit.Stack(0, line, f.Flag("form.file.null_is_text", &c.NullIsText))
}

func encodingInput(env *screen.Env, f *form.Form, c *rule.Connection) fyne.CanvasObject {
	encodings := append(form.Coded(env, "", "form.file.utf8"),
		form.Option{Value: "windows-1252", Label: "Windows (ANSI)"}, form.Option{Value: "iso-8859-15", Label: "ISO 8859-15"},
		form.Option{Value: "cp850", Label: "DOS (850)"}, form.Option{Value: "utf-16le", Label: "Unicode (UTF-16)"})
	return form.Over(env.T("form.file.encoding"), f.Pick(encodings, &c.Encoding))
}

func separatorInput(env *screen.Env, f *form.Form, c *rule.Connection) fyne.CanvasObject {
	separators := append(form.Coded(env, "", "form.file.separator_found", "tab", "form.file.tab"), form.Plain(";", ",", "|")...)
	return form.Over(env.T("form.file.separator"), f.Pick(separators, &c.Separator))
}

// Read takes the sample again, in the background.
func (s *Sampler) Read() {
	s.reads++
	mine, conn, options := s.reads, *s.conn, s.Options
	for _, problem := range conn.Problems() {
		if problem.Key == "drop_last" {
			s.Show(report.Sample{}, problem.Message.With("key", s.env.T("form.file.drop_last")))
			return
		}
	}
	s.Reading = true
	s.status.SetText(s.env.T("form.sample.reading"))
	screen.Load(s.env, func(ctx context.Context) (report.Sample, error) { return takeSample(ctx, s.env, conn, options) },
		func(sample report.Sample, err error) {
			if mine == s.reads {
				s.Show(sample, err)
			}
		})
}

// takeSample names a workbook's sheets even when the chosen one cannot be read, since another sheet is the likeliest cure.
func takeSample(ctx context.Context, env *screen.Env, conn rule.Connection, options engine.SampleOptions) (report.Sample, error) {
	sample, err := env.App.Engine.Sample(ctx, conn, options)
	// A server that has refused a password is not asked twice.
	if err != nil && len(sample.Sheets) == 0 && (options.File != "" || conn.Has(rule.FolderPath)) {
		conn.Sheet, conn.NoHeader = "", true
		bare, _ := env.App.Engine.Sample(ctx, conn, options)
		sample.Sheets = bare.Sheets
	}
	return sample, err
}

// Show shows a sample, or why there is none.
func (s *Sampler) Show(sample report.Sample, err error) {
	if len(sample.Sheets) > 0 && !slices.Equal(sample.Sheets, s.sheets) {
		s.sheets = sample.Sheets
		s.drawSettings()
	}
	s.Sample, s.Err, s.Reading = sample, err, false
	s.env.ShowErrorIn(s.fault, err)
	if err != nil {
		s.Sample = report.Sample{}
		s.advise(report.Explain(err))
		s.status.SetText("")
		kit.Set(s.cells)
	} else {
		status := s.env.Say(report.Say("form.sample.columns").Count(len(sample.Columns)))
		if sample.File != "" {
			status = sample.File + " · " + status
		}
		s.status.SetText(strings.TrimSpace(status + "\n" + s.env.Sentences(sample.Notes)))
		kit.Set(s.cells, kit.Tall(gridHeight, kit.Grid(sample.Columns, sample.Rows)))
	}
	s.Content.Refresh()
	s.done()
}

// advise words the commonest failures for this form, where the engine speaks of the configuration file.
func (s *Sampler) advise(why report.Message) {
	switch why.Code {
	case "source.wrong_encoding":
		s.fault.Set(look.Warn, s.env.Say(report.Say("form.sample.wrong_encoding").With("line", why.Args["line"])), s.remedies(why)...)
	case "source.cut_short":
		s.fault.Set(look.Bad, s.env.Say(why), s.remedies(why)...)
	case "source.no_file", "source.webhook_nothing":
		s.fault.Set(look.Info, s.env.Say(why))
	}
}

// remedies gives the button that sets this form as a failure calls for, if there is one.
func (s *Sampler) remedies(why report.Message) []fyne.CanvasObject {
	if why.Remedy == nil {
		return nil
	}
	remedy := *why.Remedy
	if remedy.Kind == report.DropLastRows {
		remedy = remedy.Choosing(strconv.Itoa(s.conn.DropLast + 1))
	}
	return []fyne.CanvasObject{kit.Button(s.env.MendLabel(remedy), nil, func() {
		_, conn, err := engine.Mended(remedy, rule.Integration{}, *s.conn)
		if s.env.ShowError(err); err == nil {
			s.Use(conn)
		}
	})}
}

// Use takes other settings for the same connection, and reads again.
func (s *Sampler) Use(conn rule.Connection) {
	*s.conn = conn
	s.drawSettings()
	s.Read()
}

// AskExample asks for the body of a webhook call.
func AskExample(env *screen.Env, current []byte, given func([]byte)) {
	entry := multiLine(string(current), `{"code": "C001", "name": "Nord Est"}`, 9)
	hint := kit.Muted(env.T("form.example.hint"))
	env.Ask(env.T("form.example.title"), kit.Column(hint, entry),
		kit.Primary(env.T("form.example.use"), nil, func() { given([]byte(entry.Text)) }))
	env.Window.Canvas().Focus(entry)
}
