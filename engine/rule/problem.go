package rule

import (
	"slices"
	"strings"

	"nesso/engine/report"
)

// Problem is something to mend in a connection or an integration.
type Problem struct {
	// Key is the YAML key that it concerns, such as "path" or "close.field". A list's index counts from
	// zero: "mapping.2.field" is Mapping[2].Field.
	Key     string
	Message report.Message
}

type problems []Problem

func (p *problems) add(key string, m report.Message) { *p = append(*p, Problem{key, m}) }

func (p *problems) addIf(wrong bool, key string, m report.Message) {
	if wrong {
		p.add(key, m)
	}
}

func (p *problems) id(id string) {
	switch {
	case id == "":
		p.add("id", report.Say("rule.id.missing"))
	case !idForm.MatchString(id):
		p.add("id", report.Say("rule.id.form").With("id", id).With("example", NewID(id, nil)))
	}
}

func (p *problems) choice(key, value string, choices ...string) {
	if slices.Contains(choices, value) {
		return
	}
	m := report.Say("rule.choice.unknown").With("value", value)
	if value == "" {
		m = report.Say("rule.choice.missing")
	}
	p.add(key, m.With("key", lastName(key)).With("choices", strings.Join(choices, ", ")))
}

func (p *problems) upTo(key string, value *int, highest int) {
	p.addIf(value != nil && (*value < 0 || *value > highest), key,
		report.Say("rule.number.range").With("key", lastName(key)).Num("max", highest))
}

func lastName(key string) string { return key[strings.LastIndex(key, ".")+1:] }

func blank(text string) bool { return strings.TrimSpace(text) == "" }
