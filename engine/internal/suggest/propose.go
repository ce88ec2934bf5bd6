package suggest

import (
	"slices"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// claim is a column's wish for a field.
type claim struct {
	field    candidate
	strength strength
}

// Propose gives one row for each column, in order. A row's field is empty when the header is not known, when
// it fits two fields, or when another column fits the field as well or better.
func Propose(columns []string, fields []report.Field, lang report.Language) []rule.MappingRow {
	t := newTarget(fields, lang)
	claims := make([]claim, len(columns))
	for n, column := range columns {
		if found, s := t.forHeader(column); len(found) == 1 {
			claims[n] = claim{found[0], s}
		}
	}
	t.settleByContext(columns, claims)

	rows := make([]rule.MappingRow, len(columns))
	for n, column := range columns {
		rows[n] = rule.MappingRow{Column: column}
		if wins(claims, n) {
			rows[n] = t.fill(rows[n], claims[n].field)
		}
	}
	return rows
}

func wins(claims []claim, n int) bool {
	for other, c := range claims {
		if other != n && c.field.Name == claims[n].field.Name && c.strength >= claims[n].strength {
			return false
		}
	}
	return claims[n].field.Name != ""
}

// settleByContext handles the headers whose meaning depends on the other columns.
func (t target) settleByContext(columns []string, claims []claim) {
	claimed := func(field string) bool {
		return slices.ContainsFunc(claims, func(c claim) bool { return c.field.Name == field })
	}
	name, hasName := t.named("name")
	_, hasAccount := t.named("account")
	nameless, surnames := hasName && !claimed("name"), len(t.strongest(columns, lastName)) > 0
	for n, column := range columns {
		switch m := t.read(column).meaning; {
		case claims[n].field.own:
		// "Nome" is a first name beside "Cognome", and a whole name without it.
		case m == anyName && surnames != (t.shape == person):
			claims[n] = claim{}
		// Many exports call a customer's or an article's name its description.
		case m == description && nameless:
			claims[n] = claim{name, exact}
		// Espo keeps a contact's title on the link to the company.
		case claims[n].field.Name == "title" && hasAccount && !claimed("account"):
			claims[n] = claim{}
		}
	}
}

// MatchBy names the mapped fields by which a new row may turn out to be a record that is already in Espo.
// A name is the last resort, since two businesses may share one.
func MatchBy(rows []rule.MappingRow, fields []report.Field) []string {
	t := newTarget(fields, report.Italian)
	var sure, names []string
	for _, row := range rows {
		switch c, known := t.named(row.Field); {
		case !known:
		case t.identifies(c), t.serves(c, anyCode), t.shape == person && t.serves(c, email):
			sure = append(sure, c.Name)
		case c.Name == "name" && t.shape != deal:
			names = append(names, c.Name)
		}
	}
	if len(sure) > 0 {
		return sure
	}
	return names
}
