package alert

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"nesso/engine/report"
	"nesso/engine/rule"
)

type kind string

const (
	espoFails   kind = "espo"
	runFails    kind = "failed"
	rejected    kind = "rejected"
	late        kind = "late"
	closesWait  kind = "closes"
	cannotHear  kind = "listener"
	espoAsCause      = string(espoFails)
)

// trouble is one thing that is wrong for one integration, from when it is noticed until it clears.
type trouble struct {
	Kind        kind      `json:"kind"`
	Integration string    `json:"integration,omitempty"`
	Since       time.Time `json:"since"`
	Told        bool      `json:"told"`
	// Cause is the same for the failures that one alert stands for. It is emptied once that cause is seen to
	// have ended, so that an integration that only runs tomorrow does not hide another outage today.
	Cause string `json:"cause,omitempty"`
}

func (t trouble) isFailure() bool { return t.Kind == espoFails || t.Kind == runFails }

func failureOf(id string, source rule.Connection, failure report.Message, now time.Time) trouble {
	area, _, _ := strings.Cut(failure.Code, ".")
	if area == "espo" || failure.Is(report.Say("config.other_espo")) || failure.Is(report.Say("config.espo_secret")) {
		return trouble{Kind: espoFails, Integration: id, Since: now, Cause: espoAsCause}
	}
	place := source.Address
	if place == "" {
		place = source.Path + source.URL
	}
	return trouble{Kind: runFails, Integration: id, Since: now, Cause: fmt.Sprintf("%s %.8x", failure.Code, sha256.Sum256([]byte(place)))}
}

type troubles []trouble

func (all troubles) has(match func(trouble) bool) bool { return slices.ContainsFunc(all, match) }

// add keeps one trouble of a kind for an integration. A failure whose cause was told needs no telling.
func (all *troubles) add(t trouble) {
	if all.has(func(old trouble) bool { return old.Integration == t.Integration && old.Kind == t.Kind }) {
		return
	}
	t.Told = t.Cause != "" && all.has(func(old trouble) bool { return old.Told && old.Cause == t.Cause })
	*all = append(*all, t)
}

// situation is how things stand at one look.
type situation struct {
	states       map[string]report.IntegrationState
	cannotListen bool
}

// recovered is true once a run has ended without an error since a moment.
func recovered(state report.IntegrationState, since time.Time) bool {
	return state.LastStatus != report.Failed && !state.LastAttempt.Before(since.Truncate(time.Millisecond))
}

func (s situation) cleared(t trouble) bool {
	state, exists := s.states[t.Integration]
	switch {
	case t.Kind == cannotHear:
		return !s.cannotListen
	case !exists:
		return true
	case t.isFailure():
		return recovered(state, t.Since)
	case t.Kind == rejected:
		return state.LastStatus == report.OK
	case t.Kind == late:
		return !state.Late
	}
	return state.Closes == 0
}

// causeEnded is true also when Espo has answered any other integration.
func (s situation) causeEnded(t trouble) bool {
	answered := func(state report.IntegrationState) bool { return recovered(state, t.Since) }
	return s.cleared(t) || (t.Kind == espoFails && slices.ContainsFunc(slices.Collect(maps.Values(s.states)), answered))
}

// follow drops the troubles that have cleared, and adds those that the states show.
func (all *troubles) follow(s situation, now time.Time) {
	ended := map[string]bool{}
	for _, t := range *all {
		ended[t.Cause] = ended[t.Cause] || s.causeEnded(t)
	}
	*all = slices.DeleteFunc(*all, s.cleared)
	for i, t := range *all {
		if ended[t.Cause] {
			(*all)[i].Cause = ""
		}
	}
	note := func(wrong bool, what kind, id string) {
		if wrong {
			all.add(trouble{Kind: what, Integration: id, Since: now})
		}
	}
	note(s.cannotListen, cannotHear, "")
	for id, state := range s.states {
		explained := all.has(func(t trouble) bool { return t.Cause == espoAsCause || (t.isFailure() && t.Integration == id) })
		note(state.LastStatus == report.FileRejected, rejected, id)
		note(state.Late && !explained && !state.Running && state.LastStatus != report.FileRejected, late, id)
		note(state.Closes > 0, closesWait, id)
	}
}

// tell marks the new troubles as told and gives their sentences, once the first of them has lasted for gather.
func (all troubles) tell(s situation, now time.Time) []report.Message {
	if !all.has(func(t trouble) bool { return !t.Told && now.Sub(t.Since).Abs() >= gather }) {
		return nil
	}
	counts := map[kind]int{}
	for i, t := range all {
		switch {
		case t.Told:
		case t.Kind == closesWait:
			counts[t.Kind] += s.states[t.Integration].Closes
		default:
			counts[t.Kind]++
		}
		all[i].Told = true
	}
	var sentences []report.Message
	for _, wording := range wordings {
		if n := counts[wording.kind]; n > 0 {
			sentences = append(sentences, wording.sentence.Count(n))
		}
	}
	return sentences
}

var wordings = []struct {
	kind     kind
	sentence report.Message
}{
	{espoFails, report.Say("alert.espo")},
	{runFails, report.Say("alert.failed")},
	{rejected, report.Say("alert.rejected")},
	{late, report.Say("alert.late")},
	{closesWait, report.Say("alert.closes")},
	{cannotHear, report.Say("alert.listener")},
}
