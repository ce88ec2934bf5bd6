package customer

import (
	"cmp"
	"context"
	"reflect"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/journal"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// longestValue is how many characters of a value are shown. Its record has the rest.
const longestValue = 400

// view is one customer on show.
type view struct {
	*page
	report.Customer
	subject *changes.Subject
}

// open reads a customer, and keeps it up to date from then on.
func (s *page) open(id, key string) {
	var shown *report.Customer
	s.busy.SetText(s.env.T("find.searching"))
	s.refresh = func() {
		ctx := s.ask()
		screen.LoadLatest(s.env, &s.requests, func(context.Context) (v view, err error) {
			if v.Customer, err = s.env.App.Engine.Customer(ctx, id, key); err == nil {
				v.subject, err = changes.Read(ctx, s.env, id, changes.Briefly)
			}
			return v, err
		}, func(v view, err error) {
			switch s.busy.SetText(""); {
			case err != nil:
				s.refresh = func() {}
				kit.Set(s.content, s.search)
				kit.Set(s.results, s.env.ErrorNotice(err))
			case shown == nil || !reflect.DeepEqual(*shown, v.Customer):
				v.page, shown = s, &v.Customer
				v.show()
			}
		})
	}
	s.refresh()
}

func (v view) show() {
	env, body := v.env, kit.Stack(look.GapSmall)
	for _, hold := range v.Holds {
		buttons := env.Remedies(hold.Why)
		if hold.List == report.PreviewList {
			buttons = []fyne.CanvasObject{kit.Button(env.T("ui.preview"), nil, func() { env.Go.Preview(v.Integration, "") })}
		} else if hold.List != "" {
			buttons = []fyne.CanvasObject{kit.Button(env.T("ui.home.review"), nil, func() { env.Go.ReviewList(v.Integration, hold.List, v.Key) })}
		}
		body.Add(kit.NewNotice(screen.GradeTone(hold.Grade), v.subject.Say(hold.Why), buttons...))
	}
	if len(v.Fields) > 0 {
		body.Add(v.fields())
	}
	back := kit.Button(env.T("ui.back"), theme.NavigateBackIcon(), v.backToSearch)
	actions := []fyne.CanvasObject{back, kit.Button(env.T("find.history"), theme.HistoryIcon(), v.showHistory)}
	if v.RecordID != "" {
		actions = append(actions, kit.Button(v.subject.OpenLabel(), nil, func() { v.subject.Open(v.RecordID, v.Name) }))
	}
	about := env.Say(report.Say("find.about").With("key", v.Key).With("name", v.subject.Title()))
	kit.Set(v.content, kit.ScrollPage(cmp.Or(v.Name, v.Key), about, body, actions...))
	if !env.InDialog() {
		env.Window.Canvas().Focus(back)
	}
}

func (v view) showHistory() {
	v.refresh = func() {}
	kit.Set(v.content, journal.HistoryScreen(v.env, v.Integration, v.Key, func() { v.open(v.Integration, v.Key) }).Content)
}

func (v view) fields() fyne.CanvasObject {
	env, weights := v.env, []float32{13.5, 29, 40.5, 17}
	line := func(cells ...fyne.CanvasObject) fyne.CanvasObject {
		return kit.Inset(look.Gap, look.GapTiny+2, kit.Shares(weights, cells...))
	}
	all := kit.Stack(0, line(kit.Caption(env.T("ui.col.field")).Bold(), kit.Caption(env.T("find.col.value")).Bold(),
		kit.Caption(env.T("find.col.origin")).Bold(), kit.Stack(0)))
	for _, field := range v.Fields {
		value := kit.Stack(2, kit.Strong(v.worded(field, field.Value)))
		if field.Value == "" {
			value = kit.Stack(2, kit.Muted(v.worded(field, "")))
		}
		if field.Before != nil {
			value.Add(kit.Caption(env.Say(field.BeforeIs(v.worded(field, *field.Before)))))
		}
		action := kit.Right()
		if field.CanPutBack {
			action.Add(kit.Button(env.T("find.back.button"), theme.ContentUndoIcon(), func() { v.askPutBack(field) }))
		}
		all.Add(kit.Line())
		all.Add(line(kit.Body(v.subject.Label(field.Field)), value, kit.Muted(env.Say(field.Story(env.App.Now(), env.Lang))), action))
	}
	return kit.Sheet(all)
}

func (v view) worded(field report.FieldValue, value string) string {
	if letters := []rune(value); len(letters) > longestValue {
		return string(letters[:longestValue]) + "…"
	}
	return v.subject.Value(field.Field, value).Text
}

func (v view) askPutBack(field report.FieldValue) {
	env := v.env
	about := kit.Column(
		kit.Even(kit.Fact(env.T("find.back.now"), v.worded(field, field.Value)), kit.Fact(env.T("find.back.then"), v.worded(field, *field.Before))),
		kit.NewNotice(look.Info, env.Say(field.Afterwards)))
	title := v.subject.Say(report.Say("find.back.title").With("field", field.Field).With("name", cmp.Or(v.Name, v.Key)))
	env.Ask(title, about, kit.Primary(env.T("find.back.yes"), theme.ContentUndoIcon(), func() {
		screen.Work(env, env.T("step.undoing"), func(ctx context.Context, progress func(report.Progress)) (report.Undo, error) {
			return env.App.Engine.PutBack(ctx, v.Customer, field, env.RunOptions(progress))
		}, func(done report.Undo, err error) {
			switch env.Go.Refresh(); {
			case err == nil:
				env.Toast(v.subject.Say(report.Say("find.back.done").With("field", field.Field).Num("entry", int(done.Entry))))
			case !screen.Cancelled(err):
				why := report.Explain(err)
				env.Show(title, kit.NewNotice(look.Bad, v.subject.Say(why), env.Remedies(why)...))
			}
		})
	}))
}
