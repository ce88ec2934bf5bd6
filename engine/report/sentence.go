package report

import (
	"slices"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

const (
	filesNamed = 3
	// nightEnds is the hour before which a run of today is "last night's".
	nightEnds = 6
)

// Sentence is one sentence of a Standing: its head, and after a colon its parts.
type Sentence struct {
	// Head gets {{.when}} from At, and {{.what}} from Files.
	Head  Message
	At    time.Time
	Files []string
	Parts []Part
}

// Part is a count in words, with the list that it leads to, if any. Entry is the journal entry of that list.
type Part struct {
	Words Message
	List  List
	Entry int64
}

// Opening words the head, with the colon or the full stop that follows it. The times are said as seen from now,
// in its zone. A page that is read later gives the zero time, and gets dates.
func (s Sentence) Opening(w Wording, now time.Time) string {
	what := w.Say(Say("standing.the_data"))
	if len(s.Files) > 0 {
		what = strings.Join(s.Files[:min(len(s.Files), filesNamed)], ", ")
	}
	if more := len(s.Files) - filesNamed; more > 0 {
		what = w.Say(Say("standing.more_files").With("files", what).Count(more))
	}
	text := w.Say(s.Head.With("when", w.Say(Moment(s.At, now, w.Language))).With("what", what))
	first, size := utf8.DecodeRuneInString(text)
	if text = string(unicode.ToUpper(first)) + text[size:]; len(s.Parts) > 0 {
		return text + ":"
	}
	return text + "."
}

// Text words the whole sentence, as Opening does its head.
func (s Sentence) Text(w Wording, now time.Time) string {
	if len(s.Parts) == 0 {
		return s.Opening(w, now)
	}
	parts := make([]string, len(s.Parts))
	for i, part := range s.Parts {
		parts[i] = w.Say(part.Words)
	}
	return s.Opening(w, now) + " " + strings.Join(parts, ", ") + "."
}

// Text words all the sentences, as Sentence.Opening does. Why is left to the caller, who may offer its remedies.
func (s Standing) Text(w Wording, now time.Time) string {
	sentences := make([]string, len(s.Sentences))
	for i, sentence := range s.Sentences {
		sentences[i] = sentence.Text(w, now)
	}
	return strings.Join(sentences, " ")
}

// Moment says a time inside a sentence: "last night at 02:10", "yesterday at 18:00", or with its date.
// With the zero now it is always the date, in t's own zone.
func Moment(t, now time.Time, lang Language) Message {
	if !now.IsZero() {
		t = t.In(now.Location())
	}
	date, clock, _ := strings.Cut(lang.Time(t), " ")
	words := Say("standing.when.date").With("date", date)
	switch day := t.Format(time.DateOnly); {
	case now.IsZero():
	case day == now.Format(time.DateOnly) && t.Hour() < nightEnds && now.Hour() >= nightEnds:
		words = Say("standing.when.last_night")
	case day == now.Format(time.DateOnly):
		words = Say("standing.when.today")
	case day == now.AddDate(0, 0, -1).Format(time.DateOnly):
		words = Say("standing.when.yesterday")
	}
	return words.With("time", clock)
}

func seeEntry(entry int64) Part {
	return Part{Say("standing.part.put_back").Num("entry", int(entry)), EntryList, entry}
}

// done has a part for each kind of change that the run made.
func (r Run) done() (parts []Part) {
	add := func(n int, words Message) {
		if n > 0 {
			parts = append(parts, Part{words.Count(n), EntryList, r.ID})
		}
	}
	c := r.Counts
	add(c.Create, Say("standing.part.created"))
	add(c.Update, Say("standing.part.updated"))
	add(r.Cleared, Say("count.cleared"))
	add(c.Reopen, Say("count.reopen"))
	add(c.Close, Say("count.close"))
	add(c.WriteBack, Say("count.write_back"))
	add(c.Send, Say("standing.part.sent"))
	add(c.Skip, Say("count.skip"))
	return parts
}

// counted is done for a run that a brake let only count.
func (r Run) counted() []Part {
	c := r.Counts
	if n := c.Create + c.Update + c.Reopen + c.Close + c.Send; n > 0 {
		return []Part{{Words: Say("standing.part.would_change").Count(n), List: PreviewList}}
	}
	return nil
}

func (r Run) warnings() (parts []Part) {
	if n := r.Input.Doubtful; n > 0 {
		parts = append(parts, Part{Say("standing.part.doubtful").Count(n), WarningList, r.ID})
	}
	if n := r.Input.Warned; n > 0 {
		parts = append(parts, Part{Say("standing.part.warned").Count(n), WarningList, r.ID})
	}
	return parts
}

// rejectedAll is true of a run that took its files, and none of their rows.
func (r Run) rejectedAll() bool {
	return r.Status == OK && len(r.Input.Files) > 0 && r.Counts.Reject > 0 && r.Counts.Reject == r.Counts.Rows()
}

// wasKilled is for an entry that is not under way. Later work closes such an entry, and says so in it.
func (r Run) wasKilled() bool {
	return r.Status == Running || slices.ContainsFunc(r.Messages, func(m Message) bool { return m.Is(r.Kind.Killed()) })
}

// lastWords are why the entry stopped. One that was stored as text alone is left to the journal, since that text
// may have been written for a terminal.
func (r Run) lastWords() []Message {
	if r.Status == Running {
		return []Message{r.Kind.Killed()}
	}
	if n := len(r.Messages); n > 0 && r.Messages[n-1].Code != "" {
		return r.Messages[n-1:]
	}
	return []Message{Say("standing.see_journal")}
}

// heldFiles are some files that a run has left for a person, for one cause.
type heldFiles struct {
	cause Message
	mark  Mark
	head  Message
	files []string
	why   []Message
}

// heldFiles tells apart the causes that share the status FileRejected. It gives at least one.
func (r Run) heldFiles() []heldFiles {
	all := []heldFiles{
		{cause: Say("run.file_rejected"), mark: Mark{IsRejected, Wrong, FileRejected.Label()}, head: Say("standing.rejected")},
		{cause: Say("run.unfinished_lost"), mark: Mark{IsFileLost, Wrong, Say("standing.is.file_lost")}, head: Say("standing.file_lost")},
		{cause: Say("run.superseded_unseen"), mark: Mark{IsSuperseded, Waits, Say("standing.is.superseded")}, head: Say("standing.superseded")},
	}
	var found []heldFiles
	for _, held := range all {
		for _, m := range r.Messages {
			if m.Is(held.cause) {
				held.files, held.why = append(held.files, m.Args["file"]), append(held.why, m)
			}
		}
		if len(held.why) > 0 {
			found = append(found, held)
		}
	}
	if len(found) == 0 {
		all[0].why = []Message{Say("standing.see_journal")}
		return all[:1]
	}
	return found
}

// loadedFiles leaves out those that the run rejected.
func (r Run) loadedFiles() []string {
	return slices.DeleteFunc(slices.Clone(r.Input.Files), func(file string) bool { return slices.Contains(r.heldFiles()[0].files, file) })
}

// Outcome names how the entry ended. It is the status's label, unless that is FileRejected for another cause.
func (r Run) Outcome() Message {
	if r.Status == FileRejected {
		return r.heldFiles()[0].mark.Word
	}
	return r.Status.Label()
}

// Outcome is that of the run's journal entry.
func (s Summary) Outcome() Message { return Run{Status: s.Status, Messages: s.Notes}.Outcome() }
