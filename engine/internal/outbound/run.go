package outbound

import (
	"context"
	"errors"
	"slices"

	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// run is one preview or run of an outbound integration.
type run struct {
	job *work.Job
	// locked is nil while the run only counts.
	locked   *work.Locked
	conn     store.Connection
	transfer Transfer
	// shown is the question that was last put to a person, if any.
	shown *store.Suspect
	// told are the sentences that the journal has had as each delivery arrived.
	told []report.Message
	// questioned counts the records that wait for a look-alike to be settled.
	questioned int
	// tooYoung is true when some record was saved a moment ago, and is left to the next run.
	tooYoung bool
}

// PreviewOf counts what would leave: all that is past the cursor or, with a limit, that many of the oldest records.
func PreviewOf(ctx context.Context, j *work.Job, limit int) (*work.Result, error) {
	r := &run{job: j}
	j.Options.Accept = false
	if limit > 0 {
		return j.Preview(func() error { return r.sample(ctx, limit) })
	}
	return j.Preview(func() error { return r.count(ctx) })
}

// RunOf sends what has changed, and a check every record. Under a brake it only counts.
func RunOf(ctx context.Context, l *work.Locked) (*work.Result, error) {
	r := &run{job: l.Job}
	if err := r.recall(ctx); err != nil {
		return nil, err
	}
	result, err := l.Run(ctx, l.Job.RunKind(), func() error { return r.count(ctx) }, func() error { return r.write(ctx, l) })
	if result != nil {
		result.Notes = slices.Concat(r.told, result.Notes)
	}
	return result, err
}

func (r *run) open(ctx context.Context) (err error) {
	j := r.job
	if r.conn, err = j.Connection(); err != nil {
		return err
	}
	if err := j.CheckFingerprint(r.conn.Connection, nil); err != nil {
		return err
	}
	if err := j.Connect(ctx); err != nil {
		return err
	}
	r.transfer = Transfer{
		Espo: j.Reader.Espo, Schema: j.Schema, Integration: j.Integration.Integration, Connection: r.conn.Connection,
		Started: j.Started, Sleep: j.Sleep, Seen: r.countItem, Pretend: !j.Setup.MayChange(r.conn.Connection),
		TooYoung: func() { r.tooYoung = true },
	}
	r.transfer.Roots, err = j.Setup.Roots()
	return err
}

// sample is a dry run, which shows the oldest records whether or not they have left.
func (r *run) sample(ctx context.Context, limit int) error {
	if err := r.open(ctx); err != nil {
		return err
	}
	r.transfer.Limit = limit
	return Preview(ctx, r.transfer)
}

func (r *run) count(ctx context.Context) error {
	j := r.job
	if err := r.recall(ctx); err != nil {
		return err
	}
	if err := r.open(ctx); err != nil {
		return err
	}
	arrived, err := r.foreseeSettling(ctx)
	if errors.Is(err, errUnconfirmed) {
		return r.askAboutDelivery(ctx)
	} else if err != nil {
		return err
	}
	each, err := r.choose(ctx, arrived)
	if err != nil || each == nil {
		return err
	}
	err = each(ctx, r.countItem)
	r.noteWaiting()
	if err != nil || j.Result.Counts.Send == 0 {
		return err
	}
	return r.checkPlace(ctx)
}

// checkPlace lets a preview foresee a missing folder or column.
func (r *run) checkPlace(ctx context.Context) (err error) {
	t := r.transfer
	if t.Pretend || t.Connection.Has(rule.TargetURL) {
		return nil
	}
	if t.Secret, err = r.job.Setup.ConnectionSecret(r.conn); err != nil {
		return err
	}
	to := openPlace(t)
	defer to.close()
	return to.check(ctx)
}

func (r *run) write(ctx context.Context, l *work.Locked) error {
	j := r.job
	r.locked = l
	err := r.open(ctx)
	if err != nil {
		return err
	}
	t := &r.transfer
	t.Entry, t.Gate, t.Memory = l.Entry.ID, j.Brake, memory{ctx, r}
	if t.Secret, err = j.Setup.ConnectionSecret(r.conn); err != nil {
		return err
	}
	if t.URL, err = j.Setup.TargetURL(r.conn); err != nil {
		return err
	}
	j.Fresh = true
	if err = r.settle(ctx); err == nil {
		err = r.send(ctx)
	}
	if errors.Is(err, errUnconfirmed) {
		return r.askAboutDelivery(ctx)
	}
	return err
}

func (r *run) send(ctx context.Context) error {
	j := r.job
	each, err := r.choose(ctx, nil)
	if err != nil || each == nil {
		return err
	}
	// The cursor itself goes back, so that the next run completes a check that stops.
	if j.Options.Check {
		j.Scope.State.Cursor = ""
	}
	err = r.transfer.send(ctx, each)
	counts := j.Result.Counts
	if r.noteWaiting(); r.transfer.Pretend && counts.Send > 0 {
		j.Note(report.Say("practice.not_sent").Count(counts.Send))
	}
	switch j.Idle = err == nil && counts.Send == 0 && len(r.told) == 0; {
	case !j.Idle || counts.Skip > 0 || r.tooYoung:
	case j.Integration.NewFor != "":
		j.Note(report.Say("outbound.nothing_new"))
	default:
		j.Note(report.Say("run.nothing_to_send"))
	}
	return err
}

// choose gives the records that leave, or nil when the run has ended with a question. arrived, unless nil,
// is a delivery that a run would find to have arrived.
func (r *run) choose(ctx context.Context, arrived *store.Delivery) (walk, error) {
	if r.job.Integration.NewFor != "" {
		return r.chooseNew(ctx, arrived)
	}
	switch {
	case r.job.Options.Check:
	case arrived != nil && arrived.Cursor != "":
		r.transfer.Cursor = arrived.Cursor
	default:
		r.transfer.Cursor = r.job.Scope.State.Cursor
	}
	return r.transfer.pull, r.dropQuestion(ctx)
}

func (r *run) countItem(item Item) error {
	j := r.job
	j.Progress(report.Say("step.sending"), j.Result.Counts.Rows(), 0)
	row := report.Row{Key: item.shownKey(), Name: item.Name, RecordID: item.RecordID, Action: report.Send}
	if item.Skipped {
		row.Action = report.Skip
	}
	if item.Skipped && r.transfer.Standing[item.RecordID] == Questioned {
		r.questioned++
	}
	for i, cell := range item.Cells {
		row.Changes = append(row.Changes, report.Change{Action: report.Send, Field: j.Integration.Mapping[i].Field, New: cell.Text})
	}
	return j.Count(row)
}

// memory is the data folder as a run's Memory.
type memory struct {
	ctx context.Context
	*run
}

func (m memory) Note(d *store.Delivery) error {
	state := m.job.Scope.State
	if state.Delivery = nil; d != nil {
		state.Delivery = new(*d)
	}
	return m.save(m.ctx, state, func(*store.Tx) {})
}

// Arrived journals a file or a table's rows in the same transaction, so that a killed run tells of them too.
func (m memory) Arrived(d store.Delivery) error {
	j, state := m.job, m.job.Scope.State
	if d.Cursor != "" {
		state.Cursor = d.Cursor
	}
	var told []report.Message
	if d.Token != "" {
		state.Delivery = &store.Delivery{Token: d.Token, To: d.To, NoReceipt: d.NoReceipt}
		told = append(told, report.Say("outbound.delivered").Count(d.Count).Because(destination(d)))
	}
	err := m.save(m.ctx, state, func(tx *store.Tx) {
		tx.NoteSent(j.Scope.ID, d.Records)
		for _, sentence := range told {
			tx.AddMessage(m.locked.Entry.ID, j.Options.Language, sentence)
		}
	})
	if err == nil {
		m.told = append(m.told, told...)
	}
	return err
}

// save changes the job's own state only once it is stored with all that goes with it, since the run's end stores that again.
func (r *run) save(ctx context.Context, state store.State, with func(*store.Tx)) error {
	err := r.locked.Update(ctx, func(tx *store.Tx) {
		tx.SaveState(r.job.Scope.ID, state)
		with(tx)
	})
	if err == nil {
		r.job.Scope.State = state
	}
	return err
}
