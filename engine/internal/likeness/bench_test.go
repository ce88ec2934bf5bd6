package likeness

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// invent makes n rows and n records from few syllables and common words, so that many look alike.
// Each row with an even place is the record of that place typed otherwise.
func invent(n int, details bool) (rows, records []Profile) {
	random := rand.New(rand.NewPCG(1, 2))
	picker := func(list string) func() string {
		words := strings.Fields(list)
		return func() string { return words[random.IntN(len(words))] }
	}
	syllable := picker("ba be bo ca ci co da de fa fe ga gi la li lo ma me mo na ni pa pe ra ri ro sa se ta to va ve za")
	trade, first, surname, place, form := picker(tradeWords), picker(firstNames), picker(commonSurnames), picker(placeWords), picker("srl s.p.a. snc s.a.s.")
	company := func() Profile {
		word := syllable() + syllable() + syllable() + "ni"
		p := Profile{Name: [...]string{trade() + " " + word, "Impresa " + surname() + " " + first(), word + " " + trade() + " di " + surname() + " " + first()}[random.IntN(3)] + " " + form()}
		if details {
			p.Town, p.Street = place(), fmt.Sprint("Via ", surname(), " ", random.IntN(90))
			p.Emails, p.Phones = []string{word + "@" + trade() + ".example"}, []string{fmt.Sprint("0432 ", 100000+random.IntN(900000))}
		}
		return p
	}
	for i := range n {
		record, row := company(), company()
		if i%2 == 0 {
			row = record
			row.Name = "DITTA " + strings.ToUpper(record.Name[:strings.LastIndex(record.Name, " ")])
		}
		if details {
			row.VAT = fmt.Sprintf("%011d", 1e9+i)
		}
		rows, records = append(rows, row), append(records, record)
	}
	return rows, records
}

// BenchmarkFiftyThousand builds the index and finds every row's matches, on one goroutine.
func BenchmarkFiftyThousand(b *testing.B) {
	const n = 50_000
	for _, name := range []string{"names", "details", "namesakes"} {
		b.Run(name, func(b *testing.B) {
			rows, records := invent(n, name != "names")
			if name == "namesakes" {
				for i := range n {
					rows[i].Name, records[i].Name = "Bar Centrale", "Bar Centrale"
				}
			}
			found := 0
			for b.Loop() {
				x := NewIndex(records)
				found = 0
				for i, row := range rows {
					if slices.ContainsFunc(x.Find(row), func(m Match) bool { return m.Record == i }) {
						found++
					}
				}
			}
			var memory runtime.MemStats
			runtime.ReadMemStats(&memory)
			b.ReportMetric(float64(memory.Sys)/1e6, "MB")
			b.ReportMetric(100*float64(found)/(n/2), "%twins")
		})
	}
}
