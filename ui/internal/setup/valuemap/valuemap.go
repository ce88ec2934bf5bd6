// Package valuemap is the table in which a person says what each value of a column becomes in Espo.
package valuemap

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

const tableHeight = 290

// Subject is the mapping row whose values are paired.
type Subject struct {
	Row   rule.MappingRow
	Field report.Field
	// Values runs in the background. Its note, which may be empty, says why they are not all that there are.
	Values func(context.Context) (values []report.Value, note report.Message, err error)
}

// line is one value, with what it becomes. to is nil while the value passes as it is.
type line struct {
	report.Value
	to *string
	// proposed is true for a choice that Nesso made, and listed for one that the map had before.
	proposed, listed bool
}

type table struct {
	env *screen.Env
	Subject
	valueMap rule.ValueMap
	lines    []*line
	// shown are the lines that pass the search and the box.
	shown []*line

	list         *screen.Table
	search       *widget.Entry
	onlyOpen     *widget.Check
	all, others  *widget.Button
	state, about *kit.Notice
}

// Edit shows the table, and gives apply the row's new transform. Its other steps stay as they are.
func Edit(env *screen.Env, subject Subject, apply func(rule.Transform)) {
	valueMap, err := subject.Row.Transform.ValueMap()
	if err != nil {
		env.ShowError(err)
		return
	}
	t := &table{env: env, Subject: subject, valueMap: valueMap}
	done := kit.Primary(env.T("form.apply"), nil, func() { apply(t.transform()) })
	done.Disable()
	env.AskWide(strings.TrimPrefix(subject.Row.Column+" › "+subject.Field.Label, " › "), t.build(), done)
	env.Window.Canvas().Focus(t.search)
	var note report.Message
	screen.Load(env, func(ctx context.Context) (values []report.Value, err error) {
		values, note, err = subject.Values(ctx)
		return values, err
	}, func(values []report.Value, err error) {
		if env.ShowErrorIn(t.state, err); err != nil {
			return
		}
		if note.Code != "" {
			t.about.Set(look.Warn, env.Say(note))
		}
		t.fill(values)
		t.list.SetEmpty(kit.Centred(420, kit.Muted(env.T("values.none")).Centre()))
		kit.EnableIf(true, done, t.others)
		t.filter()
	})
}

func (t *table) build() fyne.CanvasObject {
	env := t.env
	t.list = screen.NewTable(env, kit.Col{Title: env.T("values.in_file"), Weight: 3}, kit.Col{Title: env.T("values.rows"), Weight: 1},
		kit.Col{Title: env.T("values.in_espo"), Weight: 3.4}, kit.Col{Weight: 2.2})
	t.state, t.about = kit.NewNotice(look.Info, env.T("values.reading")), kit.NewNotice(look.Warn, "")
	t.search = env.Search(env.T("values.search"), t.filter)
	t.search.OnSubmitted = func(string) {
		if t.filter(); len(t.shown) > 0 {
			t.choose(t.shown[0])
		}
	}
	t.onlyOpen = widget.NewCheck(env.T("values.only_open"), func(bool) { t.filter() })
	t.all = kit.Button(env.T("values.all_shown"), nil, t.chooseForShown)
	t.others = kit.Button(t.othersBecome(), theme.MenuDropDownIcon(), t.chooseForOthers)
	t.others.IconPlacement = widget.ButtonIconTrailingText
	kit.EnableIf(false, t.all, t.others)
	return kit.Stack(look.GapSmall, t.state, t.about, kit.Spread(t.search, t.onlyOpen, t.all), kit.Tall(tableHeight, t.list),
		kit.Spread(kit.Body(env.T("values.others")), t.others))
}

// fill keeps the pairs whose value is not in this file, since another file may bring it.
func (t *table) fill(values []report.Value) {
	byKey := map[string]*line{}
	for _, value := range values {
		l := &line{Value: value}
		t.lines, byKey[rule.MapKey(value.Text)] = append(t.lines, l), l
	}
	for _, pair := range t.valueMap.Pairs {
		l := byKey[rule.MapKey(pair.From)]
		if l == nil {
			l = &line{Value: report.Value{Text: pair.From, Gives: pair.From}}
			t.lines = append(t.lines, l)
		}
		l.to, l.listed = &pair.To, true
	}
	for _, l := range t.lines {
		if t.isOpen(l) && l.Proposed != "" {
			l.to, l.proposed = &l.Proposed, true
		}
	}
}

// becomes is what the map gives for a line, or nil when the value passes.
func (t *table) becomes(l *line) *string {
	if l.Text == "" {
		return l.to // what is chosen for the other values is for filled cells
	}
	return cmp.Or(l.to, t.valueMap.Otherwise)
}

// isOpen is true for a value that Espo would refuse as things stand.
func (t *table) isOpen(l *line) bool { return l.Refused && t.becomes(l) == nil }

// transform keeps the pairs in their old order and spelling, so that a table that is only looked at changes nothing.
func (t *table) transform() rule.Transform {
	m, chosen := t.valueMap, map[string]*string{}
	for _, l := range t.lines {
		chosen[rule.MapKey(l.Text)] = l.to
	}
	m.Pairs = nil
	for _, pair := range t.valueMap.Pairs {
		if to := chosen[rule.MapKey(pair.From)]; to != nil {
			m.Pairs = append(m.Pairs, rule.Pair{From: pair.From, To: *to})
		}
	}
	for _, l := range t.lines {
		if l.to != nil && !l.listed {
			m.Pairs = append(m.Pairs, rule.Pair{From: l.Text, To: *l.to})
		}
	}
	if was, _ := t.Row.Transform.ValueMap(); was.Transform() == m.Transform() { // Edit has read it
		return t.Row.Transform
	}
	return m.Transform()
}

func (t *table) filter() {
	wanted := rule.MapKey(t.search.Text)
	t.shown = slices.DeleteFunc(slices.Clone(t.lines), func(l *line) bool {
		return t.onlyOpen.Checked && !t.isOpen(l) || !strings.Contains(rule.MapKey(l.Text), wanted)
	})
	shown := t.shown
	t.list.SetList(len(shown), func(i int) kit.TableRow { return t.row(shown[i]) })
	kit.EnableIf(len(shown) > 1, t.all)
	t.others.SetText(t.othersBecome())
	if !t.others.Disabled() { // the values are there
		t.tell()
	}
}

func (t *table) tell() {
	var open, rows, proposed int
	for _, l := range t.lines {
		if t.isOpen(l) {
			open, rows = open+1, rows+l.Rows
		} else if l.proposed {
			proposed++
		}
	}
	tone, said := look.Info, report.Say("values.how")
	if open > 0 {
		tone, said = look.Warn, report.Say("values.open").Count(open).Because(report.Say("ui.preview.rows").Count(rows))
	}
	if proposed > 0 {
		said = said.And(report.Say("values.proposals").Count(proposed))
	}
	t.state.Set(tone, t.env.Say(said))
}

func (t *table) row(l *line) kit.TableRow {
	env := t.env
	value := kit.Cell{Text: l.Text, Bold: true}
	if l.Text == "" {
		value = kit.Cell{Text: env.T("values.empty_cell"), Tone: look.Quiet}
	}
	choice, remark := kit.Cell{Text: t.label(*cmp.Or(t.becomes(l), &l.Gives)), Icon: theme.MenuDropDownIcon()}, kit.Cell{Tone: look.Quiet}
	switch to := t.becomes(l); {
	case t.isOpen(l):
		choice.Text, choice.Tone = env.T("ui.choose"), look.Bad
		remark = kit.Cell{Text: env.T("values.refused"), Tone: look.Bad, Icon: look.Bad.Icon()}
	case l.proposed:
		remark = kit.Cell{Text: env.T("values.proposed"), Tone: look.Info, Icon: look.Info.Icon()}
	case l.Rows == 0:
		remark.Text = env.T("values.not_in_file")
	case to == nil:
		choice.Tone, remark.Text = look.Quiet, env.T("values.as_it_is")
	case *to == "" && l.Text != "":
		remark = kit.Cell{Text: env.T("values.emptied"), Tone: look.Warn, Icon: look.Warn.Icon()}
	case l.to == nil:
		remark.Text = env.T("values.as_others")
	}
	return kit.TableRow{Cells: []kit.Cell{value, {Text: env.Lang.Number(l.Rows)}, choice, remark}, Tapped: func() { t.choose(l) }}
}

func (t *table) othersBecome() string {
	const longest = 40
	if t.valueMap.Otherwise == nil {
		return t.env.T("values.pass")
	}
	label := []rune(t.label(*t.valueMap.Otherwise))
	if len(label) > longest {
		return string(label[:longest]) + "…"
	}
	return string(label)
}

func (t *table) choose(l *line) {
	title := report.Say("values.becomes").With("value", cmp.Or(l.Text, t.env.T("values.empty_cell")))
	t.ask(title, l.to, func(to *string) { t.set(l, to) })
}

func (t *table) chooseForShown() {
	shown := t.shown
	t.ask(report.Say("values.all_become").Count(len(shown)), nil, func(to *string) {
		for _, l := range shown {
			t.set(l, to)
		}
	})
}

// set lists a value that is to pass as it is when the other values do not.
func (t *table) set(l *line, to *string) {
	if l.to, l.proposed = to, false; to == nil && t.valueMap.Otherwise != nil && !l.Refused && l.Text != "" {
		l.to = &l.Text
	}
}

func (t *table) chooseForOthers() {
	t.ask(report.Say("values.others_become"), t.valueMap.Otherwise, func(to *string) {
		// The values that Espo knows already are not among the others.
		for _, l := range t.lines {
			if to != nil && t.becomes(l) == nil && !l.Refused && l.Text != "" && len(t.options()) > 0 {
				l.to = &l.Text
			}
		}
		t.valueMap.Otherwise = to
	})
}
