package engine_test

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// table is a world whose nights have a header of their own.
type table struct {
	*world
	header string
}

func (w *world) table(header string) table {
	w.save()
	return table{w, header}
}

func (t table) night(want report.Counts, rows ...string) *engine.Result {
	t.t.Helper()
	t.put("a.csv", append([]string{t.header}, rows...)...)
	return t.run(want)
}

func (t table) rewind(request engine.Rewinding) {
	t.t.Helper()
	_, err := t.Rewind(t.ctx, t.in.ID, request, engine.RunOptions{})
	t.must(err)
}

func (w *world) phones(code string, want ...string) {
	w.t.Helper()
	equal(w, w.numbers(code), want)
}

// numbers gives a record's numbers by their last digit and type. A star marks the primary one, and a ! an opt-out.
func (w *world) numbers(code string) (got []string) {
	w.t.Helper()
	var entries []crm.Record
	w.must(json.Unmarshal(w.record(code)["phoneNumberData"], &entries))
	for _, entry := range entries {
		number := entry.Text("phoneNumber")
		marks := map[string]string{"true": "*"}[entry.Text("primary")] + map[string]string{"true": "!"}[entry.Text("optOut")]
		got = append(got, number[len(number)-1:]+" "+entry.Text("type")+marks)
	}
	slices.Sort(got)
	return got
}

// phoneBook maps three columns of numbers, in which #1 stands for a number that ends in 1 and that no other test has.
type phoneBook struct {
	table
	stem string
}

func newPhoneBook(w *world, stem string) phoneBook {
	return phoneBook{w.another("Contact",
		rule.MappingRow{Column: "name", Field: "lastName"},
		rule.MappingRow{Column: "tel", Field: "phoneNumber", Type: "Office"},
		rule.MappingRow{Column: "cell", Field: "phoneNumber", Type: "mobile"},
		rule.MappingRow{Column: "fax", Field: "phoneNumber", Type: "Fax"},
	).table("code;name;tel;cell;fax"), stem}
}

func (b phoneBook) night(want report.Counts, cells string) *engine.Result {
	b.t.Helper()
	return b.table.night(want, "A;Neri;"+strings.ReplaceAll(cells, "#", b.stem))
}

// retouch has a person change the list.
func (b phoneBook) retouch(change func([]espotest.Values) []espotest.Values) {
	var entries []espotest.Values
	b.must(json.Unmarshal(b.record("A")["phoneNumberData"], &entries))
	b.edit("A", "phoneNumberData", change(entries))
}

var created, updated, unchanged = report.Counts{Create: 1}, report.Counts{Update: 1}, report.Counts{Unchanged: 1}

func TestEachColumnOwnsItsNumbersAndAPersonsStay(t *testing.T) {
	scenario(t, func(w *world) {
		b := newPhoneBook(w, "+39040555110")
		b.night(created, "#1 / #2;#3;#4")
		b.phones("A", "1 Office*", "2 Office", "3 Mobile", "4 Fax")
		b.retouch(func(entries []espotest.Values) []espotest.Values {
			for _, entry := range entries {
				entry["optOut"] = entry["type"] == "Mobile"
			}
			return append(entries, espotest.Values{"phoneNumber": b.stem + "9", "type": "Home"})
		})
		b.night(unchanged, "#2, #1;#3;#4")

		result := b.night(updated, "#2 / #9;#5;")
		second := b.journal()[0].ID
		equal(w, b.rows(result, "")[0].Changes[0], report.Change{Action: report.Update, Field: "phoneNumber:Fax", Old: b.stem + "4"})
		b.phones("A", "2 Office*", "5 Mobile!", "9 Home")
		b.undo(report.Undo{Restored: 3})
		b.phones("A", "1 Office*", "2 Office", "3 Mobile!", "4 Fax", "9 Home")

		b.night(updated, "#6;#3;#7")
		b.night(updated, ";#8;#7")
		b.rewind(engine.Rewinding{Entry: second, Fields: []string{"fax"}})
		equal(w, slices.Contains(b.listed("A", "phoneNumber"), b.stem+"4"), true)
		b.rewind(engine.Rewinding{Entry: second, Fields: []string{"phoneNumber"}})
		b.phones("A", "1 Office*", "2 Office", "3 Mobile!", "4 Fax", "9 Home")
	})
}

func TestANumberThatMovesToAnotherColumnChangesOnlyItsType(t *testing.T) {
	scenario(t, func(w *world) {
		b := newPhoneBook(w, "+39040555120")
		b.night(created, "#1;#2;#1")
		b.phones("A", "1 Office*", "2 Mobile")
		b.night(unchanged, "#1;#2;")
		b.night(updated, "#2;#1;")
		second := b.journal()[0].ID
		b.phones("A", "1 Mobile", "2 Office*")
		b.undo(report.Undo{Restored: 2})
		b.phones("A", "1 Office*", "2 Mobile")
		b.night(unchanged, "#1;#2;")

		b.night(updated, "#3;#2;")
		b.night(updated, "#4;#2;#3")
		b.phones("A", "2 Mobile", "3 Fax", "4 Office*")
		b.night(updated, "#4;#1;")
		b.phones("A", "1 Mobile", "4 Office*")
		b.rewind(engine.Rewinding{Entry: second})
		b.phones("A", "1 Office*", "2 Mobile")
	})
}

func TestANumberThatAPersonRemovedIsDriftOfItsColumn(t *testing.T) {
	scenario(t, func(w *world) {
		b := newPhoneBook(w, "+39040555130")
		b.night(created, "#1;#2;")
		b.retouch(func(entries []espotest.Values) []espotest.Values { return entries[:1] })
		result := b.night(report.Counts{Unchanged: 1, Drift: 1}, "#1;#2;")
		equal(w, b.rows(result, report.Drift)[0].Changes, []report.Change{{Action: report.Drift, Field: "phoneNumber:mobile", New: b.stem + "2"}})
		b.night(report.Counts{Update: 1, CellReject: 1}, "boh;#2;#3")
		b.phones("A", "1 Office*", "2 Mobile", "3 Fax")
	})
}

func TestOneColumnOfNumbersIsJudgedAndQueuedByItself(t *testing.T) {
	b := newPhoneBook(newWorld(t, espotest.Start(t)), "+39040555170")
	b.in.Guard, b.in.Mapping[3].Owner = &rule.Guard{AskOver: new(0)}, rule.OwnerEspo
	b.save()
	b.night(created, "#1;#2;#3")
	b.put("a.csv", b.header, strings.ReplaceAll("A;Neri;#1;#4;#5", "#", b.stem))
	suspicions := b.ended(b.tryRun(), report.Suspect, report.Counts{Update: 1, Conflict: 1}).Suspicions
	equal(b.world, []any{len(suspicions), suspicions[0].Field}, []any{1, "phoneNumber:mobile"})
	b.keep(b.Run(b.ctx, b.in.ID, engine.RunOptions{Accept: true, ExpectAgain: true}))
	b.night(report.Counts{Update: 1, Conflict: 1}, "#1;#6;#5")
	b.phones("A", "1 Office*", "3 Fax", "6 Mobile")
	_, err := b.KeepSource(b.ctx, []int64{b.conflicts()[0].ID}, engine.RunOptions{})
	b.must(err)
	b.phones("A", "1 Office*", "5 Fax", "6 Mobile")
}

func TestKeepSourceLeavesANumberThatAnotherColumnLists(t *testing.T) {
	scenario(t, func(w *world) {
		b := newPhoneBook(w, "+39040555180")
		b.in.Mapping[2].Owner, b.in.Mapping[3].Owner = rule.OwnerEspo, rule.OwnerEspo
		b.save()
		keepFax := func() {
			queue := b.conflicts()
			fax := slices.IndexFunc(queue, func(c report.Conflict) bool { return c.Field == "phoneNumber:Fax" })
			_, err := b.KeepSource(b.ctx, []int64{queue[fax].ID}, engine.RunOptions{})
			b.must(err)
		}
		b.night(created, "#1;#2;#3, #4")
		b.night(report.Counts{Unchanged: 1, Conflict: 1}, "#1, #3;#2;#5")
		keepFax()
		b.phones("A", "1 Office", "2 Mobile", "3 Office*", "5 Fax")
		b.rewind(engine.Rewinding{Entry: b.journal()[0].ID})
		b.phones("A", "1 Office*", "2 Mobile", "3 Fax", "4 Fax")

		// The mobile column's claim to the number is itself in the queue.
		b.night(report.Counts{Unchanged: 1, Conflict: 2}, "#1;#4;#6")
		keepFax()
		b.phones("A", "1 Office*", "2 Mobile", "4 Fax", "6 Fax")
	})
}

func TestAPreviewForeseesMoreNumbersThanEspoAllows(t *testing.T) {
	scenario(t, func(w *world) {
		b, rejected := newPhoneBook(w, "+3904055519"), report.Counts{Reject: 1}
		const nine = "#01, #02, #03, #04, #05;#06, #07, #08, #09;"
		b.contains(b.reasons(b.night(rejected, nine+"#10, #11")), "would have 11 items", "Espo allows 10")
		b.night(created, nine+"#09")
		b.retouch(func(entries []espotest.Values) []espotest.Values {
			return append(entries, espotest.Values{"phoneNumber": b.stem + "99", "type": "Home"})
		})
		b.contains(b.reasons(b.night(rejected, nine+"#10")), "would have 11 items")
		b.night(updated, strings.Replace(nine, "#01, ", "", 1)+"#10")
		equal(w, len(b.numbers("A")), 10)
	})
}

func TestARowThatGetsATypeKeepsWhatItOwned(t *testing.T) {
	scenario(t, func(w *world) {
		b := newPhoneBook(w, "+39040555140")
		all := b.in.Mapping
		b.in.Mapping = []rule.MappingRow{all[0], {Column: "tel", Field: "phoneNumber"}}
		b.save()
		b.night(created, "#1 - #2;;")
		b.in.Mapping = all
		b.save()
		b.night(updated, "#2;#3;")
		b.phones("A", "2 Office*", "3 Mobile")

		b.in.Mapping[3].Type = "Telex"
		_, err := b.CheckMapping(b.ctx, b.in)
		b.fails(err, report.Say("convert.phone_type"))
	})
}

func TestAnAddressAndAPECAreEachTheSourcesOwn(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Mapping = []rule.MappingRow{w.in.Mapping[0], {Column: "mail", Field: "emailAddress"}, {Column: "pec", Field: "emailAddress", Type: "PEC"}}
		a := w.table("code;name;mail;pec")
		a.night(created, "A;Alfa;;p@pec.example")
		a.night(updated, "A;Alfa;a@two.example, b@two.example;p@pec.example")
		a.holds("A", "emailAddress", "a@two.example")
		a.night(updated, "A;Alfa;a@two.example;q@pec.example")
		a.holds("A", "emailAddress", "a@two.example")
		equal(w, a.listed("A", "emailAddress"), []string{"a@two.example", "q@pec.example"})
		a.undo(report.Undo{Restored: 2})
		equal(w, a.listed("A", "emailAddress"), []string{"a@two.example", "b@two.example", "p@pec.example"})
		a.night(updated, "A;Alfa;p@pec.example;")
		equal(w, a.listed("A", "emailAddress"), []string{"p@pec.example"})
	})
}

// Each case is the cells of some nights. A rewind to the second gives back the first night's addresses, and they
// are still the source's: empty cells then leave only the one that a person added.
func TestAnAddressThatMovedBetweenColumnsRewindsWhole(t *testing.T) {
	cases := [][]string{{"a;", "a;b", ";a,b"}, {"a;", "a,b;", "a;b", "a,c;b"}, {";a", "b;a", "a,b;", "b;"}, {"a;", "a;b", ";a,b,z"}}
	random := rand.New(rand.NewPCG(16, 1))
	for range 3 {
		var nights []string
		for range 5 {
			var cells [2][]string
			for _, n := range random.Perm(4)[:1+random.IntN(4)] {
				for _, column := range random.Perm(2)[:1+random.IntN(5)/4] {
					cells[column] = append(cells[column], "abcd"[n:n+1])
				}
			}
			nights = append(nights, strings.Join(cells[0], ",")+";"+strings.Join(cells[1], ","))
		}
		cases = append(cases, nights)
	}
	w := newWorld(t, espotest.Start(t))
	w.in.Mapping = []rule.MappingRow{w.in.Mapping[0], {Column: "mail", Field: "emailAddress"}, {Column: "pec", Field: "emailAddress", Type: "PEC"}}
	a := w.table("code;name;mail;pec")
	night := func(cells string) int64 {
		a.put("a.csv", a.header, "A;Alfa;"+regexp.MustCompile(`\w`).ReplaceAllString(cells, "$0@moved.example"))
		equal(w, a.tryRun().Status, report.OK)
		return a.journal()[0].ID
	}
	night(";")
	theirs := []string{"z@moved.example"}
	for _, nights := range cases {
		t.Log(nights)
		a.edit("A", "emailAddressData", []espotest.Values{{"emailAddress": theirs[0], "primary": true}})
		night(nights[0])
		first, second := a.listed("A", "emailAddress"), night(nights[1])
		for _, cells := range nights[2:] {
			night(cells)
		}
		a.rewind(engine.Rewinding{Entry: second})
		equal(w, a.listed("A", "emailAddress"), first)
		night(";")
		equal(w, a.listed("A", "emailAddress"), theirs)
	}
}

func (w *world) linksTo(code, attribute string, want ...string) {
	w.t.Helper()
	equal(w, slices.Sorted(slices.Values(w.record(code).Texts(attribute))), slices.Sorted(slices.Values(want)))
}

func TestOfSeveralTeamsOnlyThoseThatNessoAddedAreRemoved(t *testing.T) {
	scenario(t, func(w *world) {
		north, south, extra, pair := w.crm.AddTeam("Test North"), w.crm.AddTeam("Test South"), w.crm.AddTeam("Test Extra"), w.crm.AddTeam("Test A, B")
		w.in.Mapping, w.in.Visibility = w.in.Mapping[:1], &rule.Visibility{TeamColumn: "teams"}
		a := w.table("code;name;teams")
		result := a.night(report.Counts{Create: 1, Reject: 1}, "A;Alfa;test north, Test South", "B;Beta;Test North | Nowhere, Inc")
		a.contains(a.reasons(result), "no Team “Nowhere, Inc”")
		a.edit("A", "teamsIds", []string{north, south, extra})

		result = a.night(updated, `A;Alfa;"Test South; Test Extra; Test A, B;"`)
		equal(w, a.rows(result, "")[0].Changes, []report.Change{{Action: report.Update, Field: "teams", Old: "Test North; Test South", New: "Test South; Test A, B"}})
		second := a.journal()[0].ID
		a.linksTo("A", "teamsIds", south, extra, pair)
		a.night(unchanged, "A;Alfa;Test A, B|Test South")
		a.night(updated, "A;Alfa;")
		a.linksTo("A", "teamsIds", extra)
		a.undo(report.Undo{Restored: 1})
		a.linksTo("A", "teamsIds", south, extra, pair)
		a.rewind(engine.Rewinding{Entry: second})
		a.linksTo("A", "teamsIds", north, south, extra)
		a.night(updated, "A;Alfa;")
		a.linksTo("A", "teamsIds", extra)
	})
}

func TestAContactLinksToSeveralAccountsAndKeepsAMainOne(t *testing.T) {
	bulkScenario(t, func(w *world) {
		w.night(report.Counts{Create: 4}, "A;Alfa;;;", "B;Beta;;;", "C;Gamma;;;", "D;Delta;;;")
		id := func(code string) string { return w.record(code).ID() }
		other := w.another("Contact", append(mapped("lastName", "title"), rule.MappingRow{Column: "firms", Field: "accounts", KeyOf: w.in.ID})...)
		other.in.NoBulk = false
		c := other.table("code;lastName;title;firms")
		equal(w, c.night(report.Counts{Create: 3}, "1;Uno;Buyer;B, A", "2;Due;;C", "3;Tre;;").Bulk, true)
		c.linksTo("1", "accountsIds", id("A"), id("B"))
		c.holds("1", "accountId", id("B"))
		c.holds("1", "title", "Buyer")
		c.edit("1", "accountsIds", []string{id("A"), id("B"), id("D")})

		c.night(report.Counts{Update: 3}, "1;Uno;Buyer;C, A", "2;Due;;", "3;Tre;;A")
		c.linksTo("1", "accountsIds", id("A"), id("C"), id("D"))
		c.holds("1", "accountId", id("C"))
		c.holds("1", "title", "Buyer")
		c.holds("2", "accountId", "")
		c.undo(report.Undo{Restored: 3})
		c.linksTo("1", "accountsIds", id("A"), id("B"), id("D"))
		c.holds("1", "accountId", id("B"))
		c.holds("1", "title", "Buyer")
		c.holds("2", "accountId", id("C"))
		c.linksTo("3", "accountsIds")

		c.in.Mapping = append(c.in.Mapping, rule.MappingRow{Column: "firms", Field: "account"})
		_, err := c.CheckMapping(c.ctx, c.in)
		c.fails(err, report.Say("convert.link_and_list"))
	})
}

func TestALinkNamesAKeyOfSeveralColumns(t *testing.T) {
	scenario(t, func(w *world) {
		w.in.Identity, w.in.Mapping = rule.Names{"branch", "code"}, w.in.Mapping[:1]
		w.table("branch;code;name").night(report.Counts{Create: 3}, "1;A;Alfa", ";A;Beta", "1|2;A;Gamma")
		c := w.another("Contact", append(mapped("lastName"), rule.MappingRow{Column: "branch", Transform: `key("firm")`, Field: "account", KeyOf: w.in.ID})...).
			table("code;lastName;branch;firm")
		result := c.night(report.Counts{Create: 4, Reject: 1}, "1;Uno;'1;A", "2;Due;; A", "3;Tre;1|2;A", "4;Quattro;;", "5;Cinque;1;")
		c.contains(c.reasons(result), "“1|”")
		for code, name := range map[string]string{"1": "Alfa", "2": "Beta", "3": "Gamma", "4": ""} {
			c.holds(code, "accountName", name)
		}
		c.in.Mapping[1].Transform = `key("firm", "code")`
		c.contains(c.Save(c.ctx, rule.Config{Integrations: []rule.Integration{c.in}}, false).Error(), "is made of: branch, code")
	})
}

// The numbers wander between the columns at random. Whatever they do, the record has the file's and the
// person's, and a rewind gives back what it had.
func TestWanderingNumbersFollowTheFileAndRewindWhole(t *testing.T) {
	w := newWorld(t, espotest.Start(t))
	b, random := newPhoneBook(w, "+39040555160"), rand.New(rand.NewPCG(16, 0))
	b.night(created, "#0;;")
	b.retouch(func(entries []espotest.Values) []espotest.Values {
		return append(entries, espotest.Values{"phoneNumber": b.stem + "9", "type": "Home"})
	})
	for range 3 {
		var states [][]string
		var entries []int64
		for range 5 {
			want, cells := []string{"9 Home"}, make([]string, 3)
			for _, n := range random.Perm(6)[:random.IntN(5)] {
				column := random.IntN(3)
				cells[column] += fmt.Sprint(b.stem, n, ",")
				want = append(want, fmt.Sprint(n, " ", []string{"Office", "Mobile", "Fax"}[column]))
			}
			states = append(states, b.numbers("A"))
			b.put("a.csv", b.header, "A;Neri;"+strings.Join(cells, ";"))
			counts := b.preview().Counts
			b.ended(b.tryRun(), report.OK, counts)
			entries = append(entries, b.journal()[0].ID)
			equal(w, withoutStar(b.numbers("A")), slices.Sorted(slices.Values(want)))
		}
		last, back := b.numbers("A"), random.IntN(len(states)-1)
		if slices.Equal(last, states[back]) {
			continue
		}
		b.rewind(engine.Rewinding{Entry: entries[back]})
		equal(w, b.numbers("A"), states[back])
		if random.IntN(2) == 0 && !slices.Equal(last, b.numbers("A")) {
			b.rewind(engine.Rewinding{Entry: b.journal()[0].ID})
			equal(w, withoutStar(b.numbers("A")), withoutStar(last))
		}
	}
}

func withoutStar(numbers []string) []string {
	return strings.Split(strings.ReplaceAll(strings.Join(numbers, ","), "*", ""), ",")
}
