package engine_test

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"nesso/engine"
)

// BenchmarkFitOfAWideFile reads 150 columns once, and then tries the mapping as the editor does after an edit.
func BenchmarkFitOfAWideFile(b *testing.B) {
	withRows(b, 100_000, func(b bench) {
		const columns = 150
		header := []string{"code"}
		for _, row := range b.in.Mapping {
			header = append(header, row.Column)
		}
		others := strings.Repeat(";12345,67", columns-len(header))
		for len(header) < columns {
			header = append(header, fmt.Sprint("other ", len(header)))
		}
		file, err := os.Create(filepath.Join(b.folder, "clienti.csv"))
		b.must(err)
		lines := bufio.NewWriter(file)
		fmt.Fprintln(lines, strings.Join(header, ";"))
		for i := range b.rows {
			fmt.Fprintln(lines, strings.Join(benchRow(i), ";")+others)
		}
		b.must(lines.Flush())
		b.must(file.Close())
		config, err := b.engine.Config(b.Context())
		b.must(err)
		sample, err := b.engine.Sample(b.Context(), config.Connections[0], engine.SampleOptions{})
		b.must(err)

		started := time.Now()
		input, err := b.engine.WholeInput(b.Context(), config.Connections[0], engine.SampleOptions{}, sample)
		b.must(err)
		read := time.Since(started)
		for b.Loop() {
			if fit, err := b.engine.FitMapping(b.Context(), b.in, input); err != nil || fit.Rows != b.rows || fit.Failed > 0 {
				b.Fatalf("%d rows, %d failed: %v", fit.Rows, fit.Failed, err)
			}
		}
		b.ReportMetric(read.Seconds(), "s-to-read")
		b.must(input.Close())
	})
}
