package alert

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// recentRuns is how far back the journal is searched for a cause: retries and a person's steps may have come since.
const recentRuns = 20

// writer puts a situation into words.
type writer struct {
	Situation
	engine *engine.Engine
	lang   report.Language
}

// alert has a line for each piece of news. The integrations that have the same news share its line.
func (w writer) alert(ctx context.Context, news, open troubles) string {
	slices.SortStableFunc(news, func(a, b trouble) int {
		return cmp.Or(a.Kind.rank()-b.Kind.rank(), cmp.Compare(a.Integration, b.Integration))
	})
	var sentences []string
	about := map[string]troubles{}
	for _, t := range slices.Concat(news.where(false), news.where(true)) {
		sentence := w.sentence(ctx, t)
		if about[sentence] == nil {
			sentences = append(sentences, sentence)
		}
		about[sentence] = append(about[sentence], t)
	}
	for i, sentence := range sentences {
		if names := w.names(about[sentence]); names != "" {
			sentences[i] = names + ": " + sentence
		}
	}
	// An end must not read as "all is well" while another trouble goes on.
	if names := w.names(open); names != "" && len(news.where(false)) == 0 {
		sentences = append(sentences, report.Say("alert.still").With("names", names).In(w.lang))
	}
	return strings.Join(sentences, "\n")
}

func (all troubles) where(ended bool) troubles {
	return slices.DeleteFunc(slices.Clone(all), func(t trouble) bool { return t.ended() != ended })
}

func (w writer) subject(news troubles) string {
	subject := report.Say("alert.subject.end")
	if began := news.where(false); len(began) > 0 {
		subject, news = report.Say("alert.subject.began"), began
	}
	return subject.With("names", cmp.Or(w.names(news), report.Say("alert.subject.calls").In(w.lang))).In(w.lang)
}

// names lists the troubles' integrations, in the order of the configuration.
func (w writer) names(some troubles) string {
	var names []string
	for _, s := range w.Overview.Integrations {
		if some.has(func(t trouble) bool { return t.Integration == s.ID }) {
			names = append(names, oneLine(s.Name))
		}
	}
	return strings.Join(names, ", ")
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (w writer) sentence(ctx context.Context, t trouble) string {
	d := t.Kind.description()
	s, _ := w.stateOf(t.Integration)
	sentence := d.began
	switch {
	case t.ended():
		sentence = d.end
	case t.failure.Code != "":
		sentence = sentence.Because(w.withoutData(t.failure))
	case t.isFailure():
		sentence = sentence.Because(w.journaledCause(ctx, s.ID, report.Failed))
	case t.Kind == rejected:
		sentence = sentence.Because(w.journaledCause(ctx, s.ID, report.FileRejected))
	case t.Kind == suspect:
		return sentence.With("why", w.suspicions(s)).In(w.lang)
	case d.count != nil:
		sentence = sentence.Count(d.count(s))
	}
	return oneLine(sentence.In(w.lang))
}

// filesThatWait rewords the notes on files that count as rejected. Their own sentences rest on the file's name.
var filesThatWait = map[string]report.Message{
	"run.superseded_unseen": report.Say("alert.superseded"), "run.unfinished_lost": report.Say("alert.unfinished_lost"),
}

// journaledCause says why the latest run with a status had it.
func (w writer) journaledCause(ctx context.Context, id string, status report.Status) report.Message {
	runs, _ := w.engine.Journal(ctx, engine.JournalFilter{Integration: id, Limit: recentRuns}) // the alert leaves without a cause
	if at := slices.IndexFunc(runs, func(r report.Run) bool { return r.Status == status }); at >= 0 {
		for _, m := range slices.Backward(runs[at].Messages) {
			if status == report.Failed && m.Code != "" {
				return w.withoutData(m)
			} else if m.Is(report.Say("run.file_rejected")) && m.Cause != nil {
				return w.withoutData(*m.Cause)
			} else if cause, known := filesThatWait[m.Code]; known {
				return cause
			}
		}
	}
	return report.Say("alert.see_journal")
}

var suspicionWords = map[report.SuspicionKind]report.Message{
	report.Cleared: report.Say("alert.suspect.cleared"), report.Rewritten: report.Say("alert.suspect.rewritten"),
	report.Swapped: report.Say("alert.suspect.swapped"), report.Garbled: report.Say("alert.suspect.garbled"),
	report.Recoded: report.Say("alert.suspect.recoded"), report.Flood: report.Say("alert.suspect.flood"),
	report.MassRejected: report.Say("alert.suspect.rejected"), report.Shrunk: report.Say("alert.suspect.shrunk"),
	report.Unconfirmed: report.Say("outbound.alert.unconfirmed"),
}

// suspicions gives each one's kind, column and count. Its examples are customers, and stay out.
func (w writer) suspicions(s state) string {
	column := func(field string) string {
		for _, in := range w.Config.Integrations {
			if at := slices.Index(rule.Slots(in.Mapping), field); in.ID == s.ID && at >= 0 {
				return cmp.Or(in.Mapping[at].Column, field)
			}
		}
		return field
	}
	var parts []string
	for _, why := range s.Suspicions {
		words := suspicionWords[why.Kind]
		if why.Outbound && why.Kind == report.Flood {
			words = report.Say("outbound.alert.flood")
		}
		parts = append(parts, words.Count(why.Count).With("column", column(why.Field)).With("other", column(why.Other)).In(w.lang))
	}
	return oneLine(strings.Join(parts, "; "))
}
