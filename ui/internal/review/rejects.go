package review

import (
	"cmp"
	"context"
	"io"
	"reflect"
	"slices"
	"strconv"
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

type rejects struct {
	env     *screen.Env
	subject *changes.Subject
	detail  *fyne.Container
	// shown is what detail shows, so that a refresh does not wipe a correction that is being typed.
	shown []report.Reject
}

func rejectsPane(env *screen.Env, subject *changes.Subject) *pane {
	r := &rejects{env: env, subject: subject, detail: kit.Stack(0)}
	table := screen.NewTable(env, kit.Col{Title: env.T("ui.col.code"), Weight: 2}, kit.Col{Title: env.T("ui.rejects.where"), Weight: 6},
		kit.Col{Title: env.T("ui.rejects.why"), Weight: 12})
	table.SetEmpty(kit.Empty(theme.ConfirmIcon(), env.T("ui.rejects.none"), env.T("ui.rejects.none_hint"),
		kit.Subtle(env.T("ui.rejects.unignore"), nil, r.unignore)))
	list := newSelection(table, func(k report.Reject) string { return cmp.Or(k.Key, k.File+"\n"+strconv.Itoa(k.Line)) + "\n" + k.Field }, r.cells, r.showDetail)

	matching := kit.Button(env.T("ui.link.matching_button"), nil, func() { linking.Matching(env, subject, "", r.linked) })
	again := kit.Button(env.T("drift.create_again"), nil, func() { env.CreateAgain(subject.ID) })
	tools := kit.Spread(kit.Muted(env.T("ui.rejects.about")), matching, again, kit.Button(env.T("ui.export"), theme.DownloadIcon(), r.export))
	fault := kit.NewNotice(look.Bad, "")
	corrected := kit.NewNotice(look.Info, "")
	return &pane{kit.Frame(look.GapSmall+2, table, tools, fault, corrected, table, r.detail), func() {
		screen.Load(env, func(ctx context.Context) ([]report.Reject, error) { return env.App.Engine.Rejects(ctx, subject.ID) },
			func(found []report.Reject, err error) {
				env.ShowErrorIn(fault, err)
				kit.ShowIf(slices.ContainsFunc(found, func(k report.Reject) bool { return linking.Possible(&k) && len(k.Others) > 0 }), matching)
				kit.ShowIf(slices.ContainsFunc(found, func(k report.Reject) bool { return k.Message.Is(report.RecordGone) }), again)
				kit.ShowIf(len(found) > 0, tools)
				list.set(found)
				r.tellOfCorrections(corrected, found)
			})
	}}
}

func (r *rejects) where(k report.Reject) string {
	if k.Line == 0 {
		return k.File
	}
	return r.env.Say(report.Say("ui.rejects.line").With("file", k.File).Num("line", k.Line))
}

func (r *rejects) cells(k report.Reject) []kit.Cell {
	code := kit.Cell{Text: k.Key, Bold: true}
	if k.Level == report.FileLevel {
		code = kit.Cell{Text: r.env.T("ui.rejects.file"), Tone: look.Bad, Icon: theme.FileIcon(), Bold: true}
	}
	why := kit.Cell{Text: r.subject.Say(k.Message)}
	if k.Corrected && len(k.ToCorrect()) == 0 {
		why.Tone, why.Icon = look.Good, look.Good.Icon()
	} else if k.Level == report.CellLevel {
		why.Text, why.Tone = r.subject.Say(report.Say("correct.loaded_without").Because(k.Message)), look.Quiet
	}
	return []kit.Cell{code, {Text: r.where(k), Tone: look.Quiet}, why}
}

func (r *rejects) showDetail(chosen []report.Reject) {
	env := r.env
	if reflect.DeepEqual(chosen, r.shown) {
		return
	}
	if r.shown = chosen; len(chosen) == 0 {
		kit.Set(r.detail)
		return
	}
	words := kit.Stack(look.GapTiny, kit.Strong(env.Say(report.Say("ui.review.chosen").Count(len(chosen)))))
	if k := chosen[0]; len(chosen) == 1 {
		seen := env.Say(report.Say("ui.rejects.seen").With("first", env.When(k.FirstSeen)).With("last", env.When(k.LastSeen)))
		cells := slices.DeleteFunc(slices.Clone(k.Cells), func(cell string) bool { return cell == "" })
		words = kit.Stack(look.GapTiny, kit.Spread(kit.Strong(changes.Name(k.Key, r.where(k))).OneLine(), kit.Caption(seen).Unwrapped()),
			kit.Body(r.subject.Say(k.Message)), kit.Caption(strings.Join(cells, " · ")).OneLine(), r.correctors(k))
	}
	kit.Set(r.detail, kit.Card("", words, kit.Right(r.choices(chosen)...)))
}

// choices are the buttons for what can be done with every one of the chosen rejects.
func (r *rejects) choices(chosen []report.Reject) (buttons []fyne.CanvasObject) {
	env, keys := r.env, make([]string, len(chosen))
	for i, k := range chosen {
		keys[i] = k.Key
	}
	allow := func(choice report.Choice) bool {
		return !slices.ContainsFunc(chosen, func(k report.Reject) bool { return !slices.Contains(k.Choices, choice) })
	}
	ask := func(verb, about string, change func(context.Context, string, []string) error) *widget.Button {
		return kit.Button(env.T(verb), nil, func() {
			env.Confirm(env.T(verb), env.Say(report.Say(about).Count(len(keys))), env.T(verb), func() { r.decide(change, keys) })
		})
	}
	if all := r.leaveOutAll(chosen); all != nil {
		buttons = append(buttons, all)
	}
	if allow(report.ChooseIgnore) {
		buttons = append(buttons, ask("ui.rejects.ignore", "ui.rejects.ignore_about", env.App.Engine.Ignore))
	}
	if allow(report.ChooseCreate) {
		buttons = append(buttons, ask("ui.rejects.create", "ui.rejects.create_about", env.App.Engine.CreateAnyway))
	}
	if len(chosen) == 1 && allow(report.ChooseLink) {
		buttons = append(buttons, kit.Primary(env.T("ui.link.one_button"), nil, func() {
			linking.One(env, r.subject, keys[0], chosen[0].Others, r.linked)
		}))
	}
	return buttons
}

func (r *rejects) decide(change func(context.Context, string, []string) error, keys []string) {
	r.env.Do(func(ctx context.Context) error { return change(ctx, r.subject.ID, keys) }, func() { r.env.Toast(r.env.T("ui.rejects.noted")) })
}

func (r *rejects) linked() { r.env.Toast(r.env.T("ui.rejects.linked")) }

// unignore takes back an Ignore, whose code is no longer on any list.
func (r *rejects) unignore() {
	env, code := r.env, kit.Entry(r.env.T("ui.col.code"))
	env.Ask(strings.TrimSuffix(env.T("ui.rejects.unignore"), "…"), kit.Column(kit.Muted(env.T("ui.rejects.unignore_about")), code),
		kit.Button(env.T("ui.rejects.create"), nil, func() { r.decide(env.App.Engine.CreateAnyway, []string{strings.TrimSpace(code.Text)}) }),
		kit.Primary(env.T("ui.link.one_button"), nil, func() { linking.One(env, r.subject, strings.TrimSpace(code.Text), nil, r.linked) }))
	env.Window.Canvas().Focus(code)
}

func (r *rejects) export() {
	env := r.env
	name := env.Say(report.Say("ui.rejects.file_name").With("id", r.subject.ID))
	env.Export(env.T("ui.rejects.export_title"), name, func(ctx context.Context, w io.Writer) error {
		_, err := env.App.Engine.ExportRejects(ctx, r.subject.ID, env.Lang, w)
		return err
	})
}
