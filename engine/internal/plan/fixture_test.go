package plan

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

type (
	// attributes are a record or a patch, as JSON spells them.
	attributes = map[string]any
	remembered = map[string]FieldMemory
	mapped     = []rule.MappingRow
)

func testSchema(more ...crm.Field) *crm.Schema {
	account := &crm.Entity{Name: "Account", Object: true, CanCreate: true, CanRead: true, CanEdit: true, Fields: map[string]*crm.Field{}}
	for _, field := range append([]crm.Field{
		{Name: "cExternalKey", Type: "varchar"}, {Name: "cNessoOrigin", Type: "varchar"}, {Name: "cVatNumber", Type: "varchar"},
		{Name: "name", Type: "varchar", Required: true}, {Name: "city", Type: "varchar"}, {Name: "note", Type: "varchar"},
		{Name: "firstName", Type: "varchar"}, {Name: "lastName", Type: "varchar"}, {Name: "quantity", Type: "int"},
		{Name: "preset", Type: "varchar", HasDefault: true}, {Name: "frozen", Type: "varchar", ReadOnlyAfterCreate: true},
		{Name: "status", Type: "enum", Options: []string{"Active", "Paused", "Closed"}}, {Name: "emailAddress", Type: "email"},
		{Name: "parent", Type: "link", Target: "Account"}, {Name: "teams", Type: "linkMultiple", Target: "Team"},
	}, more...) {
		account.Fields[field.Name] = &field
	}
	return &crm.Schema{
		Session:  crm.Session{CanAssign: true, Settings: crm.Settings{Zone: time.UTC}},
		Entities: map[string]*crm.Entity{"Account": account},
	}
}

// columns maps each field from a column of the same name.
func columns(fields ...string) (rows mapped) {
	for _, field := range fields {
		rows = append(rows, rule.MappingRow{Column: field, Field: field})
	}
	return rows
}

func ownedByEspo(field string) mapped {
	return mapped{{Column: field, Field: field, Owner: rule.OwnerEspo}}
}

// plannerFor plans an integration "erp" that closes accounts by their status. more are further fields of Account.
func plannerFor(t *testing.T, in rule.Integration, more ...crm.Field) *Planner {
	t.Helper()
	in.ID, in.Entity, in.Identity = "erp", "Account", rule.Names{"code"}
	mapping, err := convert.Compile(in, testSchema(more...), time.Time{})
	if err != nil {
		t.Fatal(err)
	}
	return &Planner{
		Mapping: mapping, Prefix: "erp:", IdentityColumns: 1, Badge: "badge", Survey: NewSurvey(), WriteBack: bool(in.WriteBack),
		Closing: &Closing{Field: fieldNamed(t, "status"), Closed: "Closed", Open: "Active"},
	}
}

func fieldNamed(t *testing.T, name string) convert.Field {
	t.Helper()
	field, err := convert.FieldOf(testSchema(), rule.Integration{Entity: "Account"}, name)
	if err != nil {
		t.Fatal(err)
	}
	return field
}

func markOf(t *testing.T, field string, value convert.Value) convert.Mark {
	t.Helper()
	return fieldNamed(t, field).Mark(value)
}

// absent stands for a cell that the source did not send.
const absent = "(absent)"

func cellsOf(line string) (cells []source.Cell) {
	for text := range strings.SplitSeq(line, ";") {
		cell := source.Cell{Text: text}
		if text == absent {
			cell = source.Cell{Kind: source.Absent}
		}
		cells = append(cells, cell)
	}
	return cells
}

// rowOf gives the row on line 2 that has the code A and then these cells.
func rowOf(p *Planner, line string) Row {
	cells := cellsOf("A;" + line)
	return Row{Identity: "A", Line: 2, Cells: cells, Hash: NewHasher(p.Mapping.Fingerprint).Cells(cells)}
}

func decide(p *Planner, line string, memory Memory, records ...crm.Record) Decision {
	values, rejected := p.Convert(rowOf(p, line))
	if rejected != nil {
		return *rejected
	}
	return p.Decide(values, memory, records)
}

// account gives the record r1, unless the attributes have another id.
func account(values attributes) crm.Record {
	rec := crm.Record{}
	rec.Set("id", "r1")
	for attribute, value := range values {
		rec.Set(attribute, value)
	}
	return rec
}

// withEmails gives a whole record whose first address is the primary one.
func withEmails(addresses ...string) attributes {
	var entries []any
	for i, address := range addresses {
		entries = append(entries, attributes{"emailAddress": address, "primary": i == 0})
	}
	return attributes{"emailAddress": addresses[0], "emailAddressData": entries}
}

func signed(patch attributes) attributes {
	patch["cNessoOrigin"] = "badge"
	return patch
}

// outcome is what a decision does, short enough for a table. Changes read "field: old > new".
type outcome struct {
	Action                   report.Action
	Patch                    attributes
	Changes, Conflicts, Kept []string
	Agreed, Warnings         []string
	// Reject reads "code field [choices]".
	Reject string
}

var unchanged = outcome{Action: report.Unchanged}

func rejected(why string) outcome { return outcome{Action: report.Rejected, Reject: why} }

func spell(changes []Change) (spelt []string) {
	for _, change := range changes {
		shown := change.Shown("")
		spelt = append(spelt, strings.Join(strings.Fields(fmt.Sprintf("%s: %s > %s", shown.Field, shown.Old, shown.New)), " "))
	}
	return spelt
}

func check(t *testing.T, d Decision, want outcome) {
	t.Helper()
	got := outcome{Action: d.Action, Changes: spell(d.Changes), Conflicts: spell(d.Conflicts), Kept: spell(d.Kept), Agreed: d.Agreed}
	sent, err := json.Marshal(d.Patch)
	if err == nil {
		err = json.Unmarshal(sent, &got.Patch)
	}
	if err != nil {
		t.Fatal(err)
	}
	for _, warning := range d.Warnings {
		got.Warnings = append(got.Warnings, warning.Code)
	}
	if d.Reject != nil {
		got.Reject = strings.TrimSpace(d.Reject.Message.Code + " " + d.Reject.Field)
		if len(d.Reject.Choices) > 0 {
			got.Reject += fmt.Sprint(" ", d.Reject.Choices)
		}
	}
	same(t, "decision", got, want)
	same(t, "sends a request", d.Patch != nil, want.Patch != nil)
}

func same[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
		t.Errorf("%s (-want +got):\n%s", what, diff)
	}
}
