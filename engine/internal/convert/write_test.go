package convert

import (
	"testing"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/rule"
)

func TestEsposOwnFormIsNoDifference(t *testing.T) {
	for _, c := range []struct {
		field, stored string
		incoming      Value
		same          bool
	}{
		{"description", `"a\r\nb "`, "a\nb", true}, {"description", `"A"`, "a", false}, {"type", `""`, "", true},
		{"cRate", `1.50`, "1.5", true}, {"cRate", `1.2e-7`, "0.00000012", true}, {"cRate", `0`, "", false},
		{"cExact", `"1.5000"`, "1.5", true}, {"cFlag", `false`, "", true}, {"cFlag", `false`, "false", true}, {"cFlag", `true`, "false", false},
		{"cTags", `["B","A"]`, `["A","B"]`, true}, {"cTags", `[]`, "", true}, {"cTags", `null`, "", true}, {"cTags", `["A"]`, `["B"]`, false},
		{"emailAddress", `"Info@Example.com"`, "info@example.com", true},
		{"phoneNumber", `"040 555 0100"`, "+390405550100", true}, {"phoneNumber", `"+390405550101"`, "+390405550100", false},
	} {
		f := accountField(t, c.field)
		stored := f.Stored(record(t, `{"`+c.field+`":`+c.stored+`}`))
		if f.Same(stored, c.incoming) != c.same || (f.Mark(stored) == f.Mark(c.incoming)) != c.same {
			t.Errorf("%+v: Same is %t, marks are %q and %q", c, f.Same(stored, c.incoming), f.Mark(stored), f.Mark(c.incoming))
		}
	}
}

func TestEachTypeIsWrittenAndClearedAsEspoWants(t *testing.T) {
	for _, c := range []struct {
		field        string
		v            Value
		set, cleared string
	}{
		{"website", "a.it", `{"website":"a.it"}`, `{"website":null}`},
		{"cQty", "5", `{"cQty":5}`, `{"cQty":null}`},
		{"cExact", "1.5", `{"cExact":"1.5"}`, `{"cExact":null}`},
		{"cCredit", "1.5", `{"cCredit":1.5,"cCreditCurrency":"EUR"}`, `{"cCredit":null}`},
		{"cFlag", "true", `{"cFlag":true}`, `{"cFlag":false}`},
		{"cTags", `["A"]`, `{"cTags":["A"]}`, `{"cTags":[]}`},
		{"cDue", "2024-07-01", `{"cDue":null,"cDueDate":"2024-07-01"}`, `{"cDue":null,"cDueDate":null}`},
		{"cDue", "2024-07-01 10:00:00", `{"cDue":"2024-07-01 10:00:00","cDueDate":null}`, `{"cDue":null,"cDueDate":null}`},
		{"teams", "t1", `{"teamsIds":["t1"]}`, `{"teamsIds":[]}`},
		{"assignedUser", "u1", `{"assignedUserId":"u1"}`, `{"assignedUserId":null}`},
		{"emailAddress", "a@x.it", `{"emailAddress":"a@x.it"}`, `{"emailAddress":null}`},
	} {
		f := accountField(t, c.field)
		checkPut(t, f, "null", "", c.v, c.set)
		checkPut(t, f, c.set, c.v, "", c.cleared)
		if got := f.Current(record(t, c.set), f.Mark(c.v), ""); got != c.v {
			t.Errorf("%s reads back as %q, want %q", c.field, got, c.v)
		}
	}
}

func TestAnAmountWithNoCurrencyColumnIsInTheDefaultOne(t *testing.T) {
	field := accountField(t, "cCredit")
	checkPut(t, field, `{"cCredit":1,"cCreditCurrency":"USD"}`, "1 USD", "1", `{"cCredit":1,"cCreditCurrency":"EUR"}`)
	checkPut(t, field, `{"cCredit":1,"cCreditCurrency":"EUR"}`, "1", "1 USD", `{"cCredit":1,"cCreditCurrency":"USD"}`)
	if stored := field.Stored(crm.Record{"cCredit": []byte("1"), "cCreditCurrency": []byte(`"USD"`)}); stored != "1 USD" || field.Same(stored, "1") {
		t.Errorf("a dollar is stored as %q, and must not be the same as a euro", stored)
	}
}

func TestTheListedAddressSufficesWhileNothingChanges(t *testing.T) {
	f := accountField(t, "emailAddress")
	for _, c := range []struct {
		primary        string
		ours, incoming Value
		want           bool
	}{
		{"a@x.it", "a@x.it", "A@x.it", false}, {"a@x.it", "", "a@x.it", false}, {"p@x.it", "", "", false}, {"", "", "a@x.it", false},
		{"a@x.it", "a@x.it", "b@x.it", true}, {"a@x.it", "a@x.it", "", true}, {"p@x.it", "a@x.it", "a@x.it", true}, {"p@x.it", "", "a@x.it", true},
	} {
		if got := f.NeedsWhole(record(t, `{"emailAddress":"`+c.primary+`"}`), f.Mark(c.ours), c.incoming); got != c.want {
			t.Errorf("%+v: NeedsWhole is %t", c, got)
		}
	}
}

func TestAddressesThatPeopleAddedSurvive(t *testing.T) {
	f := accountField(t, "emailAddress")
	const (
		ours     = `{"emailAddress":"a@x.it","primary":true,"invalid":true}`
		theirs   = `{"emailAddress":"p@x.it","primary":false,"optOut":true}`
		both     = `{"emailAddress":"a@x.it","emailAddressData":[` + ours + `,` + theirs + `]}`
		promoted = `{"emailAddress":"p@x.it","emailAddressData":[{"emailAddress":"p@x.it","primary":true,"optOut":true}]}`
		replaced = `{"emailAddress":"b@x.it","emailAddressData":[` + theirs + `,{"emailAddress":"b@x.it","primary":true}]}`
	)
	checkPut(t, f, both, "a@x.it", "b@x.it", replaced)
	checkPut(t, f, both, "a@x.it", "", promoted)
	checkPut(t, f, both, "a@x.it", "P@x.it", promoted)
	checkPut(t, f, promoted, "", "b@x.it", replaced)
	checkPut(t, f, promoted, "a@x.it", "b@x.it", replaced)
	checkPut(t, f, promoted, "a@x.it", "", `{}`)
	checkPut(t, f, promoted, "a@x.it", "p@x.it", `{}`)
	if got := f.Current(record(t, promoted), f.Mark("a@x.it"), ""); got != "" {
		t.Errorf("a promoted address reads as the source's: %q", got)
	}
	if got := f.Current(record(t, both), "", "p@x.it"); got != "p@x.it" {
		t.Errorf("a secondary address is not found: %q", got)
	}
}

func TestANumberKeepsThePlaceAndTypeOfTheOneItReplaces(t *testing.T) {
	const theirs = `"phoneNumber":"+393331234567","phoneNumberData":[{"phoneNumber":"+393331234567","primary":true,"type":"Mobile"}`
	checkPut(t, accountField(t, "phoneNumber"),
		`{`+theirs+`,{"phoneNumber":"+390405550100","primary":false,"type":"Fax","optOut":true}]}`, "+390405550100", "040 555 0101",
		`{`+theirs+`,{"phoneNumber":"+390405550101","primary":false,"type":"Fax","optOut":true}]}`)
}

func TestOnlyTheTeamAndAssigneeThatNessoSetAreRemoved(t *testing.T) {
	const stored = `{"teamsIds":["theirs","ours"],"teamsNames":{"theirs":"B","ours":"A"},"assignedUserId":"theirs"}`
	teams, assignee := accountField(t, "teams"), accountField(t, "assignedUser")
	for _, c := range []struct {
		field                Field
		ours, incoming, want Value
	}{
		{teams, "ours", "theirs", "ours"}, {teams, "gone", "theirs", "theirs"}, {teams, "", "new", ""}, {teams, "", "", ""},
		{assignee, "ours", "", ""}, {assignee, "theirs", "", "theirs"}, {assignee, "", "new", "theirs"},
	} {
		if got := c.field.Current(record(t, stored), c.field.Mark(c.ours), c.incoming); got != c.want {
			t.Errorf("%s with ours %q and incoming %q is %q, want %q", c.field.Name(), c.ours, c.incoming, got, c.want)
		}
	}
	checkPut(t, teams, stored, "ours", "new", `{"teamsIds":["theirs","new"]}`)
	checkPut(t, teams, stored, "ours", "theirs", `{"teamsIds":["theirs"]}`)
	if got := teams.Shown(record(t, stored)); got != "A; B" {
		t.Errorf("teams are shown as %q", got)
	}
}

func TestAContactMovesWithItsTitleAndKeepsItsOtherAccounts(t *testing.T) {
	f := fieldIn(t, testSchema(), rule.Integration{Entity: "Contact"}, "account")
	const stored = `{"accountId":"a","accountsIds":["a","other"],"title":"Buyer"}`
	checkPut(t, f, stored, "a", "b", `{"accountId":"b","accountsIds":["other","b"],"accountsColumns":{"b":{"role":"Buyer"}}}`)
	checkPut(t, f, stored, "a", "", `{"accountId":null,"accountsIds":["other"]}`)
	if !f.NeedsWhole(record(t, `{"accountId":"a"}`), "", "b") {
		t.Error("a move does not ask for the contact's accounts")
	}
}

// A column of instants would otherwise take the clock time for one in the database session's zone.
func TestATimeIsWrittenBackWithItsZone(t *testing.T) {
	field, err := FieldOf(testSchema(), rule.Integration{Entity: "Account", TimeZone: "Europe/Rome"}, "cSeenAt")
	if err != nil {
		t.Fatal(err)
	}
	want := source.Cell{Text: "01/07/2026 14:34:00", Exact: "2026-07-01T14:34:00+02:00", Kind: source.Instant}
	if got := field.Format("2026-07-01 12:34:00"); got != want {
		t.Errorf("got %+v", got)
	}
}
