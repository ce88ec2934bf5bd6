package report

// Undo is what an undo or a rewind did, or would do. Created, Reopened and Withdrawn count records; the
// others, fields.
type Undo struct {
	// Entry is its own journal entry. A preview has none.
	Entry int64

	Restored int
	Kept     int
	Created  int
	Reopened int
	// Duplicates counts those of the kept fields whose old value is unique, and is on another record now.
	Duplicates int
	// Refused counts the changes that Espo did not let go back. They can still be taken back.
	Refused   int
	Withdrawn int
	// Notes give the reasons, record by record.
	Notes []Message
}

// Any says whether there is anything to tell.
func (u Undo) Any() bool {
	return u.Restored+u.Kept+u.Created+u.Reopened+u.Refused+u.Withdrawn+len(u.Notes) > 0
}

// Sentences says in words what was done, and gives the notes.
func (u Undo) Sentences(kind RunKind) []Message {
	return append(u.Outcome(kind), Say("undo.compared_afresh"))
}

// Outcome is Sentences without what the next run will do, which does not hold for a record that loses its key.
func (u Undo) Outcome(kind RunKind) []Message {
	return u.sentences(kind, Say("undo.restored"), Say("undo.kept"), Say("rewind.withdrawn"))
}

// Forecast is Sentences for a preview.
func (u Undo) Forecast(kind RunKind) []Message {
	return u.sentences(kind, Say("undo.will_restore"), Say("undo.will_keep"), Say("rewind.will_withdraw"))
}

func (u Undo) sentences(kind RunKind, restored, kept, withdrawn Message) []Message {
	said := []Message{restored.Count(u.Restored)}
	add := func(n int, sentence Message) {
		if n > 0 {
			said = append(said, sentence.Count(n))
		}
	}
	add(u.Kept-u.Duplicates, kept)
	add(u.Duplicates, Say("undo.taken"))
	add(u.Withdrawn, withdrawn)
	if kind == RewindRun {
		add(u.Created, Say("rewind.created"))
	} else {
		add(u.Created, Say("undo.created"))
	}
	add(u.Reopened, Say("undo.reopened"))
	return append(said, u.Notes...)
}

// TakenBack says whether a run or a write has been taken back. The zero value is one that stands.
type TakenBack struct {
	Undone bool `json:"undone"`
	// Partly is true, in place of Undone, when some of it stands.
	Partly bool `json:"partly_undone,omitempty"`
	// By is the journal entry that did it, and Rewound is true when that was a rewind.
	By      int64 `json:"undone_by,omitempty"`
	Rewound bool  `json:"rewound,omitempty"`
}

// Any says whether anything has been taken back.
func (t TakenBack) Any() bool { return t.Undone || t.Partly }

// Word names the state of something that has been taken back.
func (t TakenBack) Word() Message {
	switch {
	case t.Rewound && t.Partly:
		return Say("rewind.state_partly")
	case t.Rewound:
		return Say("rewind.state")
	case t.Partly:
		return Say("undo.state_partly")
	default:
		return Say("undo.state")
	}
}

// Sentence names the state, and the entry that brought it about.
func (t TakenBack) Sentence() Message {
	return Say("undo.state_by").Because(t.Word()).Num("entry", int(t.By))
}
