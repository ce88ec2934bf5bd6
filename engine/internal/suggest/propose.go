package suggest

import (
	"slices"
	"strings"

	"nesso/engine/report"
	"nesso/engine/rule"
)

// claim is a column's wish for a field.
type claim struct {
	field    candidate
	strength strength
	// filled counts the column's cells that say something.
	filled int
	// keyOf is the integration whose codes the column holds.
	keyOf string
}

// propose gives one row for each column, in order. A row's field is empty when the column is not known, when
// it fits two fields, or when another column fits the field as well or better. links are claims made beforehand.
func (t target) propose(sample report.Sample, links map[int]claim) []rule.MappingRow {
	columns := sample.Columns
	claims := make([]claim, len(columns))
	for n, column := range columns {
		if link, ok := links[n]; ok {
			claims[n] = link
		} else if found, s := t.forHeader(column); len(found) == 1 {
			claims[n] = claim{field: found[0], strength: s}
		}
	}
	t.settleByContext(columns, claims)
	for n := range claims {
		claims[n].filled = len(filled(sample.Rows, n))
	}

	rows := make([]rule.MappingRow, len(columns))
	for n, column := range columns {
		rows[n] = rule.MappingRow{Column: column}
		if wins(claims, n) {
			rows[n] = t.fill(rule.MappingRow{Column: column, KeyOf: claims[n].keyOf}, claims[n].field)
		}
	}
	t.joinHouseNumber(columns, rows)
	t.spareCustomersWithNoCompany(sample.File, rows)
	return rows
}

// joinHouseNumber adds a column of house numbers to the street, since Espo has one field for both.
func (t target) joinHouseNumber(columns []string, rows []rule.MappingRow) {
	numbers := t.strongest(columns, houseNumber)
	if len(numbers) != 1 || rows[numbers[0]].Field != "" || strings.ContainsAny(columns[numbers[0]], `"\`) {
		return
	}
	for n, row := range rows {
		if row.Field != "" && t.read(row.Column).meaning == street {
			rows[n].Transform = rule.Transform(`join(" ", "` + columns[numbers[0]] + `")`)
		}
	}
}

// spareCustomersWithNoCompany lets in a customer who is a person and whose company Espo lacks. Such a list names
// the company in passing, and no other list brings it.
func (t target) spareCustomersWithNoCompany(file string, rows []rule.MappingRow) {
	for n, row := range rows {
		if row.Field == "account" && row.KeyOf == "" && !row.Required && t.shape == person && t.sortOfFile(file) == accounts {
			rows[n].OnBad = rule.SkipCell
		}
	}
}

func wins(claims []claim, n int) bool {
	for other, c := range claims {
		// No row can go in without a required field, so there the first of two equals wins.
		first := c.field.Required && n < other && !c.beats(claims[n])
		if other != n && c.field.Name == claims[n].field.Name && !claims[n].beats(c) && !first {
			return false
		}
	}
	return claims[n].field.Name != ""
}

// beats prefers a column that is in use to one that is nearly empty beside it, and then the surer header.
func (c claim) beats(other claim) bool {
	const times = 5
	if c.filled > times*other.filled || other.filled > times*c.filled {
		return c.filled > other.filled
	}
	return c.strength > other.strength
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
		case claims[n].field.own, claims[n].keyOf != "":
		// "Nome" is a first name beside "Cognome", and a whole name without it.
		case m == anyName && surnames != (t.shape == person):
			claims[n] = claim{}
		// Many exports call a customer's or an article's name its description.
		case m == description && nameless:
			claims[n] = claim{field: name, strength: exact}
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
