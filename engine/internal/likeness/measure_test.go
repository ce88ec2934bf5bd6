package likeness

import (
	"encoding/csv"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"testing"
)

// readCompanies gives the spellings of each company with an odd number, since the weights were fitted to the
// others. Two spellings with one gist count as one.
func readCompanies(tb testing.TB, gist func(string) string) [][]string {
	path := os.Getenv("NESSO_TEST_COMPANY_NAMES")
	if path == "" {
		tb.Skip("NESSO_TEST_COMPANY_NAMES does not name a CSV file of real names, with the columns company and name")
	}
	file, err := os.Open(path)
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil {
		tb.Fatal(err)
	}
	var companies [][]string
	places := map[int]int{}
	for _, row := range rows[1:] {
		number, err := strconv.Atoi(row[0])
		if err != nil {
			tb.Fatal(err)
		}
		if number%2 == 0 {
			continue
		}
		if _, seen := places[number]; !seen {
			places[number] = len(companies)
			companies = append(companies, nil)
		}
		names := &companies[places[number]]
		if !slices.ContainsFunc(*names, func(name string) bool { return gist(name) == gist(row[1]) }) {
			*names = append(*names, row[1])
		}
	}
	return companies
}

// A trial is a CRM of 2,000 companies and a file. twins[i] is records[i] typed otherwise, and others are not in the CRM.
type trial struct{ records, twins, others []Profile }

func drawTrial(companies [][]string, seed uint64) trial {
	const size = 1000
	random := rand.New(rand.NewPCG(seed, 0))
	var t trial
	var rest []Profile
	for _, i := range random.Perm(len(companies)) {
		names := companies[i]
		order := random.Perm(len(names))
		if len(names) > 1 && len(t.twins) < size {
			t.records = append(t.records, Profile{Name: names[order[0]]})
			t.twins = append(t.twins, Profile{Name: names[order[1]]})
		} else {
			rest = append(rest, Profile{Name: names[order[0]]})
		}
	}
	random.Shuffle(len(rest), func(i, j int) { rest[i], rest[j] = rest[j], rest[i] })
	t.records, t.others = append(t.records, rest[:size]...), rest[size:2*size]
	return t
}

// run gives the percentages of twins stopped with the right record among their matches, and of others asked about.
func (t trial) run() (stopped, asked float64) {
	x := NewIndex(t.records)
	for i, row := range t.twins {
		if slices.ContainsFunc(x.Find(row), func(m Match) bool { return m.Record == i }) {
			stopped++
		}
	}
	for _, row := range t.others {
		if len(x.Find(row)) > 0 {
			asked++
		}
	}
	return 100 * stopped / float64(len(t.twins)), 100 * asked / float64(len(t.others))
}

func TestRealNames(t *testing.T) {
	for _, twins := range []struct {
		differ string
		least  float64
		gist   func(string) string
	}{
		{"in any way", 85, func(name string) string { return name }},
		{"in letters or digits", 83, func(name string) (letters string) {
			for _, p := range split(name) {
				letters += p.text
			}
			return letters
		}},
	} {
		companies := readCompanies(t, twins.gist)
		for seed := range uint64(10) {
			stopped, asked := drawTrial(companies, seed).run()
			t.Logf("twins that differ %s, draw %d: %.1f%% stopped, %.1f%% of others asked about", twins.differ, seed, stopped, asked)
			if stopped < twins.least || asked > 6 {
				t.Errorf("draw %d stops less than %.0f%% or asks about more than 6%%", seed, twins.least)
			}
		}
	}
}
