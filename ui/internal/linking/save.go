package linking

import (
	"context"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"

	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/screen"
)

// showAnswers lists the answers for a last look.
func (p *page) showAnswers() {
	env, answers := p.env, p.given()
	turn := func(at int) {
		p.turnTo(at)
		p.show()
	}
	table := p.answersTable(p.answers, turn)
	table.SetEmpty(kit.Centred(400, kit.Muted(env.T("alike.no_answers")).Centre()))
	others := kit.Row(kit.Button(env.T("alike.previous"), nil, func() { p.press(keyPrevious) }))
	if left := len(p.rows) - len(p.answers); left > 0 {
		others.Add(kit.Button(env.Say(report.Say("alike.go_on").Count(left)), nil, func() { turn(p.unanswered(0)) }))
	}
	save := kit.Primary(env.T("alike.save"), theme.ConfirmIcon(), env.Deliberate(func() { p.save(answers) }))
	kit.EnableIf(len(p.answers) > 0, save)
	p.set(kit.Frame(look.GapSmall+2, table, p.sureNotice(), kit.Muted(env.T("alike.check")), table, kit.Spread(others, save)), p.sheetMenu())
	p.asking = true
	env.Window.Canvas().Unfocus()
}

// answersTable lists the rows that have an answer. tapped, unless nil, gets a row's place in the deck.
func (p *page) answersTable(answers map[string]string, tapped func(int)) *screen.Table {
	env := p.env
	table := screen.NewTable(env, kit.Col{Title: env.T("alike.in_source"), Weight: 6}, kit.Col{Title: env.T("alike.in_espo"), Weight: 5},
		kit.Col{Title: env.T("alike.would_lose"), Weight: 6})
	var lines []kit.TableRow
	for i, row := range p.rows {
		id, answered := answers[row.Key]
		if !answered {
			continue
		}
		line := kit.TableRow{Cells: []kit.Cell{{Text: changes.Name(row.Key, row.Name)}, {Text: env.T("alike.own_record"), Tone: look.Info, Icon: theme.ContentAddIcon(), Wide: true}}}
		if record, same := row.Candidate(id); same {
			var fields []string
			for _, o := range report.Overwrites(p.rows[i:i+1], []report.Pair{{Key: row.Key, RecordID: id}}) {
				fields = append(fields, p.subject.Label(o.Field))
			}
			line.Cells = append(line.Cells[:1], kit.Cell{Text: record.Name}, kit.Cell{Text: strings.Join(fields, ", "), Tone: look.Warn})
		}
		if tapped != nil {
			line.Tapped = func() { tapped(i) }
		}
		lines = append(lines, line)
	}
	table.SetRows(lines)
	return table
}

func (p *page) sureNotice() fyne.CanvasObject {
	env, pairs := p.env, p.sure()
	if !slices.ContainsFunc(pairs, func(pair report.Pair) bool { return p.answers[pair.Key] == "" }) {
		return kit.NewNotice(look.Good, "")
	}
	verb := env.Say(report.Say("alike.link_sure").Count(len(pairs)))
	return kit.NewNotice(look.Good, env.Say(report.Say("alike.sure_count").Count(len(pairs))), kit.Button(verb+"…", nil, func() {
		answers := make(map[string]string, len(pairs))
		for _, pair := range pairs {
			answers[pair.Key] = pair.RecordID
		}
		env.AskWide(verb, kit.Column(kit.Muted(env.T("alike.only_code")), kit.Tall(300, p.answersTable(answers, nil))),
			kit.Primary(verb, nil, func() { p.save(report.Answers{Same: pairs}) }))
	}))
}

// saved is what came of some answers.
type saved struct {
	report.Imported
	// pairs are those that were linked, when they are known.
	pairs []report.Pair
	// waiting are the look-alikes that are left. listed is false when they could not be read.
	waiting []report.LookAlike
	listed  bool
}

// relist reads what is left. What has been written must be told even if this fails.
func (p *page) relist(ctx context.Context, progress func(report.Progress), s *saved) {
	rows, err := p.list(ctx, progress)
	s.waiting, s.listed = rows, err == nil
}

func (p *page) save(answers report.Answers) {
	env, rows := p.env, p.rows
	screen.Work(env, env.T("step.linking"), func(ctx context.Context, progress func(report.Progress)) (s saved, err error) {
		if s.Linked, err = env.App.Engine.Answer(ctx, p.request.ID, answers, p.options(progress)); err != nil && s.Linked == 0 {
			return s, err
		}
		p.relist(ctx, progress, &s)
		s.pairs = answers.Same
		if err == nil {
			s.Different = len(answers.Different)
		} else {
			waits := map[string]bool{}
			for _, row := range s.waiting {
				waits[row.Key] = true
			}
			s.pairs = slices.DeleteFunc(slices.Clone(s.pairs), func(pair report.Pair) bool { return waits[pair.Key] })
		}
		s.Overwrites = report.Overwrites(rows, s.pairs)
		return s, err
	}, func(s saved, err error) {
		if err == nil {
			for _, pair := range answers.Same {
				delete(p.answers, pair.Key)
			}
			for _, key := range answers.Different {
				delete(p.answers, key)
			}
		}
		p.showSaved(s, err)
	})
}

// showSaved tells what was written, and what the next run would do to the values that people typed.
func (p *page) showSaved(s saved, err error) {
	env := p.env
	env.Go.Refresh()
	if err != nil && s.Linked == 0 {
		env.ShowError(err)
		return
	}
	var done []report.Message
	if s.Linked > 0 {
		done = append(done, report.Say("link.done").Count(s.Linked))
	}
	if s.Different > 0 {
		done = append(done, report.Say("alike.will_create").Count(s.Different))
	}
	fault := kit.NewNotice(look.Bad, "")
	env.ShowErrorIn(fault, err)
	body := kit.Column(kit.NewNotice(look.Good, env.Sentences(done)), fault, kit.NewNotice(look.Warn, env.Sentences(s.Left)))
	switch rows := p.rows; {
	case len(s.Overwrites) > 0 && s.pairs != nil:
		body.Add(kit.Card(env.T("alike.typed"), overwrites(env, p.subject, s.Overwrites, func(field string) { p.listValues(field, rows, s.pairs) })))
	case len(s.Overwrites) > 0:
		body.Add(kit.Card(env.T("alike.typed"), overwrites(env, p.subject, s.Overwrites, nil)))
	case s.Linked > 0:
		body.Add(kit.Muted(env.T("alike.nothing_lost")))
	case len(done)+len(s.Left) == 0:
		body.Add(kit.NewNotice(look.Info, env.T("alike.nothing_new")))
	}
	next := kit.Primary(env.T("alike.again"), theme.ViewRefreshIcon(), p.load)
	if s.listed {
		p.deal(s.waiting)
		// Handing a field over changes what the rows that are left would lose, so they are read again.
		next = kit.Primary(env.Say(report.Say("alike.go_on").Count(len(p.rows))), theme.NavigateNextIcon(), p.load)
	}
	foot := kit.Right(next)
	if s.listed && len(p.rows) == 0 {
		foot = kit.Right(p.doneButton())
	}
	scroll := kit.Scroll(kit.Inset(1, 1, body))
	p.set(kit.Frame(look.GapSmall+2, scroll, scroll, foot))
	env.Window.Canvas().Unfocus()
}
