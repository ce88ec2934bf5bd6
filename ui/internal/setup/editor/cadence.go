package editor

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/widget"

	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/look"
	"nesso/ui/internal/setup/form"
)

// The choices that are not a cadence by themselves. The first two are a cron line's weekdays.
const (
	everyDay     = "*"
	workingDays  = "1-5"
	otherCadence = "other"
)

var dailyLine = regexp.MustCompile(`^(\d\d?) (\d\d?) \* \* (\*|1-5)$`)

// timing is a cadence as the form holds it.
type timing struct{ choice, clock, typed string }

func timingOf(cadence rule.Cadence, choices []form.Option) timing {
	text := string(cmp.Or(cadence, rule.Manual))
	if found := dailyLine.FindStringSubmatch(text); found != nil {
		return timing{choice: found[3], clock: fmt.Sprintf("%02s:%02s", found[2], found[1])}
	}
	t := timing{choice: text, clock: "02:00"}
	if !slices.ContainsFunc(choices, func(o form.Option) bool { return o.Value == text }) {
		t.choice, t.typed = otherCadence, text
	}
	return t
}

func (t timing) daily() bool { return t.choice == everyDay || t.choice == workingDays }

// cadence is not valid while what was typed is not, so that it cannot be saved.
func (t timing) cadence() rule.Cadence {
	switch {
	case t.choice == otherCadence:
		return rule.Cadence(cmp.Or(t.typed, "…"))
	case !t.daily():
		return rule.Cadence(t.choice)
	}
	for _, layout := range []string{"15:04", "15.04", "15"} {
		if at, err := time.Parse(layout, t.clock); err == nil {
			return rule.Cadence(fmt.Sprintf("%d %d * * %s", at.Minute(), at.Hour(), t.choice))
		}
	}
	return badClock
}

// badClock stands for a time of day that cannot be read.
const badClock rule.Cadence = "--:--"

func (s *rulesStep) cadenceChoices() []form.Option {
	cadences := []rule.Cadence{rule.Manual, rule.OnArrival, "15m", "1h"}
	if s.editor.outbound() || s.edited.conn.Has(rule.Query) {
		cadences = slices.Delete(cadences, 1, 2)
	}
	var choices []form.Option
	for _, cadence := range cadences {
		choices = append(choices, form.Option{Value: string(cadence), Label: s.env.Say(cadence.Describe())})
	}
	return append(choices, form.Coded(s.env, everyDay, "form.when.daily", workingDays, "form.when.working",
		otherCadence, "form.when.other")...)
}

func (s *rulesStep) cadenceFields() fyne.CanvasObject {
	env, f, choices := s.env, s.form, s.cadenceChoices()
	t := &s.editor.timing
	if t.choice == "" || t.cadence() != s.edited.in.Cadence {
		*t = timingOf(s.edited.in.Cadence, choices)
	}
	var show func()
	setting := func(part *string) func(string) {
		return func(value string) {
			*part = strings.TrimSpace(value)
			s.edited.in.Cadence = t.cadence()
			show()
		}
	}
	clock, typed := kit.Wide(96, f.Entry(t.clock, "02:00", setting(&t.clock))), kit.Wide(170, f.Entry(t.typed, "2h", setting(&t.typed)))
	field := f.Field("cadence", "form.when.label", kit.Spread(f.Choice(choices, t.choice, setting(&t.choice)), clock, typed), "")
	hold := kit.NewField("", f.Flag("form.when.hold", &s.edited.startPaused),
		env.T("form.when.hold_hint"))
	show = func() {
		kit.ShowIf(t.daily(), clock)
		kit.ShowIf(t.choice == otherCadence, typed)
		kit.ShowIf(s.editor.unfinished() && s.edited.in.Cadence.Automatic(), hold)
		field.SetHint(s.cadenceHint(*t))
	}
	show()
	return kit.Stack(look.GapTiny, field, hold)
}

func (s *rulesStep) cadenceHint(t timing) string {
	env := s.env
	if next, timed := s.edited.in.Cadence.Next(env.App.Now()); timed {
		said := report.Say("form.when.next")
		return env.Say(said.Because(s.edited.in.Cadence.Describe()).With("time", env.When(next)))
	}
	if t.choice == otherCadence {
		return env.T("form.when.other_hint")
	}
	return ""
}

var weekdays = [][2]string{
	{"mon", "form.day.mon"}, {"tue", "form.day.tue"}, {"wed", "form.day.wed"}, {"thu", "form.day.thu"},
	{"fri", "form.day.fri"}, {"sat", "form.day.sat"}, {"sun", "form.day.sun"},
}

func usualExpect() *rule.Expect {
	return &rule.Expect{By: "07:00", Days: rule.Names{"mon", "tue", "wed", "thu", "fri"}}
}

func (s *rulesStep) expectSection() fyne.CanvasObject {
	f := s.form
	return f.Section("form.expect.label", "form.expect.hint",
		s.edited.in.Expect != nil, toggle(&s.edited.in.Expect, usualExpect()), func() []fyne.CanvasObject {
			return []fyne.CanvasObject{
				f.Field("expect.by", "form.expect.by", form.Short(f.Text(&s.edited.in.Expect.By, "07:00")), ""),
				f.Field("expect.days", "form.expect.days", s.dayChecks(s.edited.in.Expect), ""),
			}
		})
}

// dayChecks keeps one day ticked at least, since no day at all would mean every day.
func (s *rulesStep) dayChecks(expect *rule.Expect) fyne.CanvasObject {
	row, checks := kit.Row(), make([]*widget.Check, len(weekdays))
	for i, day := range weekdays {
		on := len(expect.Days) == 0 || slices.ContainsFunc(expect.Days, func(d string) bool { return strings.EqualFold(d, day[0]) })
		checks[i] = s.form.Check(day[1], on, func(bool) {
			expect.Days = nil
			for j, check := range checks {
				if check.Checked {
					expect.Days = append(expect.Days, weekdays[j][0])
				}
			}
			if len(expect.Days) == 0 {
				checks[i].SetChecked(true)
			}
		})
		row.Add(checks[i])
	}
	return row
}

// toggle turns an optional rule on and off, and remembers what it held while it is off.
func toggle[T any](rule **T, usual *T) func(bool) {
	kept := cmp.Or(*rule, usual)
	return func(on bool) {
		if *rule = nil; on {
			*rule = kept
		}
	}
}
