package espo

import (
	"cmp"
	"strings"

	"nesso/engine/report"
)

// translations is the answer of I18n, by scope.
type translations map[string]struct {
	Fields, ScopeNames map[string]string
	Options            map[string]map[string]string
}

func (t *translations) fromEspo() bool { return *t != nil }

// labels has an entry for both of Nesso's languages. One that Espo did not give reads as the language it gave.
type labels map[report.Language]translations

func pickLanguages(session *sessionAnswer, own, standard translations) labels {
	picked := labels{}
	for _, lang := range []report.Language{report.English, report.Italian} {
		picked[lang] = own
		ownFits := strings.HasPrefix(session.Language, string(lang))
		if standard != nil && !ownFits && strings.HasPrefix(session.Settings.Language, string(lang)) {
			picked[lang] = standard
		}
	}
	return picked
}

func (l labels) entity(name string) map[report.Language]string {
	found := make(map[report.Language]string, len(l))
	for lang, t := range l {
		found[lang] = cmp.Or(t["Global"].ScopeNames[name], name)
	}
	return found
}

func (l labels) field(entity, name string) map[report.Language]string {
	found := make(map[report.Language]string, len(l))
	for lang, t := range l {
		found[lang] = cmp.Or(t[entity].Fields[name], t["Global"].Fields[name], name)
	}
	return found
}

// options takes the labels of the first of places, each Scope.field, that has any.
func (l labels) options(places ...string) map[report.Language]map[string]string {
	found := make(map[report.Language]map[string]string, len(l))
	for lang, t := range l {
		for _, place := range places {
			scope, field, _ := strings.Cut(place, ".")
			if options := t[scope].Options[field]; len(options) > 0 {
				found[lang] = options
				break
			}
		}
	}
	return found
}
