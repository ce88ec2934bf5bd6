package mend

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// Apply gives an integration and its connection as a mend changes them. Making the same mend again changes nothing.
func Apply(r report.Remedy, in rule.Integration, conn rule.Connection) (rule.Integration, rule.Connection, error) {
	if !r.IsMend() || r.NeedsChoice() {
		return in, conn, report.Say("mend.incomplete")
	}
	var err error
	switch in.Mapping = slices.Clone(in.Mapping); r.Kind {
	case report.ReadAs:
		if conn.Encoding = r.Args[0]; conn.Encoding == "utf-8" {
			conn.Encoding = "" // as the form spells it
		}
	case report.DropLastRows:
		if conn.DropLast, err = strconv.Atoi(r.Args[0]); err != nil {
			err = report.Say("mend.not_a_number").With("value", r.Args[0])
		}
	case report.UseSheet:
		conn.Sheet = r.Args[0]
	case report.WriteOneByOne:
		in.NoBulk = true
	case report.UseColumn:
		err = renameColumn(&in, r.Args[0], r.Args[1])
	default:
		at := rowOf(in, r.Args[0])
		if at < 0 {
			return in, conn, report.Say("mend.no_field").With("field", r.Args[0])
		}
		mendRow(&in.Mapping[at], r)
	}
	return in, conn, err
}

func mendRow(row *rule.MappingRow, r report.Remedy) {
	switch r.Kind {
	case report.LookUpByCode:
		row.KeyOf = r.Args[1]
	case report.MapValue:
		row.Transform = withPair(row.Transform, r.Args[1], r.Args[2])
	case report.ReadDatesAs:
		if !hasStep(row.Transform, "date") {
			row.Transform = followedBy(row.Transform, r.Args[1])
		}
	case report.AllowEmpty:
		row.Required = false
	case report.AllowDuplicates:
		row.Unique = new(false)
	case report.SkipBadCells:
		row.OnBad = rule.SkipCell
	}
}

func followedBy(t rule.Transform, step string) rule.Transform {
	if strings.TrimSpace(string(t)) == "" {
		return rule.Transform(step)
	}
	return t + " | " + rule.Transform(step)
}

// withPair has a chain translate one of its own results. The pair joins a map that ends the chain, unless that
// map is what gives the value.
func withPair(t rule.Transform, from, to string) rule.Transform {
	pair, key := quote(from)+"="+quote(to), strings.ToLower(strings.TrimSpace(from))
	steps, _ := t.Steps() // a saved transform can be read
	if len(steps) == 0 || steps[len(steps)-1].Name != "map" {
		return followedBy(t, "map("+pair+")")
	}
	last := steps[len(steps)-1]
	mapped, listed := last.Values[key]
	switch {
	case listed && mapped == to:
		return t
	case listed || last.Otherwise != nil || slices.ContainsFunc(slices.Collect(maps.Values(last.Values)), func(v string) bool { return strings.EqualFold(v, from) }):
		return followedBy(t, "map("+pair+")")
	}
	return rule.Transform(strings.TrimSuffix(strings.TrimSpace(string(t)), ")") + ", " + pair + ")")
}

var escapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`)

// quote spells a text for a transform or an expression.
func quote(text string) string { return `"` + escapes.Replace(text) + `"` }
