package linking

import (
	"slices"
	"strconv"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
)

// showRow shows one row beside the chosen one of its records.
func (p *page) showRow() {
	env, row := p.env, p.rows[p.at]
	sides := p.sideBySide(row.Candidates[p.chosen])
	kit.Set(p.pad.content, kit.Frame(look.GapSmall, sides, p.heading(row), p.records(row), p.obstacles(row), sides))
	save := kit.Primary(env.T("alike.finish"), nil, func() {
		p.turnTo(len(p.rows))
		p.show()
	})
	if kit.EnableIf(len(p.answers) > 0, save); len(p.answers) > 0 {
		save.SetText(env.Say(report.Say("alike.finish_count").Count(len(p.answers))))
	}
	p.set(kit.Frame(look.GapSmall+2, p.pad, p.sureNotice(), p.pad, p.buttons(row)), p.sheetMenu(), save)
	p.asking = true
	if !env.InDialog() {
		env.Window.Canvas().Focus(p.pad)
	}
}

func (p *page) heading(row report.LookAlike) fyne.CanvasObject {
	env := p.env
	line := kit.Spread(kit.Heading(changes.Name(row.Key, row.Name)).OneLine())
	if answer, answered := p.answers[row.Key]; answered {
		word := env.T("alike.said_same")
		if answer == different {
			word = env.T("alike.said_different")
		}
		line.Add(kit.Chip(look.Info, theme.ConfirmIcon(), word))
		line.Add(kit.Subtle(env.T("alike.take_back"), nil, func() {
			delete(p.answers, row.Key)
			p.show()
		}))
	}
	position := report.Say("alike.position").With("at", env.Lang.Number(p.at+1)).With("total", env.Lang.Number(len(p.rows)))
	line.Add(kit.Muted(env.Say(position)).Unwrapped())
	return kit.Tall(32, line)
}

// records has a tile for each record that the row may be, with its reasons.
func (p *page) records(row report.LookAlike) fyne.CanvasObject {
	env, tiles := p.env, kit.Tight()
	for i, c := range row.Candidates {
		name := kit.Spread(kit.Strong(c.Name).OneLine())
		if len(row.Candidates) > 1 {
			name = kit.Lead(kit.Muted(strconv.Itoa(i+1)).Unwrapped(), kit.Strong(c.Name).OneLine())
		}
		if c.Sure {
			name.Add(kit.Chip(look.Good, nil, env.T("alike.sure")))
		}
		words := kit.Stack(2, name, kit.Caption(env.Wording(p.subject.Label).Why(c.Record)))
		if c.Key != "" {
			words.Add(kit.Caption(env.Say(report.Say("alike.has_key").With("key", c.Key))).In(look.Warn))
		}
		tile := kit.NewTile(kit.Inset(look.GapSmall+2, look.GapSmall, words), func() { p.press('1' + rune(i)) })
		tile.Select(i == p.chosen)
		tiles.Add(tile)
	}
	return tiles
}

// obstacles says why an answer cannot be given, or would not end the row's trouble.
func (p *page) obstacles(row report.LookAlike) fyne.CanvasObject {
	var notes []report.Message
	if key := p.givenTo(); key != "" {
		notes = append(notes, report.Say("alike.given").With("key", key))
	}
	if p.refused {
		notes = append(notes, report.Say("alike.cannot_create").With("field", row.Field))
	}
	if problem := row.Candidates[p.chosen].Problem; problem != nil {
		notes = append(notes, report.Say("alike.still_rejected").Because(*problem))
	}
	return kit.NewNotice(look.Warn, p.env.Sentences(notes))
}

// sideBySide wraps its values, since the end of a long name may be all that differs.
func (p *page) sideBySide(c report.Candidate) fyne.CanvasObject {
	env, weights := p.env, []float32{8, 9, 9, 4}
	line := func(cells ...fyne.CanvasObject) fyne.CanvasObject {
		return kit.Inset(look.Gap, 6, kit.Shares(weights, cells...))
	}
	title := func(code string) fyne.CanvasObject { return kit.Muted(env.T(code)).Bold().OneLine() }
	lines := kit.Stack(0)
	for _, side := range c.Values {
		if side.Row == "" && side.Record == "" {
			continue
		}
		tone, fate := fateOf(c, side)
		lines.Add(line(kit.Muted(p.subject.Label(side.Field)), p.value(side.Row, side), p.value(side.Record, side), kit.Body(env.Say(fate)).In(tone)))
		lines.Add(kit.Line())
	}
	body := kit.Scroll(lines)
	head := line(title("alike.field"), title("alike.in_source"), title("alike.in_espo"), title("alike.once_linked"))
	return kit.Sheet(kit.Inset(1, 3, kit.Frame(0, body, head, kit.Line(), body)))
}

// value is bold where row and record disagree.
func (p *page) value(text string, side report.Side) fyne.CanvasObject {
	const longest = 200
	if letters := []rune(text); len(letters) > longest {
		text = string(letters[:longest]) + "…"
	}
	switch {
	case text == "":
		return kit.Muted(p.env.T("ui.row.empty"))
	case !side.Same && side.Row != "" && side.Record != "":
		return kit.Strong(text)
	}
	return kit.Body(text)
}

// fateOf says what the run after a link does to the record's value.
func fateOf(c report.Candidate, side report.Side) (look.Tone, report.Message) {
	i := slices.IndexFunc(c.Changes, func(change report.Change) bool { return change.Field == side.Field && change.Action == report.Update })
	switch {
	case side.Same:
		return look.Good, report.Say("alike.fate.equal")
	case i < 0:
		return look.Quiet, report.Say("alike.fate.kept")
	case c.Changes[i].Clears():
		return look.Bad, report.Say("alike.fate.cleared")
	case c.Changes[i].Old == "" && side.Record != "":
		// A typed address or phone stays beside the source's.
		return look.Quiet, report.Say("alike.fate.added")
	case c.Changes[i].Old == "":
		return look.Quiet, report.Say("alike.fate.filled")
	}
	return look.Warn, report.Say("alike.fate.replaced")
}

func (p *page) buttons(row report.LookAlike) fyne.CanvasObject {
	env, record := p.env, row.Candidates[p.chosen]
	presses := func(key rune) func() { return func() { p.press(key) } }
	previous := kit.Button(env.T("alike.previous"), nil, presses(keyPrevious))
	other := kit.Button(env.T("alike.different"), theme.CancelIcon(), presses(keyDifferent))
	same := kit.Button(env.T("alike.same"), theme.ConfirmIcon(), presses(keySame))
	kit.EnableIf(p.at > 0, previous)
	if len(row.Candidates) > 1 {
		other.SetText(env.T("alike.different_all"))
	}
	kit.EnableIf(p.givenTo() == "", same)
	more := env.Menu(env.T("alike.more"),
		fyne.NewMenuItem(p.subject.OpenLabel(), func() { p.subject.Open(record.ID, record.Name) }),
		fyne.NewMenuItem(env.T("alike.find"), func() { One(env, p.subject, p.request.File, row.Key, nil, p.load) }))
	return kit.Stack(look.GapTiny+2,
		kit.Spread(kit.Row(previous, more), kit.Button(env.T("alike.skip"), nil, presses(keySkip)), other, same),
		kit.Caption(env.T("alike.keys")))
}
