package alert

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"nesso/engine"
	"nesso/engine/report"
)

const (
	// A delivery that fails is tried again after firstWait, then after twice as long each time.
	firstWait = time.Minute
	maxWait   = 30 * time.Minute
	// maxUnsent is how many alerts are kept while a channel is down. The oldest give way.
	maxUnsent = 20
)

// channel is the chat or the mail. Each has a queue of its own, so that one that is down does not hold up the other.
type channel struct {
	name   string
	send   func(ctx context.Context, settings *engine.Engine, text string) error
	queued chan struct{}
	// These two belong to the alerter's mutex.
	on     bool
	unsent *[]string
}

func newChannel(name string, unsent *[]string, send func(context.Context, *engine.Engine, string) error) *channel {
	return &channel{name: name, send: send, queued: make(chan struct{}, 1), unsent: unsent}
}

func (a *Alerter) use(c *channel, on bool) {
	if c.on = on; !on {
		*c.unsent = nil
		delete(a.Faults, c.name)
	}
}

func (c *channel) queue(text string) {
	if !c.on {
		return
	}
	*c.unsent = append((*c.unsent)[max(0, len(*c.unsent)+1-maxUnsent):], text)
	select {
	case c.queued <- struct{}{}:
	default:
	}
}

// Deliver sends the alerts in order until ctx ends, apart from Look so that a slow server holds up nothing.
func (a *Alerter) Deliver(ctx context.Context) {
	var both sync.WaitGroup
	both.Go(func() { a.deliver(ctx, a.chat) })
	both.Go(func() { a.deliver(ctx, a.mail) })
	both.Wait()
}

func (a *Alerter) deliver(ctx context.Context, c *channel) {
	for wait := firstWait; ctx.Err() == nil; {
		var again <-chan time.Time
		if a.sendAll(ctx, c) {
			wait = firstWait
		} else {
			again, wait = time.After(wait), min(2*wait, maxWait)
		}
		select {
		case <-ctx.Done():
		case <-c.queued:
		case <-again:
		}
	}
}

// sendAll says whether the queue is now empty.
func (a *Alerter) sendAll(ctx context.Context, c *channel) bool {
	for text := a.oldest(c); text != ""; text = a.oldest(c) {
		err := c.send(ctx, a.options.Engine, text)
		if (err != nil && ctx.Err() != nil) || !a.noteOutcome(c, text, err) {
			return false
		}
	}
	return true
}

func (a *Alerter) oldest(c *channel) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(*c.unsent) == 0 {
		return ""
	}
	return (*c.unsent)[0]
}

func (a *Alerter) noteOutcome(c *channel, text string, err error) (sent bool) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	defer a.save()
	delete(a.Faults, c.name)
	if err != nil {
		cause := report.Explain(err)
		a.Faults[c.name] = cause
		a.options.Log.Error("cannot deliver an alert", "by", c.name, "cause", cause.Code, "status", cause.Args["status"])
	}
	// Another try would give the other recipients the same mail again.
	sent = err == nil || errors.Is(err, errSomeRefused)
	if sent && len(*c.unsent) > 0 && (*c.unsent)[0] == text {
		*c.unsent = (*c.unsent)[1:]
	}
	return sent
}

// Undelivered says why the last alerts of a data folder did not arrive.
func Undelivered(dir string) (faults []report.Message) {
	m, _ := recall(dir)
	for _, name := range slices.Sorted(maps.Keys(m.Faults)) {
		faults = append(faults, report.Say("alert.undelivered").Because(m.Faults[name]))
	}
	return faults
}

// Test sends a test to the chat and the mail, whichever are set up, even in part.
func Test(ctx context.Context, e *engine.Engine, now time.Time, lang report.Language) error {
	settings, err := e.Settings(ctx)
	if err != nil {
		return err
	}
	text, mails := titleAt(now, lang)+"\n"+report.Say("alert.test").In(lang), settings.MailServer+settings.MailTo != ""
	if !mails && settings.AlertURL == "" {
		return errNoChannel
	}
	var mailErr, postErr error
	if mails {
		mailErr = Network{}.mail(ctx, e, report.Say("alert.subject.test").In(lang)+"\n"+text)
	}
	if settings.AlertURL != "" {
		postErr = Network{}.post(ctx, e, text)
	}
	return cmp.Or(ctx.Err(), mailErr, postErr)
}

var errNoChannel = report.Say("alert.no_address")
