// Package alert tells a person, once, of each trouble in automatic runs. It sends only fixed sentences
// and counts, never a customer's data.
package alert

import (
	"bytes"
	"context"
	"encoding/json"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/natefinch/atomic"

	"nesso/engine"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	memoryFile = "alerts.json"
	// gather is the wait before an alert. Troubles that begin within it share one alert, and one that ends within it sends none.
	gather = 20 * time.Second
	// A post that fails is tried again after firstWait, then after twice as long each time.
	firstWait = time.Minute
	maxWait   = 30 * time.Minute
	// maxUnsent is how many alerts are kept while the address cannot be reached. The oldest give way.
	maxUnsent = 20
)

// Options are the alerter's surroundings. Only Transport may be nil.
type Options struct {
	Engine    *engine.Engine
	Now       func() time.Time
	Language  func(context.Context) report.Language
	Log       *slog.Logger
	Notify    func(title, text string)
	Transport http.RoundTripper
}

// memory outlives a restart, so that nothing is told twice or lost.
type memory struct {
	Troubles troubles `json:"troubles"`
	Unsent   []string `json:"unsent"`
}

// Alerter is safe for concurrent use.
type Alerter struct {
	options Options
	path    string
	queued  chan struct{}

	mutex sync.Mutex
	memory
	saved []byte
}

// New picks up what an earlier process had told.
func New(options Options) *Alerter {
	a := &Alerter{options: options, path: filepath.Join(options.Engine.Dir(), memoryFile), queued: make(chan struct{}, 1)}
	if a.saved, _ = os.ReadFile(a.path); json.Unmarshal(a.saved, &a.memory) != nil {
		a.memory = memory{} // at worst a trouble is told again
	}
	return a
}

// Failed notes an automatic run's error, for the next Look.
func (a *Alerter) Failed(id string, source rule.Connection, failure report.Message) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.Troubles.add(failureOf(id, source, failure, a.options.Now()))
	a.save()
}

// Look tells of new troubles. cannotListen says that calls are expected and the listener has no port.
func (a *Alerter) Look(ctx context.Context, overview report.Overview, settings report.Settings, cannotListen bool) {
	s := situation{states: map[string]report.IntegrationState{}, cannotListen: cannotListen}
	for _, state := range overview.Integrations {
		s.states[state.ID] = state
	}
	if title, text := a.compose(ctx, s, settings); text != "" && settings.AlertDesktop {
		a.options.Notify(title, text)
	}
}

func (a *Alerter) compose(ctx context.Context, s situation, settings report.Settings) (title, text string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	defer a.save()
	now := a.options.Now()
	a.Troubles.follow(s, now)
	if settings.AlertURL == "" {
		a.Unsent = nil
		if !settings.AlertDesktop {
			return "", ""
		}
	}
	sentences := a.Troubles.tell(s, now)
	if len(sentences) == 0 {
		return "", ""
	}
	lang := a.options.Language(ctx)
	var lines []string
	for _, sentence := range sentences {
		a.options.Log.Warn("alert", "about", sentence.Code)
		lines = append(lines, sentence.In(lang))
	}
	title, text = Title(now, lang), strings.Join(lines, "\n")
	if settings.AlertURL != "" {
		a.Unsent = append(a.Unsent[max(0, len(a.Unsent)+1-maxUnsent):], title+"\n"+text)
		select {
		case a.queued <- struct{}{}:
		default:
		}
	}
	return title, text
}

// Title includes the time, since an alert may be delivered much later.
func Title(now time.Time, lang report.Language) string {
	return report.Say("alert.title").With("when", lang.Time(now)).In(lang)
}

func (a *Alerter) save() {
	data, _ := json.Marshal(a.memory)
	if bytes.Equal(data, a.saved) {
		return
	}
	if err := atomic.WriteFile(a.path, bytes.NewReader(data)); err != nil {
		a.options.Log.Error("cannot keep the alerts that were told", "error", err)
	}
	a.saved = data
}

// Deliver posts the alerts in order until ctx ends, apart from Look so that a slow address holds up nothing.
func (a *Alerter) Deliver(ctx context.Context) {
	for wait := firstWait; ctx.Err() == nil; {
		var again <-chan time.Time
		if err := a.postAll(ctx); err == nil {
			wait = firstWait
		} else if ctx.Err() == nil {
			cause := report.Explain(err)
			a.options.Log.Error("cannot post an alert", "cause", cause.Code, "status", cause.Args["status"], "again_in", wait.String())
			again, wait = time.After(wait), min(2*wait, maxWait)
		}
		select {
		case <-ctx.Done():
		case <-a.queued:
		case <-again:
		}
	}
}

func (a *Alerter) postAll(ctx context.Context) error {
	for text := a.nextUnsent(""); text != ""; text = a.nextUnsent(text) {
		address, err := a.options.Engine.AlertAddress(ctx)
		if err != nil || address == "" {
			return err
		}
		if err := Post(ctx, a.options.Transport, address, text); err != nil {
			return err
		}
	}
	return nil
}

// nextUnsent forgets the alert that was just sent, and gives the oldest that is left, or "".
func (a *Alerter) nextUnsent(sent string) string {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	if len(a.Unsent) > 0 && a.Unsent[0] == sent {
		a.Unsent = a.Unsent[1:]
		a.save()
	}
	if len(a.Unsent) == 0 {
		return ""
	}
	return a.Unsent[0]
}
