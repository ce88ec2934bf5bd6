package outbound

import (
	"context"

	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
)

// recall loads the open question. For a yes, it has the job choose the same records as were shown.
func (r *run) recall(ctx context.Context) (err error) {
	options := &r.job.Options
	switch r.shown, err = r.job.Suspect(ctx); {
	case err != nil:
		return err
	case options.Shown != "" && options.Shown != r.shown.ID():
		return work.ErrChanged
	case r.shown != nil && options.Accept && !options.Check:
		options.Check = r.shown.Check
	}
	return nil
}

// ask ends a run or a preview as suspect, and notes what an answer would cover.
func (r *run) ask(ctx context.Context, question *store.Suspect) error {
	j := r.job
	question.Held = r.locked != nil
	j.Result.Status, j.Result.Suspicions, j.Result.Shown = report.Suspect, question.Suspicions, question.ID()
	j.Repeats = j.Options.Automatic && j.Scope.State.LastStatus == report.Suspect && r.shown.Waits() && r.shown.ID() == question.ID()
	if j.Options.Accept && question.Held {
		j.Note(report.Say("outbound.not_shown"))
	}
	j.Note(report.OutboundWait(question.Suspicions))
	return j.SaveSuspect(ctx, question)
}

// dropQuestion ends one that no longer arises. That of a check is left to the person who asked for it.
func (r *run) dropQuestion(ctx context.Context) error {
	if r.locked == nil || r.shown == nil || r.shown.Check && !r.job.Options.Check {
		return nil
	}
	r.shown = nil
	return r.locked.DropSuspect(ctx)
}

// SetAside is the no to an outbound question: the records that it is about are not sent.
func SetAside(ctx context.Context, l *work.Locked) ([]report.Message, error) {
	j := l.Job
	r := &run{job: j, locked: l}
	if err := r.recall(ctx); err != nil {
		return nil, err
	} else if r.shown == nil {
		return nil, report.Say("suspect.none")
	}
	if err := j.StartResult(); err != nil {
		return nil, err
	}
	defer func() { _ = j.Result.Close() }()
	err := l.Journal(ctx, report.SetAsideRun, func() (err error) {
		switch d := j.Scope.State.Delivery; {
		case d != nil && d.MayHaveArrived && r.shown.ID() == deliveryQuestion(*d).ID():
			j.Note(report.Say("outbound.taken_for_arrived").Count(d.Count))
			err = r.answerAboutDelivery(ctx, *d, true)
		case r.shown.Check || j.Integration.NewFor == "" || !report.HasKind(r.shown.Suspicions, report.Flood):
			j.Note(report.Say("outbound.not_again"))
			err = l.DropSuspect(ctx)
		default:
			err = r.leaveOutOld(ctx)
		}
		if state := &j.Scope.State; err == nil && state.LastStatus == report.Suspect {
			state.LastStatus, state.Unwritten = report.OK, false
		}
		return err
	})
	return j.Notes(), err
}
