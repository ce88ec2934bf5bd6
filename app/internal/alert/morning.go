package alert

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	day = 24 * time.Hour
	// After a sleep or a start the night's runs are only now being made, and the mail should tell of them.
	// So it waits for morningLeast, and then for the runs under way, up to morningMost.
	morningLeast = time.Minute
	morningMost  = 30 * time.Minute
)

// lookAtMorning queues one mail a day, at the first look from the set time on.
func (a *Alerter) lookAtMorning(ctx context.Context, w writer) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	now := a.options.Now().Round(0)
	sent := a.LastMorning.In(now.Location()).Format(time.DateOnly) == now.Format(time.DateOnly)
	if at := w.Settings.MorningMail; at == "" || !a.mail.on || sent || now.Format("15:04") < at {
		a.morningDue = time.Time{}
		return
	}
	a.morningDue = cmp.Or(a.morningDue, now)
	busy := slices.ContainsFunc(w.Overview.Integrations, func(s state) bool { return s.Running })
	if waited := now.Sub(a.morningDue).Abs(); waited < morningLeast || (busy && waited < morningMost) {
		return
	}
	since := a.LastMorning
	if since.IsZero() || since.After(now) {
		since = now.Add(-day)
	}
	text, err := w.morning(ctx, since.In(now.Location()), now, a.Troubles.where(false))
	if err != nil {
		a.options.Log.Error("cannot write the morning mail", "cause", report.Explain(err).Code)
		return
	}
	a.mail.queue(text)
	a.LastMorning = now
	a.save()
}

// morning says what arrived, what changed and what waits. Its first line is the subject.
func (w writer) morning(ctx context.Context, since, now time.Time, open troubles) (string, error) {
	runs, err := w.runsBetween(ctx, since, now)
	if err != nil {
		return "", err
	}
	var general, sections, needy []string
	if w.Overview.WritesStopped {
		general = append(general, engine.ErrHeld.In(w.lang))
	}
	if w.CannotListen {
		general = append(general, cannotHear.description().began.In(w.lang))
	}
	for _, s := range w.Overview.Integrations {
		if s.Draft {
			continue
		}
		waits := w.waits(ctx, s, open)
		if len(waits) > 0 {
			needy = append(needy, oneLine(s.Name))
		} else {
			waits = []string{report.Say("alert.morning.nothing").In(w.lang)}
		}
		lines := w.happened(s, runs[s.ID], now.Location())
		for _, wait := range waits {
			lines = append(lines, report.Say("alert.morning.waits").With("what", wait).In(w.lang))
		}
		sections = append(sections, oneLine(s.Name)+"\n- "+strings.Join(lines, "\n- "))
	}
	subject := report.Say("alert.subject.calm")
	if len(needy) > 0 {
		subject = report.Say("alert.subject.waiting").With("names", strings.Join(needy, ", "))
	} else if len(general) > 0 {
		subject = report.Say("alert.subject.stopped")
	}
	intro := report.Say("alert.morning.intro").With("from", w.lang.Time(since)).With("to", w.lang.Time(now)).In(w.lang)
	return subject.In(w.lang) + "\n" + strings.Join(slices.Concat([]string{intro}, general, sections), "\n\n"), nil
}

// runsBetween gives, by integration and newest first, the journal entries that ended in a stretch of time.
func (w writer) runsBetween(ctx context.Context, since, until time.Time) (map[string][]report.Run, error) {
	const firstPage = 200
	for limit := firstPage; ; limit *= 4 {
		runs, err := w.engine.Journal(ctx, engine.JournalFilter{SkipIdle: true, Limit: limit})
		if err != nil {
			return nil, err
		}
		// The journal is in the order of starts, and a run may have begun well before it ended.
		if len(runs) == limit && runs[limit-1].Started.After(since.Add(-day)) {
			continue
		}
		between := map[string][]report.Run{}
		for _, run := range runs {
			if end := cmp.Or(run.Finished, run.Started); run.Status != report.Running && end.After(since) && !end.After(until) {
				between[run.Integration] = append(between[run.Integration], run)
			}
		}
		return between, nil
	}
}

// happened gives the lines on what arrived and what changed.
func (w writer) happened(s state, runs []report.Run, zone *time.Location) []string {
	var changed report.Counts
	var cleared, rows, arrivals, failures int
	var last time.Time
	var others []string
	for _, run := range runs {
		c := run.Counts
		switch {
		case run.Kind != report.SourceRun && run.Kind != report.CheckRun:
			others = append(others, run.Kind.Label().In(w.lang))
		case run.Status == report.Failed:
			failures++
		default:
			arrivals, rows, last = arrivals+1, rows+c.Rows(), cmp.Or(last, run.Started)
		}
		// The other statuses are those of runs that only counted.
		if run.Status == report.OK || run.Status == report.Failed || run.Status == report.FileRejected {
			changed = report.Counts{
				Create: changed.Create + c.Create, Update: changed.Update + c.Update, Reopen: changed.Reopen + c.Reopen,
				Close: changed.Close + c.Close, Send: changed.Send + c.Send, WriteBack: changed.WriteBack + c.WriteBack,
			}
			cleared += run.Cleared
		}
	}
	nothing := report.Say("alert.morning.nothing").In(w.lang)
	arrived := nothing
	if arrivals > 0 {
		arrived = report.Say("alert.morning.runs").Count(arrivals).With("when", w.lang.Time(last.In(zone))).
			Because(report.Say("alert.morning.rows").Count(rows)).In(w.lang)
	}
	var lines []string
	add := func(when bool, line report.Message) {
		if when {
			lines = append(lines, line.In(w.lang))
		}
	}
	outbound := slices.ContainsFunc(w.Config.Integrations, func(in rule.Integration) bool { return in.ID == s.ID && in.Direction == rule.Outbound })
	add(!outbound, report.Say("alert.morning.arrived").With("what", arrived))
	add(true, report.Say("alert.morning.changed").With("what", cmp.Or(changed.Line(cleared, w.lang), nothing)))
	slices.Sort(others)
	add(len(others) > 0, report.Say("alert.morning.others").With("what", strings.Join(slices.Compact(others), ", ")))
	add(failures > 0, report.Say("alert.morning.failures").Count(failures))
	add(s.Paused, report.Say("receive.paused"))
	add(s.ReadMode, engine.ErrReadMode)
	return lines
}

// waits also has what no alert tells of: a lateness that is explained, the failure of a person's own run,
// conflicts and new drift.
func (w writer) waits(ctx context.Context, s state, open troubles) (sentences []string) {
	if s.LastStatus == report.Failed || open.has(func(t trouble) bool { return t.Integration == s.ID && t.isFailure() }) {
		sentences = append(sentences, w.sentence(ctx, trouble{Kind: runFails, Integration: s.ID}))
	}
	for _, d := range kinds {
		if d.holds != nil && d.holds(s) {
			sentences = append(sentences, w.sentence(ctx, trouble{Kind: d.kind, Integration: s.ID}))
		}
	}
	if s.Conflicts > 0 {
		sentences = append(sentences, report.Counts{Conflict: s.Conflicts}.In(w.lang))
	}
	if s.NewDrift > 0 {
		sentences = append(sentences, report.Say("drift.new").Count(s.NewDrift).In(w.lang))
	}
	return sentences
}
