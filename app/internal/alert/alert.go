// Package alert tells a person, once, of each trouble in automatic runs, and again when it has ended. It also
// writes the morning mail. Both name integrations and causes, and never a customer's data.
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
)

// Options are the alerter's surroundings.
type Options struct {
	Engine   *engine.Engine
	Now      func() time.Time
	Language func(context.Context) report.Language
	Log      *slog.Logger
	// Notify is nil where there is no desktop.
	Notify  func(title, text string)
	Network Network
}

// Network is the way out. The zero value is the real one.
type Network struct {
	Posts http.RoundTripper
	// Mail stands in for the mail server.
	Mail func(subject, text string) error
}

// memory outlives a restart, so that nothing is told twice or lost.
type memory struct {
	Troubles troubles `json:"troubles"`
	// An unsent text has its title, or its subject, on the first line.
	UnsentPosts []string `json:"unsent"`
	UnsentMail  []string `json:"unsent_mail"`
	// Faults says, by channel, why its last delivery failed.
	Faults      map[string]report.Message `json:"faults,omitempty"`
	LastMorning time.Time                 `json:"last_morning,omitzero"`
}

// Alerter is safe for concurrent use.
type Alerter struct {
	options    Options
	chat, mail *channel
	// morningDue is when a look first found today's morning mail due. Only Look uses it.
	morningDue time.Time

	mutex sync.Mutex
	memory
	saved []byte
}

// New picks up what an earlier process had told.
func New(options Options) *Alerter {
	a := &Alerter{options: options}
	a.memory, a.saved = recall(options.Engine.Dir())
	a.chat = newChannel("chat", &a.UnsentPosts, options.Network.post)
	a.mail = newChannel("mail", &a.UnsentMail, options.Network.mail)
	return a
}

func recall(dir string) (m memory, saved []byte) {
	if saved, _ = os.ReadFile(filepath.Join(dir, memoryFile)); json.Unmarshal(saved, &m) != nil {
		m = memory{} // at worst a trouble is told again
	}
	if m.Faults == nil {
		m.Faults = map[string]report.Message{}
	}
	return m, saved
}

func (a *Alerter) save() {
	data, _ := json.Marshal(a.memory)
	if bytes.Equal(data, a.saved) {
		return
	}
	if err := atomic.WriteFile(filepath.Join(a.options.Engine.Dir(), memoryFile), bytes.NewReader(data)); err != nil {
		a.options.Log.Error("cannot keep the alerts that were told", "error", err)
	}
	a.saved = data
}

// Failed notes an automatic run's error, for the next Look.
func (a *Alerter) Failed(id string, source rule.Connection, failure report.Message) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	a.Troubles.add(failureOf(id, source, failure, a.options.Now()))
	a.save()
}

// Situation is how things stand at one look.
type Situation struct {
	Config   rule.Config
	Overview report.Overview
	Settings report.Settings
	// CannotListen says that calls are expected and the listener has no port.
	CannotListen bool
}

func (s Situation) stateOf(id string) (state report.IntegrationState, exists bool) {
	for _, state := range s.Overview.Integrations {
		if state.ID == id {
			return state, true
		}
	}
	return state, false
}

// Look tells of the troubles that have begun or ended, and sends the morning mail when it is due.
func (a *Alerter) Look(ctx context.Context, s Situation) {
	w := writer{Situation: s, engine: a.options.Engine, lang: a.options.Language(ctx)}
	desktop := s.Settings.AlertDesktop && a.options.Notify != nil
	if title, text := a.tell(ctx, w, desktop); text != "" && desktop {
		a.options.Notify(title, forDesktop.Replace(text))
	}
	a.lookAtMorning(ctx, w)
}

// On Windows a notification is a string in a PowerShell script, where $ runs a command and a curly quote ends the string.
var forDesktop = strings.NewReplacer("$", "＄", "“", "«", "”", "»", "„", "«")

func (a *Alerter) tell(ctx context.Context, w writer, desktop bool) (title, text string) {
	a.mutex.Lock()
	defer a.mutex.Unlock()
	defer a.save()
	now := a.options.Now()
	a.Troubles.follow(w.Situation, now)
	a.use(a.chat, w.Settings.AlertURL != "")
	a.use(a.mail, w.Settings.Mails())
	if !a.chat.on && !a.mail.on && !desktop {
		return "", ""
	}
	news := a.Troubles.takeNews(now)
	if len(news) == 0 {
		return "", ""
	}
	for _, t := range news {
		a.options.Log.Warn("alert", "about", t.Kind, "integration", t.Integration, "ended", t.ended())
	}
	title, text = titleAt(now, w.lang), w.alert(ctx, news, a.Troubles)
	a.chat.queue(title + "\n" + text)
	a.mail.queue(w.subject(news) + "\n" + title + "\n\n" + text)
	return title, text
}

// titleAt includes the time, since an alert may be delivered much later.
func titleAt(now time.Time, lang report.Language) string {
	return report.Say("alert.title").With("when", lang.Time(now)).In(lang)
}
