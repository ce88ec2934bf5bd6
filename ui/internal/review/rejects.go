package review

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/linking"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// causesWidth leaves the chosen cause's rows and buttons the rest of a window of 1024.
const causesWidth = 250

// rejects lists the causes on the left, and the chosen one on the right.
type rejects struct {
	env     *screen.Env
	subject *changes.Subject
	// outcome tells what became of the last correction or mend.
	outcome      *kit.Notice
	list, detail *fyne.Container

	causes []report.Cause
	// open is the cause on the right, or nil.
	open *cause
	// wanted is the key that the person has come for, if any.
	wanted string
}

func rejectsPane(env *screen.Env, subject *changes.Subject, wanted string) *pane {
	r := &rejects{env: env, wanted: wanted, subject: subject, outcome: kit.NewNotice(look.Info, ""), list: kit.Stack(look.GapTiny + 2), detail: kit.Slot()}
	env.OnMend = r.mend
	matching := kit.Button(env.T("alike.open_all"), nil, func() { r.compare("") })
	again := kit.Button(env.T("drift.create_again"), nil, func() { env.CreateAgain(subject.ID) })
	export := kit.Button(env.T("ui.export"), theme.DownloadIcon(), r.export)
	remembered, aliases, fault := kit.Row(), kit.Row(), kit.NewNotice(look.Bad, "")
	both := kit.Split(look.GapSmall+2, causesWidth, kit.Scroll(kit.Inset(1, 1, r.list)), r.detail)
	none := kit.Sheet(kit.Empty(theme.ConfirmIcon(), env.T("ui.rejects.none"), env.T("ui.rejects.none_hint"),
		kit.Subtle(env.T("ui.rejects.unignore"), nil, r.unignore)))
	body := kit.Slot()
	return &pane{kit.Frame(look.GapSmall+2, body, fault, r.outcome, body, kit.Spread(kit.Row(remembered, aliases), matching, again, export)), func() {
		screen.Load(env, func(ctx context.Context) ([]report.Cause, error) { return env.App.Engine.Causes(ctx, subject.ID) },
			func(found []report.Cause, err error) {
				env.ShowErrorIn(fault, err)
				kit.ShowIf(anyReject(found, (*report.Reject).MayExist), matching)
				kit.ShowIf(anyReject(found, func(k *report.Reject) bool { return k.Message.Is(report.RecordGone) }), again)
				kit.ShowIf(anyReject(found, func(k *report.Reject) bool { return k.Level != report.FileLevel }), export)
				if changed := r.set(found); len(found) > 0 {
					if kit.Set(body, both); changed && !r.isBusy() {
						r.open.focusCell()
					}
				} else if err == nil {
					kit.Set(body, none)
				}
				r.tellOfCorrections(remembered)
				r.offerAliases(aliases)
			})
	}}
}

func anyReject(causes []report.Cause, is func(*report.Reject) bool) bool {
	return slices.ContainsFunc(causes, func(cause report.Cause) bool {
		return slices.ContainsFunc(cause.Cases, func(c report.Case) bool { return is(c.Reject) })
	})
}

// set stays on the open cause for as long as there is such a cause.
func (r *rejects) set(causes []report.Cause) (changed bool) {
	if reflect.DeepEqual(causes, r.causes) {
		return false
	}
	r.causes = causes
	tiles := make([]fyne.CanvasObject, len(causes))
	for i, cause := range causes {
		tiles[i] = kit.NewTile(r.summary(cause), func() {
			r.show(i)
			r.outcome.Set(look.Info, "")
			r.open.focusCell()
		})
	}
	if kit.Set(r.list, tiles...); len(causes) > 0 {
		at := slices.IndexFunc(causes, func(c report.Cause) bool { return r.open != nil && c.ID == r.open.ID })
		if at < 0 {
			at = slices.IndexFunc(causes, func(c report.Cause) bool { return slices.ContainsFunc(c.Cases, r.isWanted) })
		}
		r.show(max(0, at))
	}
	return true
}

// isBusy is true while the person is in a dialog or has the keyboard on something, which new rejects must not take.
func (r *rejects) isBusy() bool {
	canvas := r.env.Window.Canvas()
	return r.env.InDialog() || slices.Contains(kit.All[fyne.Focusable](canvas.Content()), canvas.Focused())
}

func (r *rejects) isWanted(k report.Case) bool { return r.wanted != "" && k.Key == r.wanted }

func (r *rejects) show(chosen int) {
	for i, tile := range r.list.Objects {
		tile.(*kit.Tile).Select(i == chosen)
	}
	if cause := r.causes[chosen]; r.open != nil && r.open.ID == cause.ID && (len(r.open.Cases) > 1) == (len(cause.Cases) > 1) {
		r.open.set(cause)
	} else {
		r.open = newCause(r, cause)
		kit.Set(r.detail, r.open.content)
	}
}

// summary says how many rows have a cause, what it is, and whose they are.
func (r *rejects) summary(cause report.Cause) fyne.CanvasObject {
	const named = 4
	tone, count := look.Bad, "cause.rows"
	switch {
	case cause.Waits:
		tone, count = look.Info, "cause.rows_wait"
	case cause.Level == report.FileLevel:
		count = "cause.file"
	case cause.Level == report.CellLevel:
		tone, count = look.Warn, "cause.cells"
	}
	var names []string
	for _, c := range cause.Cases[:min(len(cause.Cases), named)] {
		names = append(names, cmp.Or(c.Name, c.Key, c.File))
	}
	what, _, _ := strings.Cut(r.subject.Say(cause.Message), ". ") // the advice stands on the right
	return kit.Inset(look.GapSmall+2, look.GapSmall, kit.Stack(2,
		kit.Lead(kit.Icon(tone, tone.Icon(), 16), kit.Strong(r.env.Say(report.Say(count).Count(len(cause.Cases)))).OneLine()),
		kit.Body(screen.Shortened(what, 90)), kit.Caption(strings.Join(slices.Compact(names), ", ")).OneLine()))
}

// choices are the buttons for what can be done with every one of the chosen rejects.
func (r *rejects) choices(chosen []report.Case) (buttons []fyne.CanvasObject) {
	env, keys := r.env, make([]string, len(chosen))
	for i, k := range chosen {
		keys[i] = k.Key
	}
	allow := func(choice report.Choice) bool {
		return !slices.ContainsFunc(chosen, func(k report.Case) bool { return !slices.Contains(k.Choices, choice) })
	}
	ask := func(verb, about string, change func(context.Context, string, []string) error) *widget.Button {
		return kit.Button(env.T(verb), nil, func() {
			env.Confirm(env.T(verb), env.Say(report.Say(about).Count(len(keys))), env.T(verb), func() { r.decide(change, keys) })
		})
	}
	if allow(report.ChooseIgnore) {
		buttons = append(buttons, ask("ui.rejects.ignore", "ui.rejects.ignore_about", env.App.Engine.Ignore))
	}
	if allow(report.ChooseCreate) {
		buttons = append(buttons, ask("ui.rejects.create", "ui.rejects.create_about", env.App.Engine.CreateAnyway))
	}
	if len(chosen) == 1 && allow(report.ChooseAlias) {
		buttons = append(buttons, kit.Button(env.T("alias.button"), nil, func() { linking.Alias(env, r.subject, keys[0], chosen[0].Others) }))
	}
	if len(chosen) == 1 && chosen[0].MayExist() {
		buttons = append(buttons, kit.Primary(env.T("alike.open"), nil, func() { r.compare(keys[0]) }))
	} else if len(chosen) == 1 && allow(report.ChooseLink) {
		buttons = append(buttons, kit.Primary(env.T("ui.link.one_button"), nil, func() {
			linking.One(env, r.subject, "", keys[0], chosen[0].Others, r.linked)
		}))
	}
	return buttons
}

func (r *rejects) decide(change func(context.Context, string, []string) error, keys []string) {
	r.env.Do(func(ctx context.Context) error { return change(ctx, r.subject.ID, keys) }, func() { r.env.Toast(r.env.T("ui.rejects.noted")) })
}

func (r *rejects) compare(key string) {
	to, id := r.env.Go, r.subject.ID
	to.LookAlikes(id, "", key, func() { to.ReviewList(id, report.RejectList, "") })
}

func (r *rejects) linked() { r.env.Toast(r.env.T("ui.rejects.linked")) }

// unignore takes back an Ignore, whose code is no longer on any list.
func (r *rejects) unignore() {
	env, code := r.env, kit.Entry(r.env.T("ui.col.code"))
	env.Ask(strings.TrimSuffix(env.T("ui.rejects.unignore"), "…"), kit.Column(kit.Muted(env.T("ui.rejects.unignore_about")), code),
		kit.Button(env.T("ui.rejects.create"), nil, func() { r.decide(env.App.Engine.CreateAnyway, []string{strings.TrimSpace(code.Text)}) }),
		kit.Primary(env.T("ui.link.one_button"), nil, func() { linking.One(env, r.subject, "", strings.TrimSpace(code.Text), nil, r.linked) }))
	env.Window.Canvas().Focus(code)
}

func (r *rejects) export() {
	env := r.env
	name := env.Say(report.Say("ui.rejects.file_name").With("id", r.subject.ID))
	env.Export(env.T("ui.rejects.export_title"), name, func(ctx context.Context, w io.Writer) error {
		_, err := env.App.Engine.ExportRejects(ctx, r.subject.ID, r.subject.Wording(), w)
		return err
	})
}
