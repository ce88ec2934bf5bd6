package plan

import (
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// created is the outcome of a new record named Alfa, with further attributes and changes.
func created(patch attributes, changes ...string) outcome {
	patch["name"], patch["cExternalKey"] = "Alfa", "erp:A"
	return outcome{Action: report.Create, Patch: signed(patch), Changes: append([]string{"name: > Alfa"}, changes...)}
}

func TestANewRowCreatesARecord(t *testing.T) {
	for name, c := range map[string]struct {
		second mapped
		line   string
		want   outcome
	}{
		"a value is sent":                   {columns("city"), "Alfa;Udine", created(attributes{"city": "Udine"}, "city: > Udine")},
		"so is one that Espo owns":          {ownedByEspo("note"), "Alfa;Hi", created(attributes{"note": "Hi"}, "note: > Hi")},
		"and one that only a create takes":  {columns("frozen"), "Alfa;x", created(attributes{"frozen": "x"}, "frozen: > x")},
		"an empty cell is left out":         {columns("city"), "Alfa;", created(attributes{})},
		"an empty cell overrides a default": {columns("preset"), "Alfa;", created(attributes{"preset": nil})},
		"unless Espo owns the field":        {ownedByEspo("preset"), "Alfa;", created(attributes{})},
		"or the cell is absent":             {columns("preset"), "Alfa;" + absent, created(attributes{})},
		"Espo requires the name":            {columns("city"), absent + ";Udine", rejected("row.needed_to_create name")},
		"the mapping requires a field":      {mapped{{Column: "c", Field: "city", Required: true}}, "Alfa;" + absent, rejected("row.needed_to_create city")},
		"a cell does not convert":           {mapped{{Column: "c", Field: "emailAddress", OnBad: rule.RejectRow}}, "Alfa;nobody", rejected("convert.email emailAddress")},
	} {
		t.Run(name, func(t *testing.T) {
			check(t, decide(plannerFor(t, rule.Integration{Mapping: append(columns("name"), c.second...)}), c.line, Memory{}), c.want)
		})
	}
}

func TestARequiredFieldThatNobodyMappedStopsOnlyACreate(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("name")}, crm.Field{Name: "needed", Type: "varchar", Required: true})
	check(t, decide(p, "Alfa", Memory{}), rejected("row.required_unmapped needed"))
	check(t, decide(p, "Alfa", Memory{}, account(attributes{"name": "Alfa"})), unchanged)
}

func TestACreateRemembersOnlyWhatItWrote(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("name", "city", "emailAddress")})
	const line = "Alfa;;a@x.it"
	d := decide(p, line, Memory{Flags: CreateAnyway | FailedBefore, Fields: remembered{"city": {Seen: true}}})
	same(t, "memory", d.After, Memory{Hash: rowOf(p, line).Hash, Fields: remembered{
		"name": {Seen: true}, "emailAddress": {Seen: true, Ours: markOf(t, "emailAddress", "a@x.it")},
	}})
	same(t, "name and earlier failure", []any{d.Name, d.FailedBefore}, []any{"Alfa", true})
}

func TestAKeyWithoutItsOneRecordIsRejected(t *testing.T) {
	for name, c := range map[string]struct {
		borrowed bool
		memory   Memory
		records  []crm.Record
		want     string
	}{
		"its record was deleted":      {memory: Memory{RecordID: "r1"}, want: "row.record_gone [link create ignore alias]"},
		"another integration owns it": {borrowed: true, want: "row.unknown_code"},
		"two records carry it":        {records: []crm.Record{account(nil), account(attributes{"id": "r2"})}, want: "row.key_on_several"},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Mapping: columns("name")})
			p.Borrowed = c.borrowed
			d := decide(p, "Alfa", c.memory, c.records...)
			check(t, d, rejected(c.want))
			same(t, "reject", []any{d.Name, d.Reject.Key, d.Reject.Line, len(d.Reject.Others)}, []any{"Alfa", "A", 2, len(c.records)})
		})
	}
}

func TestAUniqueValueGoesToOneRecordOnly(t *testing.T) {
	const vat = "12345670017"
	self, other := []report.Record{{ID: "r1"}}, []report.Record{{ID: "r2", Name: "Beta"}}
	for name, c := range map[string]struct {
		field     string
		stored    attributes // nil for a new row
		holders   []report.Record
		lines     [2]int32
		want      outcome
		otherLine string
	}{
		"free":                     {field: "city", lines: [2]int32{2}, want: created(attributes{"city": vat}, "city: > "+vat)},
		"held, on a create":        {field: "city", holders: other, want: rejected("row.unique_taken city [link]")},
		"held, on an update":       {field: "city", stored: attributes{}, holders: other, want: rejected("row.unique_taken city")},
		"a held VAT number":        {field: "cVatNumber", holders: other, want: rejected("row.vat_taken cVatNumber [link]")},
		"on a later line too":      {field: "city", lines: [2]int32{2, 9}, want: rejected("row.unique_repeated city"), otherLine: "9"},
		"on an earlier line too":   {field: "cVatNumber", lines: [2]int32{1, 2}, want: rejected("row.vat_repeated cVatNumber"), otherLine: "1"},
		"shared before this night": {field: "city", stored: attributes{"name": "Alfa", "city": vat}, holders: other, want: unchanged},
		"held by the record itself": {field: "city", stored: attributes{"name": "Alfa"}, holders: self,
			want: updated(attributes{"city": vat}, "city: > "+vat)},
	} {
		t.Run(name, func(t *testing.T) {
			p := plannerFor(t, rule.Integration{Mapping: append(columns("name"), rule.MappingRow{Column: "c", Field: c.field, Unique: new(true)})})
			p.Survey.Holders[ClaimOf(c.field, vat)], p.Survey.Claimants[ClaimOf(c.field, vat)] = c.holders, c.lines
			var records []crm.Record
			if c.stored != nil {
				records = append(records, account(c.stored))
			}
			d := decide(p, "Alfa;"+vat, Memory{}, records...)
			check(t, d, c.want)
			if d.Reject != nil {
				same(t, "holders", d.Reject.Others, c.holders)
				same(t, "other line", d.Reject.Message.Args["other"], c.otherLine)
			}
		})
	}
}

func TestANewRowThatMayExistNamesThreeRecordsUntilAPersonChooses(t *testing.T) {
	p := plannerFor(t, rule.Integration{Mapping: columns("name", "city")})
	for _, id := range []string{"r2", "r3", "r4", "r5"} {
		p.Survey.Alikes["A"] = append(p.Survey.Alikes["A"], Alike{Record: report.Record{ID: id, Field: "city"}})
	}
	d := decide(p, "Alfa;Udine", Memory{})
	check(t, d, rejected("row.may_exist city [link create]"))
	same(t, "records", len(d.Reject.Others), 3)
	check(t, decide(p, "Alfa;Udine", Memory{Flags: CreateAnyway}), created(attributes{"city": "Udine"}, "city: > Udine"))
}
