package report

import (
	"cmp"
	"slices"
)

// Recent is what, besides its counts, tells how an integration stands. A run that there has not been is the zero Run.
type Recent struct {
	Outbound, WritesStopped bool
	// Attempt is the last run, whatever it found, and Input the last that had something from the source.
	Attempt, Input Run
	// News is the last run of the past hours that changed something, so that a quiet one does not hide it.
	News Run
	// InputWrote is true when Input has written to Espo.
	InputWrote bool
	// Besides counts what the other entries of the night that is told have written: corrections, retries, closes.
	Besides int
	// TakeBack is the last undo or rewind since Input.
	TakeBack Run
	// TakenOver is true when Attempt stopped for another data folder, and this one has taken over since.
	TakenOver bool
	// Unknown counts the writes of which nobody knows yet whether they landed.
	Unknown int
	// LookAlikes and Retries are among the rejects of whole rows.
	LookAlikes, Retries int
	// YoungCells and YoungDrift were first listed in the same past hours as News.
	YoungCells, YoungDrift int
}

// Told is the run whose counts tell of the last night.
func (r Recent) Told() Run {
	if r.News.ID != 0 && !r.Input.rejectedAll() {
		return r.News
	}
	return r.Input
}

// Folder is what a look at an integration's folder has found, between runs.
type Folder struct {
	// Untaken are the new files that no connection takes, and Arrived those that no run has seen yet.
	Untaken, Arrived []string
	// LeftOpen are those of Arrived that have long stopped growing, and are still open in another program.
	LeftOpen []string
	// Trouble is why it cannot be listed.
	Trouble *Message
}

// Grade says how much a condition calls for a person. Only Well is shown in green.
type Grade string

// The grades.
const (
	Well  Grade = "well"
	Noted Grade = "noted"
	Waits Grade = "waits"
	Wrong Grade = "wrong"
)

// WorseThan says whether a grade calls for a person sooner than another.
func (g Grade) WorseThan(other Grade) bool {
	order := []Grade{Well, Noted, Waits, Wrong}
	return slices.Index(order, g) > slices.Index(order, other)
}

// Condition is one thing that is true of an integration today.
type Condition string

// The conditions.
const (
	IsDraft       Condition = "draft"
	IsRunning     Condition = "running"
	IsHalfUndone  Condition = "half_undone"
	IsFailed      Condition = "failed"
	IsInterrupted Condition = "interrupted"
	IsFileLost    Condition = "file_lost"
	IsRejected    Condition = "file_rejected"
	IsSuperseded  Condition = "superseded"
	IsAllRejected Condition = "all_rejected"
	IsUnreachable Condition = "folder_unreachable"
	IsSuspect     Condition = "suspect"
	IsLate        Condition = "late"
	IsTakenOver   Condition = "taken_over"
	IsUnwritten   Condition = "unwritten"
	IsUndone      Condition = "undone"
	IsToReview    Condition = "to_review"
	IsUntaken     Condition = "untaken"
	IsArrived     Condition = "arrived"
	IsLeftOpen    Condition = "file_left_open"
	IsStopped     Condition = "writes_stopped"
	IsPaused      Condition = "paused"
	IsReadMode    Condition = "read_mode"
	IsNeverRun    Condition = "never_run"
	IsIncomplete  Condition = "cells_skipped"
	IsWell        Condition = "well"
)

// Mark is a condition as a person reads it.
type Mark struct {
	Condition Condition
	Grade     Grade
	Word      Message
}

// Standing is how an integration stands. Home, the status command and the handover page all tell it from here.
type Standing struct {
	// Marks is never empty. The first is the one to deal with first.
	Marks []Mark
	// Sentences say what happened and what waits. The first can stand alone.
	Sentences []Sentence
	// Why gives the cause of a run that went wrong, with its remedies.
	Why []Message
}

// Is says whether one of some conditions holds.
func (s Standing) Is(conditions ...Condition) bool {
	return slices.ContainsFunc(s.Marks, func(m Mark) bool { return slices.Contains(conditions, m.Condition) })
}

// Worst is the first mark of the worst grade.
func (s Standing) Worst() Mark {
	worst := s.Marks[0]
	for _, mark := range s.Marks {
		if mark.Grade.WorseThan(worst.Grade) {
			worst = mark
		}
	}
	return worst
}

// Grade is the worst of the marks'.
func (s Standing) Grade() Grade { return s.Worst().Grade }

// Standing decides how the integration stands.
func (s IntegrationState) Standing() Standing {
	if s.Draft {
		return Standing{Marks: []Mark{{IsDraft, Noted, Say("standing.is.draft")}}, Sentences: []Sentence{{Head: Say("standing.draft")}}}
	}
	var t Standing
	r := s.Recent
	if s.Running {
		t.mark(IsRunning, Noted, Running.Label())
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.running")})
	} else {
		s.tellTrouble(&t)
	}
	troubled := len(t.Sentences) > 0
	if s.Late {
		if t.mark(IsLate, Wrong, Say("standing.is.late")); !troubled {
			t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.late")})
		}
	}
	s.tellNight(&t, troubled)
	s.tellFolder(&t)
	for _, brake := range []struct {
		on   bool
		mark Mark
		head Message
	}{
		{r.WritesStopped, Mark{IsStopped, Waits, Say("standing.is.stopped")}, Say("standing.stopped")},
		{s.Paused, Mark{IsPaused, Waits, Say("standing.is.paused")}, Say("standing.paused")},
		{s.ReadMode, Mark{IsReadMode, Noted, ReadMode.Label()}, Say("standing.read_mode")},
	} {
		if brake.on {
			t.Marks, t.Sentences = append(t.Marks, brake.mark), append(t.Sentences, Sentence{Head: brake.head})
		}
	}
	if len(t.Marks) == 0 {
		t.mark(IsWell, Well, Say("standing.is.well"))
	}
	return t
}

func (s *Standing) mark(condition Condition, grade Grade, word Message) {
	if !s.Is(condition) {
		s.Marks = append(s.Marks, Mark{condition, grade, word})
	}
}

// tellTrouble tells of input that has not gone through, and of work that is half done.
func (s IntegrationState) tellTrouble(t *Standing) {
	r := s.Recent
	tell := func(condition Condition, grade Grade, word, head Message, run Run, parts ...Part) {
		t.mark(condition, grade, word)
		t.Sentences = append(t.Sentences, Sentence{Head: head, At: run.Started, Files: run.Input.Files, Parts: parts})
	}
	interrupted, unwritten := Say("standing.is.interrupted"), Say("standing.is.unwritten")
	if back := r.TakeBack; back.ID != 0 && back.Status != OK {
		tell(IsHalfUndone, Wrong, Say("standing.is.half_undone"), Say("standing.half_undone"), back, seeEntry(back.ID))
		t.Why = append(t.Why, back.lastWords()...)
	}
	attempt, input := r.Attempt, r.Input
	switch {
	case r.TakenOver:
		tell(IsTakenOver, Waits, Say("standing.is.taken_over"), Say("standing.taken_over"), attempt)
	case attempt.Cancelled || attempt.wasKilled():
		tell(IsInterrupted, Waits, interrupted, Say("standing.interrupted"), attempt, attempt.done()...)
	case attempt.Status == Failed:
		tell(IsFailed, Wrong, Failed.Label(), Say("standing.failed"), attempt, attempt.done()...)
		t.Why = append(t.Why, attempt.lastWords()...)
	case s.LastStatus == FileRejected:
		for _, held := range attempt.heldFiles() {
			tell(held.mark.Condition, held.mark.Grade, held.mark.Word, held.head, Run{Started: attempt.Started, Input: Input{Files: held.files}})
			t.Why = append(t.Why, held.why...)
		}
	case t.Is(IsHalfUndone) || len(s.Suspicions) > 0:
	case s.LastStatus == Failed || r.Unknown > 0:
		tell(IsInterrupted, Waits, interrupted, Say("standing.work_left"), Run{})
	case s.Unwritten:
		tell(IsUnwritten, Waits, unwritten, Say("standing.unwritten"), Run{})
	case input.Status == FileRejected:
		for _, held := range input.heldFiles() {
			if held.mark.Condition == IsRejected {
				tell(IsUnwritten, Waits, unwritten, Say("standing.was_rejected"), Run{Started: input.Started, Input: Input{Files: held.files}})
			}
		}
	case input.ID == 0 || input.Status == OK || input.Status == Suspect || input.Undone:
	case r.InputWrote:
		tell(IsInterrupted, Waits, interrupted, Say("standing.left_half"), input, input.done()...)
	case s.ReadMode || r.WritesStopped:
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.counted"), At: input.Started, Files: input.Input.Files, Parts: input.counted()})
	default:
		tell(IsUnwritten, Waits, unwritten, Say("standing.counted"), input, input.counted()...)
	}
	if len(s.Suspicions) > 0 && input.Status == Suspect {
		tell(IsSuspect, Waits, Suspect.Label(), Say("standing.suspect"), input)
	} else if len(s.Suspicions) > 0 {
		tell(IsSuspect, Waits, Suspect.Label(), Say("standing.suspect_waits"), Run{})
	}
}

// tellNoNight tells why there is no night to tell of.
func (s IntegrationState) tellNoNight(t *Standing) {
	switch tried := s.Recent.Attempt.Started; {
	case tried.IsZero():
		t.mark(IsNeverRun, Noted, Say("standing.is.never_run"))
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.never_run")})
	case s.Recent.Outbound:
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.nothing_to_send"), At: tried})
	default:
		if s.LastSuccess.IsZero() {
			t.mark(IsNeverRun, Noted, Say("standing.is.no_data"))
		}
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.nothing_found"), At: tried})
	}
}

// tellNight tells what the last night did, and what waits for a person. After some trouble, only recent news is told.
func (s IntegrationState) tellNight(t *Standing, troubled bool) {
	r, waiting := s.Recent, s.waiting()
	run := r.Told()
	night := Sentence{Head: Say("standing.loaded"), At: run.Started, Files: run.loadedFiles(), Parts: run.done()}
	if r.Outbound {
		night.Head = Say("standing.sent")
	} else if run.Kind == CheckRun {
		night.Head = Say("standing.checked")
	}
	told := (run.ID != 0 && run.ID == r.News.ID) || (run.Status == OK && !troubled)
	doubts := told && !run.Undone && run.Input.Doubtful > 0
	switch {
	case !told:
	case run.Undone:
		t.mark(IsUndone, Waits, run.Word())
		night.Head, night.Parts = Say("standing.undone"), []Part{seeEntry(run.By)}
	case run.rejectedAll() && s.RowRejects-r.LookAlikes >= run.Counts.Reject:
		t.mark(IsAllRejected, Wrong, Say("standing.is.all_rejected"))
		night.Head = Say("standing.all_rejected")
	default:
		if r.Besides > 0 {
			night.Parts = append(night.Parts, Part{Words: Say("standing.part.besides").Count(r.Besides), List: JournalList})
		}
		if len(night.Parts) == 0 {
			night.Parts = []Part{{Words: Say("standing.part.no_change")}}
		}
		// What waits may be from a later input, and then has a sentence of its own.
		if run.ID >= r.Input.ID {
			night.Parts, waiting = append(night.Parts, waiting...), nil
		}
		night.Parts = append(night.Parts, run.warnings()...)
	}
	switch {
	case told:
		t.Sentences = append(t.Sentences, night)
	case !troubled:
		s.tellNoNight(t)
	}
	if later := r.Input; told && !troubled && later.ID > run.ID && later.Status == OK {
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.quiet_since"), At: later.Started, Files: later.Input.Files})
	}
	if len(waiting) > 0 {
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.waiting"), Parts: waiting})
	}
	if back := r.TakeBack; back.Status == OK && !t.Is(IsUndone) {
		word := Say("standing.is.put_back")
		if run.Any() {
			word = run.Word()
		}
		t.mark(IsUndone, Waits, word)
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.put_back"), At: back.Started, Parts: []Part{seeEntry(back.ID)}})
	}
	switch fresh := s.NewCellRejects + r.YoungCells + s.NewDrift + r.YoungDrift; {
	case t.Is(IsAllRejected):
	case doubts || s.RowRejects+s.Conflicts+s.Closes+fresh > 0 || (s.Rejects > 0 && !troubled):
		t.mark(IsToReview, Waits, Say("standing.is.to_review"))
	case s.CellRejects > 0:
		t.mark(IsIncomplete, Noted, Say("standing.is.cells_skipped"))
	}
}

// waiting has a part for each list on which something waits.
func (s IntegrationState) waiting() (parts []Part) {
	r := s.Recent
	add := func(n int, words Message, list List) {
		if n > 0 {
			parts = append(parts, Part{Words: words.Count(n), List: list})
		}
	}
	add(s.RowRejects-r.LookAlikes, Say("standing.part.to_correct"), RejectList)
	add(r.Retries, Say("standing.part.retries"), RetryList)
	add(r.LookAlikes, Say("standing.part.look_alikes"), LookAlikeList)
	add(s.CellRejects, Say("standing.part.cells"), RejectList)
	add(s.Rejects-s.RowRejects, Say("standing.part.file_faults"), RejectList)
	add(s.Conflicts, Say("count.conflict"), ConflictList)
	add(s.Closes, Say("count.close_pending"), CloseList)
	add(max(s.NewDrift, r.YoungDrift), Say("drift.count"), DriftList)
	return parts
}

func (s IntegrationState) tellFolder(t *Standing) {
	folder := cmp.Or(s.Folder, &Folder{Untaken: s.Untaken})
	if folder.Trouble != nil && !t.Is(IsFailed, IsRunning) {
		t.mark(IsUnreachable, Wrong, Say("standing.is.unreachable"))
		t.Why = append(t.Why, *folder.Trouble)
	}
	if len(folder.Untaken) > 0 {
		t.mark(IsUntaken, Waits, Say("standing.is.untaken"))
	}
	if len(folder.Arrived) > 0 && !t.Is(IsRunning, IsInterrupted, IsFailed, IsTakenOver, IsSuspect) {
		t.mark(IsArrived, Noted, Say("standing.is.arrived"))
		t.Sentences = append(t.Sentences, Sentence{Head: Say("standing.arrived"), Files: folder.Arrived})
	}
	if len(folder.LeftOpen) > 0 && !t.Is(IsRunning) {
		t.mark(IsLeftOpen, Waits, Say("standing.is.left_open"))
		t.Why = append(t.Why, Say("source.in_use").With("file", folder.LeftOpen[0]))
	}
}
