// Package connection holds the form of each kind of connection, and the sample that tests one.
package connection

import (
	"cmp"
	"context"
	"reflect"
	"strconv"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/app"
	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/setup/form"
)

// Editor is the form of one connection.
type Editor struct {
	Content *fyne.Container
	// Fault says what stopped a save or a test. It belongs beside the buttons, where it is always in view.
	Fault *kit.Notice

	env         *screen.Env
	conn, saved rule.Connection
	taken       []string
	// secret is one that has been typed, and place is where the saved one is.
	secret  string
	place   report.SecretPlace
	byKey   bool
	hideURL bool
	// sending shows the settings for sending to the connection, in place of those for reading from it.
	sending bool
	// checked is true once problems have been shown. From then on they follow each edit.
	checked bool
	form    *form.Form
	example []byte
}

// New edits a connection. One with no id is new, and gets an id that is not among those taken.
func New(env *screen.Env, conn rule.Connection, sending bool, place report.SecretPlace, taken []string) *Editor {
	env = new(*env)
	env.OwnRemedies = []report.RemedyKind{report.SetSecret, report.TrustServer}
	e := &Editor{Content: kit.Column(), Fault: kit.NewNotice(look.Bad, ""), env: env, conn: conn, saved: conn, place: place, taken: taken}
	e.hideURL, e.sending = conn.URL == rule.Hidden, sending && goesBothWays(conn.Kind)
	e.draw()
	return e
}

func (e *Editor) draw() {
	env := e.env
	e.form = form.New(env, e.changed)
	usual, rare := e.fields()
	name := e.form.Field("name", "ui.col.name", e.form.Text(&e.conn.Name, cmp.Or(e.conn.ID, KindName(env, e.conn.Kind))), "")
	cards := []fyne.CanvasObject{kit.Card("", append([]fyne.CanvasObject{name, e.useField()}, usual...)...)}
	if e.conn.Kind.Can(rule.ReadsFiles) && e.sending {
		cards = append(cards, kit.Card(env.T("outbound.form.writing"), e.writingSettings()))
	} else if e.conn.Kind.Can(rule.ReadsFiles) {
		cards = append(cards, kit.Card(env.T("form.conn.reading"), fileSettings(env, e.form, &e.conn, "", nil)))
	}
	if c := e.conn; rare != nil {
		inUse := c.SettleSeconds != nil || c.Cursor != "" || c.Table != "" && !e.sending || c.TimeoutSeconds != 0 || c.AcceptPage
		cards = append(cards, form.Fold(env.T("form.conn.more"), "", inUse, rare...))
	}
	kit.Set(e.Content, cards...)
	e.changed()
}

// current is the connection as it would be saved.
func (e *Editor) current() rule.Connection {
	c := e.conn
	c.Draft = false
	if c.ID == "" {
		c.Name = cmp.Or(c.Name, KindName(e.env, c.Kind))
		c.ID = rule.NewID(c.Name, e.taken)
	}
	return c
}

// Unsaved says whether something has been typed since the last save.
func (e *Editor) Unsaved() bool {
	return e.secret != "" || !reflect.DeepEqual(e.conn, e.saved) || (e.hideURL && e.saved.URL != rule.Hidden)
}

func (e *Editor) changed() {
	if e.checked {
		e.check()
	}
}

func (e *Editor) check() bool {
	e.checked = true
	problems := e.problems()
	if rest := e.form.Show(problems); len(rest) > 0 {
		e.Fault.Set(look.Bad, e.form.Say(rest[0]))
	} else if len(problems) > 0 {
		e.Fault.Set(look.Bad, e.env.T("form.mend"))
	} else {
		e.Fault.Set(look.Bad, "")
	}
	return len(problems) == 0
}

// TestButton tests the connection as it is typed. It is hidden for a web address, which has nothing to show.
func (e *Editor) TestButton() *widget.Button {
	button := kit.Button(e.env.T("form.conn.test"), theme.MediaPlayIcon(), func() {
		switch {
		case !e.check():
		case e.conn.Has(rule.HostKey) && e.conn.HostKey == "":
			e.askHostKey(func() { e.test("") })
		case e.conn.Kind.Can(rule.ReadsEvents):
			AskExample(e.env, e.example, func(example []byte) {
				e.example = example
				e.test("")
			})
		case e.conn.Kind.Can(rule.ReceivesCalls):
			e.env.OpenFile(e.env.T("form.sample.file_title"), screen.DataFiles, e.test)
		default:
			e.test("")
		}
	})
	button.Hidden = !e.conn.Kind.Can(rule.IsSource)
	return button
}

func (e *Editor) test(file string) {
	if e.sending {
		e.testSending()
		return
	}
	env, tried := e.env, e.current()
	options := engine.SampleOptions{Secret: e.secret, File: file, Example: e.example}
	read := func(ctx context.Context, _ func(report.Progress)) (report.Sample, error) {
		return takeSample(ctx, env, tried, options)
	}
	screen.Work(env, env.T("form.conn.testing"), read, func(sample report.Sample, err error) {
		if screen.Cancelled(err) || err != nil && !tried.Kind.Can(rule.ReadsFiles) {
			env.ShowErrorIn(e.Fault, err)
			return
		}
		sampler := NewSampler(env, &tried, func() {})
		sampler.Options = options
		sampler.Reset()
		sampler.Show(sample, err)
		var dialog *widget.PopUp
		dialog = env.WideDialog(env.T("form.conn.result"), sampler.Content, kit.Primary(env.T("ui.close"), nil, func() {
			dialog.Hide()
			c := &e.conn
			c.Encoding, c.Separator, c.Sheet, c.DropLast, c.NoHeader = tried.Encoding, tried.Separator, tried.Sheet, tried.DropLast, tried.NoHeader
			c.NullIsText = tried.NullIsText
			e.draw()
		}))
	})
}

// Save checks the form, saves the connection with its secret, and calls done. A connection that other programs
// call gets its first token.
func (e *Editor) Save(done func(rule.Connection)) {
	if !e.check() {
		return
	}
	env, conn, secret, hideURL := e.env, e.current(), e.secret, e.hideURL
	var place report.SecretPlace
	var refused error
	env.Do(func(ctx context.Context) error {
		place, refused = save(ctx, env.App.Engine, &conn, secret, hideURL)
		return nil
	}, func() {
		if env.ShowErrorIn(e.Fault, refused); refused != nil {
			return
		}
		dropped := e.place != "" && place == ""
		e.conn, e.saved, e.secret, e.place = conn, conn, "", place
		if dropped {
			e.draw()
			e.Fault.Set(look.Warn, env.T("form.secret.dropped"))
			return
		}
		done(conn)
		if conn.Has(rule.Token) && place == "" {
			issueToken(env, conn)
		}
	})
}

// save leaves conn with its address as it is shown from now on.
func save(ctx context.Context, to app.Engine, conn *rule.Connection, secret string, hideURL bool) (report.SecretPlace, error) {
	store := func() error { return to.Save(ctx, rule.Config{Connections: []rule.Connection{*conn}}, false) }
	// An address is saved and then hidden.
	err := store()
	if conn.URL = conn.ShownURL(); err == nil && hideURL && conn.URL != rule.Hidden {
		conn.URL = rule.Hidden
		err = store()
	}
	if err != nil {
		return "", err
	}
	if secret != "" {
		if err := to.SetSecret(ctx, conn.ID, secret); err != nil {
			return "", err
		}
	}
	overview, err := to.Overview(ctx)
	return overview.Secrets[conn.ID], err
}

// ShowDialog shows the form over another screen.
func (e *Editor) ShowDialog(saved func(rule.Connection, report.SecretPlace)) {
	env := e.env
	var dialog *widget.PopUp
	dialog = env.WideDialog(KindName(env, e.conn.Kind), kit.Column(e.Fault, e.Content),
		kit.Button(env.T("ui.cancel"), nil, func() { dialog.Hide() }), e.TestButton(),
		kit.Primary(env.T("form.conn.save"), nil, func() {
			e.Save(func(conn rule.Connection) {
				dialog.Hide()
				saved(conn, e.place)
			})
		}))
}

func wholeSeconds(d time.Duration) string { return strconv.Itoa(int(d.Seconds())) }
