package work

import (
	"context"
	"os"
	"unicode/utf8"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// ErrRival means that another data folder writes the same integration.
var ErrRival = report.Say("drift.rival")

// RivalError is ErrRival with its remedy.
func (j *Job) RivalError() report.Message { return ErrRival.Offer(report.TakeOver, j.Integration.ID) }

// Sign gives the job's writes their badge, under the data folder's name in a look and in a turn after its last.
func (j *Job) Sign(look store.Look) {
	p, lang := j.Planner, j.Options.Language
	// The badge spells its time as the Formula does for a person's save.
	p.Badge = report.Say("run.badge").With("when", lang.Time(j.Started.In(j.Schema.Settings.Zone))).In(lang)
	p.Signature = plan.Signature{Integration: j.Integration.ID, Folder: look.Folder, Turn: plan.TurnAfter(look.LastTurn, j.Reader.Espo.Clock())}
	p.UserID, p.UnknownFrom = j.Schema.UserID, look.UnknownFrom
	signed, field := p.Badge+p.Signature.String(), j.Reader.Entity.Fields[j.Reader.Entity.Own(crm.BadgeField)]
	if look.Folder != "" && field != nil && (field.MaxLength == 0 || utf8.RuneCountInString(signed) <= field.MaxLength) {
		p.Badge = signed
	}
}

// Place changes when the data file is opened on another computer or in another folder.
func (j *Job) Place() string {
	host, _ := os.Hostname() // without a name, the folder alone has to do
	return Digest(rule.Integration{}, rule.Connection{}, []string{host, j.data.Path})
}

// NoteRival stops the integration's runs from now on, since another data folder wrote in a turn.
func (j *Job) NoteRival(turn plan.Turn) error {
	if look := &j.Scope.State.Look; look.Rival == 0 || turn < look.Rival {
		look.Rival = turn
	}
	return j.RivalError()
}

// metTwin is told of a record that was given a key just before this job would have created one for it.
func (j *Job) metTwin(rec crm.Record) error {
	j.twins.Lock()
	defer j.twins.Unlock()
	j.MetTwin.Store(true)
	if signed := plan.SignatureOf(j.Reader.Entity, rec); j.Planner.Signature.OtherFolder(signed) {
		return j.NoteRival(signed.Turn)
	}
	return nil
}

// addDoubts completes memories with what tells a person's edit from a write that Espo lost.
func (j *Job) addDoubts(ctx context.Context, identities []string, memories map[string]plan.Memory) error {
	var lost []string
	for _, identity := range identities {
		if memory := memories[identity]; memory.RecordID != "" {
			memory.Flags |= j.doubts(identity)
			if memories[identity] = memory; memory.Flags.Has(plan.Lost) {
				lost = append(lost, identity)
			}
		}
	}
	listed, err := j.Store.DriftOf(ctx, j.Scope.ID, identities)
	for _, drift := range listed {
		memory := memories[drift.Identity]
		memory.Drift = append(memory.Drift, drift.Change)
		memories[drift.Identity] = memory
	}
	if err != nil || len(lost) == 0 {
		return err
	}
	writes, err := j.Store.WritesOf(ctx, j.Scope.ID, lost)
	for _, w := range writes {
		if memory := memories[w.Identity]; w.Action != report.Create && w.RecordID == memory.RecordID {
			memory.Replaced = append(memory.Replaced, w.Changes...)
			memories[w.Identity] = memory
		}
	}
	return err
}

func (j *Job) doubts(identity string) plan.Flags {
	if j.Doubts == nil {
		return 0
	}
	return j.Doubts(identity)
}
