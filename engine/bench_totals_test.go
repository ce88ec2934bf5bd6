//go:build unix

package engine_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"testing"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// BenchmarkTotals previews a first load, so that every customer's totals are also converted and decided. The lines
// are in the order of their dates, which keeps all the customers' totals open to the end.
func BenchmarkTotals(b *testing.B) {
	const lines, customers = 1_000_000, 50_000
	withRows(b, lines, func(b bench) {
		add := func(name, kind string) string { return b.crm.AddField("Account", name, espotest.Values{"type": kind}) }
		b.in.Mapping = []rule.MappingRow{
			{Column: "name", Field: "name"},
			{Field: add("turnover", "currency"), Value: `number("price") * number("quantity")`, Total: rule.Sum,
				Only: &rule.Only{Expression: `day("day").Year() == 2026`}, WhenAbsent: new("0")},
			{Column: "day", Field: add("lastInvoice", "date"), Total: rule.Max},
			{Field: add("lines", "int"), Total: rule.Count},
		}
		b.must(b.engine.Save(b.Context(), rule.Config{Integrations: []rule.Integration{b.in}}, false))
		file, err := os.Create(filepath.Join(b.folder, "fatture.csv"))
		b.must(err)
		out := bufio.NewWriter(file)
		fmt.Fprintln(out, "code;name;day;item;quantity;price")
		for i := range lines {
			customer, month := i*7919%customers, i*24/lines
			fmt.Fprintf(out, "C%07d;Officine Meridia %d srl;%02d/%02d/%d;Articolo %d;%d;%d,%02d\n",
				customer, customer, 1+i%28, 1+month%12, 2025+month/12, i%900, 1+i%9, i%500, i%100)
		}
		b.must(out.Flush())
		b.must(file.Close())
		for b.Loop() {
			debug.FreeOSMemory()
			stop, stopped := make(chan struct{}), make(chan uint64)
			go func() { stopped <- peakMemory(stop) }()
			before := b.processorTime()
			result, err := b.engine.Preview(b.Context(), b.in.ID, engine.RunOptions{})
			close(stop)
			b.must(err)
			if result.Status != report.OK || result.Counts != (report.Counts{Create: customers}) {
				b.Fatalf("%s %+v %v", result.Status, result.Counts, result.Failure)
			}
			b.ReportMetric((b.processorTime() - before).Seconds(), "cpu-s")
			b.ReportMetric(float64(<-stopped)/1e6, "peak-MB")
			b.must(result.Close())
		}
	})
}
