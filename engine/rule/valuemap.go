package rule

import (
	"slices"
	"strings"
)

// ValueMap is a Transform taken apart at its last map step. One with no such step is all Before.
type ValueMap struct {
	Before, After Transform
	// Pairs are in the order and the spelling in which they were written.
	Pairs []Pair
	// Otherwise is what the other filled cells become; nil lets them pass.
	Otherwise *string
}

// Pair is one line of a ValueMap.
type Pair struct{ From, To string }

// MapKey is the spelling by which a map step compares values.
func MapKey(value string) string { return strings.ToLower(strings.TrimSpace(value)) }

// ValueMap takes the chain apart. The error is that of Steps.
func (t Transform) ValueMap() (ValueMap, error) {
	if _, err := t.Steps(); err != nil {
		return ValueMap{}, err
	}
	m, text := ValueMap{Before: t}, strings.TrimSpace(string(t))
	// Steps has read all of it, so nothing below can fail.
	for scan := (stepScanner{rest: text}); !scan.done(); scan.take("|") {
		before := strings.TrimSuffix(text, scan.rest)
		name := scan.until("(|, \t\n")
		args, _ := scan.arguments()
		if !strings.EqualFold(name, "map") {
			continue
		}
		m = ValueMap{Before: withoutBars(before), After: withoutBars(scan.rest)}
		for _, arg := range args {
			if arg.otherwise {
				m.Otherwise = &arg.text
			} else {
				m.Pairs = append(m.Pairs, Pair{arg.key, arg.text})
			}
		}
	}
	return m, nil
}

func withoutBars(steps string) Transform {
	return Transform(strings.TrimSpace(strings.Trim(strings.TrimSpace(steps), "|")))
}

// Transform puts the chain together again, with no map step if that would do nothing.
func (m ValueMap) Transform() Transform {
	var args []string
	for _, pair := range m.Pairs {
		args = append(args, Quoted(pair.From)+"="+Quoted(pair.To))
	}
	if m.Otherwise != nil {
		args = append(args, "*="+Quoted(*m.Otherwise))
	}
	if len(args) == 0 {
		return m.Before.Then(m.After)
	}
	return m.Before.Then(Transform("map(" + strings.Join(args, ", ") + ")")).Then(m.After)
}

// Then chains two transforms, either of which may be empty.
func (t Transform) Then(next Transform) Transform {
	parts := []string{strings.TrimSpace(string(t)), strings.TrimSpace(string(next))}
	return Transform(strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), " | "))
}

var stepEscaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\t", `\t`)

// Quoted spells any text as a step's argument.
func Quoted(text string) string { return `"` + stepEscaper.Replace(text) + `"` }
