package work

import (
	"sync"
	"time"

	"nesso/engine/report"
)

// paceKnownAfter keeps the first few requests from setting the estimate.
const paceKnownAfter = 3 * time.Second

// meter is how far the job's current step is. Writes report to it from several goroutines.
type meter struct {
	sync.Mutex
	report.Progress
	started time.Time
}

// Progress tells how far a step is. A step begins with a done of 0.
func (j *Job) Progress(step report.Message, done, total int) {
	j.advance(func(m *meter) {
		if done == 0 || !step.Is(m.Step) {
			m.started = j.Now()
		}
		m.Step, m.Done, m.Total = step, done, total
	})
}

// batchEnded takes the place of what landed has counted meanwhile, and adds the rows that needed no request.
func (j *Job) batchEnded(done int, wrote bool) {
	j.advance(func(m *meter) {
		if m.Done = max(m.Done, min(done, m.Total)); wrote && j.Result != nil {
			c := j.Result.Counts
			m.Written = report.Counts{Create: c.Create, Update: c.Update, Reopen: c.Reopen, Close: c.Close, Reject: c.Reject}
		}
	})
}

// landed counts one write at once, since a batch of them may take a minute.
func (j *Job) landed(action report.Action) {
	j.advance(func(m *meter) {
		if m.Done < m.Total {
			m.Done++
		}
		switch action {
		case report.Create:
			m.Written.Create++
		case report.Update:
			m.Written.Update++
		}
	})
}

func (j *Job) advance(change func(*meter)) {
	if j.Options.Progress == nil {
		return
	}
	m := &j.meter
	m.Lock()
	defer m.Unlock()
	change(m)
	m.Left = 0
	if spent := j.Now().Sub(m.started); m.Done > 0 && m.Done < m.Total && spent >= paceKnownAfter {
		m.Left = spent / time.Duration(m.Done) * time.Duration(m.Total-m.Done)
	}
	j.Options.Progress(m.Progress)
}
