package alert

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// growthWait is the least time between two alerts of a trouble that grows, so that a busy webhook is no flood.
const growthWait = 6 * time.Hour

// trouble is one thing that is wrong for one integration, from when it is noticed until its end has been told.
type trouble struct {
	Kind        kind      `json:"kind"`
	Integration string    `json:"integration,omitempty"`
	Since       time.Time `json:"since"`
	Told        bool      `json:"told"`
	// Grown is true when a trouble that was told has to be told again.
	Grown bool      `json:"grown,omitempty"`
	Ended time.Time `json:"ended,omitzero"`
	// Cause is the same for the failures that one alert stands for. It is emptied once that cause is seen to
	// have ended, so that an integration that only runs tomorrow does not hide another outage today.
	Cause string `json:"cause,omitempty"`
	// failure may quote a customer, so it is never stored. After a restart the journal has it.
	failure report.Message
}

func (t trouble) isFailure() bool { return t.Kind == espoFails || t.Kind == runFails }

func (t trouble) ended() bool { return !t.Ended.IsZero() }

func failureOf(id string, source rule.Connection, failure report.Message, now time.Time) trouble {
	t := trouble{Kind: espoFails, Integration: id, Since: now, Cause: espoAsCause, failure: failure}
	area, _, _ := strings.Cut(failure.Code, ".")
	if area == "espo" || failure.Is(report.Say("config.other_espo")) || failure.Is(report.Say("config.espo_secret")) {
		return t
	}
	place := source.Address
	if place == "" {
		place = source.Path + source.URL
	}
	t.Kind, t.Cause = runFails, fmt.Sprintf("%s %.8x", failure.Code, sha256.Sum256([]byte(place)))
	return t
}

type troubles []trouble

func (all troubles) has(match func(trouble) bool) bool { return slices.ContainsFunc(all, match) }

// add keeps one trouble of a kind for an integration. One that is back before its end was told goes on as it
// was, and a failure whose cause was told needs no telling.
func (all *troubles) add(t trouble) {
	for i, old := range *all {
		if old.Integration == t.Integration && old.Kind == t.Kind {
			if old.ended() {
				t.Told = true
				(*all)[i] = t
			}
			return
		}
	}
	t.Told = t.Cause != "" && all.has(func(old trouble) bool { return old.Told && old.Cause == t.Cause })
	*all = append(*all, t)
}

// recovered is true once a run has ended without an error since a moment.
func recovered(state report.IntegrationState, since time.Time) bool {
	return state.LastStatus != report.Failed && !state.LastAttempt.Before(since.Truncate(time.Millisecond))
}

func (s Situation) cleared(t trouble) bool {
	state, exists := s.stateOf(t.Integration)
	switch {
	case t.Kind == cannotHear:
		return !s.CannotListen
	case !exists:
		return true
	case t.isFailure():
		return recovered(state, t.Since)
	case t.Kind == rejected:
		return state.LastStatus == report.OK || state.LastStatus == report.Suspect
	}
	holds := t.Kind.description().holds
	return holds == nil || !holds(state)
}

// causeEnded is true also when Espo has answered any other integration.
func (s Situation) causeEnded(t trouble) bool {
	answered := func(state report.IntegrationState) bool { return recovered(state, t.Since) }
	return s.cleared(t) || (t.Kind == espoFails && slices.ContainsFunc(s.Overview.Integrations, answered))
}

// follow ends the troubles that have cleared, and adds those that the states show. A run under way is left to end,
// so that its counts are whole.
func (all *troubles) follow(s Situation, now time.Time) {
	all.endCleared(s, now)
	if s.CannotListen {
		all.add(trouble{Kind: cannotHear, Since: now})
	}
	for _, state := range s.Overview.Integrations {
		for _, d := range kinds {
			if d.holds != nil && d.holds(state) && !state.Running && (d.kind != late || !all.explainLateness(state)) {
				all.add(trouble{Kind: d.kind, Integration: state.ID, Since: now})
			}
		}
	}
	for i, t := range *all {
		state, _ := s.stateOf(t.Integration)
		newest := t.Kind.description().newest
		if t.Told && !t.ended() && !state.Running && newest != nil && newest(state).After(t.Since) && now.Sub(t.Since) >= growthWait {
			(*all)[i].Since, (*all)[i].Grown = now, true
		}
	}
}

func (all *troubles) endCleared(s Situation, now time.Time) {
	ended := map[string]bool{}
	for _, t := range *all {
		ended[t.Cause] = ended[t.Cause] || s.causeEnded(t)
	}
	// Nobody waits for the end of what was never told, or of an integration that has been removed.
	*all = slices.DeleteFunc(*all, func(t trouble) bool {
		_, exists := s.stateOf(t.Integration)
		return s.cleared(t) && (!t.Told || (!exists && t.Integration != ""))
	})
	for i, t := range *all {
		if ended[t.Cause] {
			(*all)[i].Cause = ""
		}
		if s.cleared(t) && !t.ended() {
			(*all)[i].Ended = now
		}
	}
}

func (all troubles) explainLateness(state report.IntegrationState) bool {
	return all.has(func(t trouble) bool {
		return !t.ended() && (t.Cause == espoAsCause || (t.Integration == state.ID && t.Kind.description().holdsInput))
	})
}

// takeNews gives the troubles that have begun, grown or ended, once the first of them has been so for gather.
// They count as told from then on.
func (all *troubles) takeNews(now time.Time) (news troubles) {
	isNews := func(t trouble) bool { return !t.Told || t.Grown || t.ended() }
	if !all.has(func(t trouble) bool {
		if t.ended() {
			t.Since = t.Ended
		}
		return isNews(t) && now.Sub(t.Since).Abs() >= gather
	}) {
		return nil
	}
	for i, t := range *all {
		if isNews(t) {
			news = append(news, t)
			(*all)[i].Told, (*all)[i].Grown = true, false
			if t.Kind.description().newest != nil {
				(*all)[i].Since = now // the alert counts all that has come until now
			}
		}
	}
	*all = slices.DeleteFunc(*all, trouble.ended)
	return news
}
