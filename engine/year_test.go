package engine_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/charmap"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var (
	yearSeeds  = flag.Int("years", 0, "simulate this many whole years of each list, in place of a few nights")
	yearHeader = []string{"code", "name", "city", "phone", "amount"}
)

// erpRow is a row of a simulated list, in the order of yearHeader.
type erpRow [5]string

const (
	codeCell = iota
	nameCell
	cityCell
	phoneCell
	amountCell
)

// yearList is a kind of list. amounts moves its amounts on an ordinary night.
type yearList struct {
	name    string
	rows    int
	open    func(*year) (deliver func([]erpRow))
	amounts func(*year)
	// newPerYear is how many rows join it, as a share of those that it starts with.
	newPerYear float64
	whole      bool
}

var yearLists = []yearList{
	{name: "growth", rows: 150, open: (*year).asFiles, newPerYear: 2, whole: true},
	{name: "prices", rows: 150, open: (*year).asFiles, amounts: (*year).raisePrices, newPerYear: 0.2, whole: true},
	{name: "balances", rows: 150, open: (*year).asFiles, amounts: (*year).moveBalances, newPerYear: 0.2, whole: true},
	{name: "small", rows: 15, open: (*year).asFiles, amounts: (*year).raisePrices, whole: true},
	{name: "cursor", rows: 150, open: (*year).asCursor, amounts: (*year).moveBalances, newPerYear: 0.2},
	{name: "webhook", rows: 150, open: (*year).asCalls, newPerYear: 0.5},
}

// yearMishaps are the bad nights: the suspicion that each should raise, and what it does to a row.
var yearMishaps = []struct {
	kind  report.SuspicionKind
	spoil func(*erpRow)
}{
	{report.Cleared, func(c *erpRow) { c[cityCell] = "" }},
	{report.Rewritten, func(c *erpRow) { c[cityCell] = "n/a" }},
	{report.Swapped, func(c *erpRow) { c[nameCell], c[cityCell] = c[cityCell], c[nameCell] }},
	{report.Garbled, func(c *erpRow) { c[nameCell], _ = charmap.Windows1252.NewDecoder().String(c[nameCell]) }},
	{report.Recoded, func(c *erpRow) { c[codeCell] = "000" + c[codeCell][1:] }},
	{report.Flood, func(c *erpRow) { *c = erpRow{"S" + c[codeCell], "Supplier " + c[codeCell]} }},
	{report.MassRejected, func(c *erpRow) { c[amountCell] = "n.d." }},
	{report.Rewritten, func(c *erpRow) { c[amountCell] = strings.ReplaceAll(c[amountCell], ".", "") }},
}

// year is one list's nights. truth is what the ERP really holds.
type year struct {
	*world
	yearList
	dice          *rand.Rand
	night, serial int
	truth         []erpRow
	// taken is the last list that went through, by code.
	taken map[string]erpRow
	yearTally
}

type yearTally struct{ ordinary, ordinaryHeld, closesAsked, bad, badHeld int }

func (y *year) chance(share float64) bool { return y.dice.Float64() < share }

func (y *year) town() string {
	return []string{"Udine", "Forlì", "Cantù", "Trieste", "Cefalù", "L’Aquila", "Padova", "Bozen", "Gorizia"}[y.dice.IntN(9)]
}

func (y *year) phone() string { return fmt.Sprint("0432 555", y.dice.IntN(1000)) }

func (y *year) money(around float64) string {
	return fmt.Sprintf("%.2f", around*(0.5+y.dice.Float64()))
}

func (y *year) join() {
	y.serial++
	name := fmt.Sprint([]string{"Caffè", "Officine", "Müller"}[y.serial%3], " ", y.serial)
	y.truth = append(y.truth, erpRow{fmt.Sprint("C", y.serial), name, y.town(), y.phone(), y.money(500)})
}

// workDay is an ordinary day: a few edits, about twice a year a clean-up of a fifth of the rows, and rows that come and go.
func (y *year) workDay() {
	edited := 0.02
	if y.chance(2.0 / 365) {
		edited = 0.2
	}
	for i := range y.truth {
		if c := &y.truth[i]; y.chance(edited) {
			c[cityCell], c[phoneCell] = y.town(), []string{y.phone(), y.phone(), ""}[y.dice.IntN(3)]
		}
	}
	for range y.yearList.rows {
		if y.chance(y.newPerYear / 365) {
			y.join()
		}
	}
	if y.chance(0.05) {
		gone := y.dice.IntN(len(y.truth))
		y.truth = slices.Delete(y.truth, gone, gone+1)
		y.join()
	}
	if y.amounts != nil {
		y.amounts(y)
	}
}

func (y *year) raisePrices() {
	if y.night%30 != 0 {
		return
	}
	for i := range y.truth {
		var price float64
		if _, err := fmt.Sscan(y.truth[i][amountCell], &price); err == nil && y.chance(0.9) {
			y.truth[i][amountCell] = fmt.Sprintf("%.2f", price*1.02)
		}
	}
}

// moveBalances has most customers order or pay on a weekday, some of them in full.
func (y *year) moveBalances() {
	for i := range y.truth {
		if y.night%7 < 5 && y.chance(0.7) {
			y.truth[i][amountCell] = y.money([]float64{0, 40, 500, 500, 6000}[y.dice.IntN(5)])
		}
	}
}

func (y *year) asFiles() func([]erpRow) {
	y.save()
	return func(list []erpRow) {
		lines := []string{strings.Join(yearHeader, ";")}
		for _, c := range list {
			lines = append(lines, strings.Join(c[:], ";"))
		}
		y.put(fmt.Sprintf("list-%d.csv", y.ahead.Load()), lines...)
	}
}

func (y *year) asCursor() func([]erpRow) {
	exec := y.erpDatabase()
	exec(`DROP TABLE customers; CREATE TABLE customers (code PRIMARY KEY, name, city, phone, amount, stamp)`)
	y.conn.Cursor = "stamp"
	y.save()
	stored := map[string]erpRow{}
	return func(list []erpRow) {
		y.wait(time.Minute)
		statements, listed := "BEGIN;", byCode(list)
		for code := range stored {
			if _, stays := listed[code]; !stays {
				statements += "DELETE FROM customers WHERE code = '" + code + "';"
			}
		}
		for _, c := range list {
			if stored[c[codeCell]] != c {
				statements += fmt.Sprintf("REPLACE INTO customers VALUES ('%s', %d);", strings.Join(c[:], "', '"), y.ahead.Load()/int64(time.Second))
			}
		}
		exec(statements + "COMMIT")
		stored = listed
	}
}

// asCalls sends the rows that differ, up to fifty in a call.
func (y *year) asCalls() func([]erpRow) {
	call := y.listenAs(rule.Webhook)
	return func(list []erpRow) {
		var rows []map[string]string
		for _, c := range list {
			if y.taken[c[codeCell]] != c {
				rows = append(rows, map[string]string{"code": c[0], "name": c[1], "city": c[2], "phone": c[3], "amount": c[4]})
			}
		}
		for some := range slices.Chunk(rows, 50) {
			body, err := json.Marshal(some)
			y.must(err)
			y.must(call("", string(body)))
		}
	}
}

func byCode(list []erpRow) map[string]erpRow {
	found := map[string]erpRow{}
	for _, c := range list {
		found[c[codeCell]] = c
	}
	return found
}

func (y *year) runWith(options engine.RunOptions) report.Summary {
	y.traffic.Reset()
	result, err := y.Run(y.ctx, y.in.ID, options)
	y.must(err)
	y.must(result.Close())
	return result.Summary
}

// ordinaryNight answers yes to whatever is asked, and counts the questions.
func (y *year) ordinaryNight(deliver func([]erpRow)) {
	deliver(y.truth)
	y.ordinary++
	ran := y.runWith(engine.RunOptions{Automatic: true})
	if ran.Status == report.Suspect {
		y.ordinaryHeld++
		y.t.Logf("night %d is held: %v", y.night, ran.Suspicions[0].Message)
	}
	for turn := 0; ran.Status == report.Suspect && turn < 3; turn++ {
		ran = y.runWith(engine.RunOptions{Accept: true})
	}
	if ran.Status != report.OK || ran.Counts.Reject > 0 {
		y.t.Fatalf("night %d: %+v", y.night, ran)
	}
	if ran.Counts.ClosePending > 0 {
		y.closesAsked++
		y.confirmCloses(ran.Counts.ClosePending)
	}
	y.taken = byCode(y.truth)
}

// badNight spoils all the rows or, on a list of some size, as few as 60% of them. The kinds take turns.
func (y *year) badNight(deliver func([]erpRow)) {
	turn, list := y.bad%(len(yearMishaps)+1), slices.Clone(y.truth)
	if turn == len(yearMishaps) && y.whole {
		y.cutNight(deliver)
		return
	}
	mishap, spoilt := yearMishaps[turn%len(yearMishaps)], len(list)
	if turn != len(yearMishaps)-1 && len(list) > 30 && y.chance(0.5) { // a decimal mark slips in every row
		spoilt = spoilt * (60 + y.dice.IntN(40)) / 100
	}
	for i := range spoilt {
		mishap.spoil(&list[i])
	}
	if mishap.kind == report.Recoded && !y.whole {
		mishap.kind = report.Flood // no code is seen to leave
	}
	deliver(list)
	y.bad++
	ran := y.runWith(engine.RunOptions{Automatic: true})
	if ran.Status != report.Suspect || !report.HasKind(ran.Suspicions, mishap.kind) || y.traffic.Writes() > 0 {
		y.t.Errorf("night %d should be held as %s: %s %+v %v", y.night, mishap.kind, ran.Status, ran.Counts, ran.Suspicions)
	} else {
		y.badHeld++
	}
	// A whole list is left for the next one to replace, half of the time.
	for ran.Status == report.Suspect && (!y.whole || y.chance(0.5)) {
		y.setAside()
		if ran.Status = report.OK; y.conn.Kind == rule.Webhook {
			ran = y.runWith(engine.RunOptions{Automatic: true})
		}
	}
}

// cutNight delivers a list that ends between two rows, too few short for the limit on closes to notice.
func (y *year) cutNight(deliver func([]erpRow)) {
	y.bad++
	deliver(y.truth[:len(y.truth)-5-y.dice.IntN(4)])
	if ran := y.runWith(engine.RunOptions{Automatic: true}); ran.Counts.Close > 0 || ran.Counts.ClosePending < 5 {
		y.t.Errorf("night %d was cut: %+v", y.night, ran.Counts)
	} else {
		y.badHeld++
	}
}

// liveYear plays ordinary nights, with a bad export after one in so many. It ends by comparing Espo with the truth.
func liveYear(t *testing.T, list yearList, seed uint64, nights, badEvery int) yearTally {
	y := &year{world: newWorld(t, espotest.Start(t, espotest.PracticeOnly())), yearList: list, dice: rand.New(rand.NewPCG(seed, uint64(len(list.name))))}
	y.in.Locale = "en-US"
	y.in.Mapping = []rule.MappingRow{
		{Column: "name", Field: "name", Required: true}, {Column: "city", Field: "billingAddressCity"}, {Column: "phone", Field: "sicCode"},
		{Column: "amount", Field: y.crm.AddField("Account", "amount", espotest.Values{"type": "float"})},
	}
	deliver := list.open(y)
	for range list.rows {
		y.join()
	}
	for y.night = 1; y.night <= nights; y.night++ {
		y.wait(24 * time.Hour)
		y.workDay()
		if y.ordinaryNight(deliver); y.night > 1 && y.night < nights && y.dice.IntN(badEvery) == 0 {
			y.badNight(deliver)
		}
	}
	inEspo := y.keyed("name", "billingAddressCity")
	equal(y.world, len(inEspo) <= y.serial, true)
	for code := range maps.Keys(y.taken) {
		equal(y.world, []string{inEspo[code].Text("name"), inEspo[code].Text("billingAddressCity")}, []string{y.taken[code][nameCell], y.taken[code][cityCell]})
	}
	return y.yearTally
}

func TestAYearOfNightsHoldsTheBadOnesAndFewOthers(t *testing.T) {
	seeds, nights, badEvery := *yearSeeds, 365, 15
	for _, list := range yearLists {
		if *yearSeeds == 0 {
			seeds, nights, badEvery, list.rows = 1, 11, 1, min(list.rows, 25)
		}
		for seed := range uint64(seeds) {
			t.Run(fmt.Sprint(list.name, seed), func(t *testing.T) {
				tally := liveYear(t, list, seed, nights, badEvery)
				t.Logf("%+v", tally)
				// The only questions are the two that teach an amount, and the first close.
				if tally.ordinaryHeld > 2 || (list.amounts == nil && tally.ordinaryHeld > 0) || tally.closesAsked > 1 {
					t.Errorf("too many questions: %+v", tally)
				}
			})
		}
	}
}
