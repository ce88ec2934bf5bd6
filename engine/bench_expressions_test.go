//go:build unix

package engine_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

var computedColumns = []string{"code", "name", "surname", "first", "city", "prov", "active", "balance", "due"}

func computedRow(i int) []string {
	row := benchRow(i)
	if i%5 == 0 {
		row[1] = ""
	}
	return []string{row[0], row[1], "Bianchi", "Anna", row[3], []string{"UD", "TS", "GO"}[i%3], "S", fmt.Sprintf("%d,50", i%900-100), "31/03/2026"}
}

// BenchmarkExpressions runs one unchanged file through three integrations in turn, and gives the median processor
// time of each. The filter keeps every row, which is the most work.
func BenchmarkExpressions(b *testing.B) {
	withRows(b, 200_000, func(b bench) {
		plain, computed, dated := b.in, b.in, b.in
		plain.ID, plain.Mapping = "plain", nil
		for i, field := range []string{"name", "billingAddressStreet", "billingAddressCity", "billingAddressState", "description"} {
			plain.Mapping = append(plain.Mapping, rule.MappingRow{Column: []string{"name", "surname", "city", "prov", "balance"}[i], Field: field})
		}
		computed.ID, computed.Only = "computed", &rule.Only{Expression: `yes("active") && text("prov") in ["UD", "TS", "GO"]`}
		computed.Mapping = slices.Clone(plain.Mapping)
		computed.Mapping[0] = rule.MappingRow{Field: "name", Value: `filled(text("name"), text("surname") + " " + text("first"))`}
		computed.Mapping[4] = rule.MappingRow{Field: "description", Value: `number("balance") > 0 ? "Debtor" : ""`}
		dated.ID, dated.Only, dated.Mapping = "dated", computed.Only, slices.Clone(computed.Mapping)
		dated.Mapping[0].Value, dated.Mapping[4].Value = `round(number("balance") * 1.22, 2)`, `today() - day("due") > 30 ? "Overdue" : ""`
		used := map[string][]time.Duration{}
		all := []rule.Integration{plain, computed, dated}
		b.must(b.engine.SetPaused(b.Context(), b.in.ID, true))
		for _, in := range all {
			conn := rule.Connection{ID: in.ID, Kind: rule.Folder, Path: b.folder, Pattern: in.ID + ".csv", SettleSeconds: new(0)}
			in.Connection = conn.ID
			b.must(b.engine.Save(b.Context(), rule.Config{Connections: []rule.Connection{conn}, Integrations: []rule.Integration{in}}, false))
			b.rememberComputed(in)
		}
		for b.Loop() {
			for _, in := range all {
				b.dropComputed(in.ID + ".csv")
				before := b.processorTime()
				result, err := b.engine.Run(b.Context(), in.ID, engine.RunOptions{})
				used[in.ID] = append(used[in.ID], b.processorTime()-before)
				b.must(err)
				if result.Status != report.OK || result.Counts != (report.Counts{Unchanged: b.rows}) {
					b.Fatalf("%s: %s %+v %v", in.ID, result.Status, result.Counts, result.Failure)
				}
				b.must(result.Close())
			}
		}
		for id, times := range used {
			slices.Sort(times)
			b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "cpu-ms-"+id)
		}
	})
}

func (b bench) dropComputed(name string) {
	file, err := os.Create(filepath.Join(b.folder, name))
	b.must(err)
	lines := bufio.NewWriter(file)
	fmt.Fprintln(lines, strings.Join(computedColumns, ";"))
	for i := range b.rows {
		fmt.Fprintln(lines, strings.Join(computedRow(i), ";"))
	}
	b.must(lines.Flush())
	b.must(file.Close())
}

func (b bench) rememberComputed(in rule.Integration) {
	b.in = in
	b.remember(0, func(mapping *convert.Mapping, i int) (cells []source.Cell) {
		row := computedRow(i)
		for _, column := range mapping.Columns {
			cells = append(cells, source.Cell{Text: row[slices.Index(computedColumns, column)]})
		}
		if mapping.Dated() {
			return mapping.Compute(cells, cells)
		}
		return cells
	})
}
