package engine_test

import (
	"bufio"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime/debug"
	"runtime/metrics"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/espotest"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/prepare"
	"nesso/engine/internal/source"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// bench is an engine on an empty practice CRM, which these benchmarks hardly call.
type bench struct {
	*testing.B
	engine *engine.Engine
	crm    *espotest.CRM
	link   report.Espo
	in     rule.Integration
	folder string
	rows   int
	// counted is what the CRM answers when a run counts the keyed records, which only the memory holds.
	counted *atomic.Int64
}

// RoundTrip passes on every request but that count.
func (b bench) RoundTrip(r *http.Request) (*http.Response, error) {
	search := r.URL.Query().Get("searchParams")
	if b.counted.Load() == 0 || !strings.Contains(search, `"maxSize":0`) || !strings.Contains(search, `"startsWith"`) {
		return http.DefaultTransport.RoundTrip(r)
	}
	answer := httptest.NewRecorder()
	answer.Header().Set("Content-Type", "application/json")
	fmt.Fprintf(answer, `{"total": %d, "list": []}`, b.counted.Load())
	return answer.Result(), nil
}

func eachSize(b *testing.B, measure func(bench)) {
	for _, rows := range []int{100_000, 1_000_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) { withRows(b, rows, measure) })
	}
}

func withRows(b *testing.B, rows int, measure func(bench)) {
	e := bench{B: b, crm: espotest.Start(b, espotest.PracticeOnly()), folder: b.TempDir(), rows: rows, counted: new(atomic.Int64)}
	e.in = rule.Integration{
		ID: "bench", Connection: "erp", Entity: "Account", Identity: rule.Names{"code"},
		Mapping: mapped("name", "billingAddressStreet", "billingAddressCity", "billingAddressPostalCode", "cVatNumber", "description"),
		Close:   &rule.Close{Field: "cStatus", Closed: "Closed", Open: "Active"},
	}
	var err error
	e.engine, err = engine.Open(b.Context(), b.TempDir(), engine.Options{EspoTransport: e})
	e.must(err)
	defer func() { e.must(e.engine.Close()) }()
	e.link, err = e.engine.Connect(b.Context(), e.crm.URL, e.crm.PrepareFor(prepare.Request{Bulk: true}).APIKey, "")
	e.must(err)
	conn := rule.Connection{ID: "erp", Kind: rule.Folder, Path: e.folder, SettleSeconds: new(0)}
	e.must(e.engine.Save(b.Context(), rule.Config{Connections: []rule.Connection{conn}, Integrations: []rule.Integration{e.in}}, false))
	measure(e)
}

func (b bench) must(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func benchRow(i int) []string {
	digits, sum := fmt.Sprintf("%07d001", i+1), 0
	for place, char := range digits {
		digit := int(char-'0') * (1 + place%2)
		sum += digit/10 + digit%10
	}
	return []string{
		fmt.Sprintf("C%07d", i), fmt.Sprintf("Officine Meridia %d srl", i), fmt.Sprintf("Via della Libertà %d", i%300), "Udine",
		fmt.Sprint(33000 + i%100), fmt.Sprint(digits, (10-sum%10)%10), "Pagamento a 60 giorni",
	}
}

// dropChanged writes the file, with another city in its first rows.
func (b bench) dropChanged(changed int, city string) {
	file, err := os.Create(filepath.Join(b.folder, "clienti.csv"))
	b.must(err)
	lines := bufio.NewWriter(file)
	fmt.Fprint(lines, "code")
	for _, row := range b.in.Mapping {
		fmt.Fprint(lines, ";", row.Column)
	}
	for i := range b.rows {
		row := benchRow(i)
		if i < changed {
			row[3] = city
		}
		fmt.Fprint(lines, "\n", strings.Join(row, ";"))
	}
	fmt.Fprintln(lines)
	b.must(lines.Flush())
	b.must(file.Close())
}

// rememberFrom fills the data file as a load would have, from one row on.
func (b bench) rememberFrom(first int) {
	b.remember(first, func(_ *convert.Mapping, i int) (cells []source.Cell) {
		for _, text := range benchRow(i) {
			cells = append(cells, source.Cell{Text: text})
		}
		return cells
	})
}

func (b bench) remember(first int, hashed func(*convert.Mapping, int) []source.Cell) {
	ctx := b.Context()
	schema, err := b.crm.API(b.crm.Prepare(), nil).Schema(ctx)
	b.must(err)
	mapping, err := convert.Compile(b.in, schema, time.Now())
	b.must(err)
	db, err := store.Open(ctx, filepath.Join(b.engine.Dir(), "nesso.db"))
	b.must(err)
	hasher := plan.NewHasher(mapping.Fingerprint)
	espo := schema.UserID
	scope, err := db.Scope(ctx, espo, b.in.ID, b.in.Entity)
	b.must(err)
	b.must(db.Update(ctx, func(tx *store.Tx) {
		if scope.ID == 0 {
			scope.ID = tx.AddScope(espo, b.in.ID, b.in.Entity)
			now := time.Now()
			tx.SaveState(scope.ID, store.State{Look: store.Look{At: now, Until: now, Address: b.link.URL, Folder: "bec4"}})
		}
		for i := first; i < b.rows; i++ {
			cells := hashed(mapping, i)
			tx.Remember(scope.ID, cells[0].Text, plan.Memory{RecordID: fmt.Sprintf("%017x", i), Hash: hasher.Cells(cells)})
		}
	}))
	b.must(db.Close())
	b.counted.Store(int64(b.rows))
}

// measure times some work on a fresh file, and reports the most memory that Go held meanwhile.
func (b bench) measure(want report.Counts, work func() (*engine.Result, error)) {
	var peak uint64
	for b.Loop() {
		b.StopTimer()
		b.dropChanged(0, "")
		debug.FreeOSMemory()
		stop, stopped := make(chan struct{}), make(chan uint64)
		go func() { stopped <- peakMemory(stop) }()
		b.StartTimer()
		result, err := work()
		close(stop)
		peak = max(peak, <-stopped)
		b.must(err)
		if result.Status != report.OK || result.Counts != want {
			b.Fatalf("%s %+v %v", result.Status, result.Counts, result.Failure)
		}
		b.must(result.Close())
	}
	b.ReportMetric(float64(peak)/1e6, "peak-MB")
}

func peakMemory(stop <-chan struct{}) (peak uint64) {
	samples := []metrics.Sample{{Name: "/memory/classes/total:bytes"}, {Name: "/memory/classes/heap/released:bytes"}}
	for {
		metrics.Read(samples)
		peak = max(peak, samples[0].Value.Uint64()-samples[1].Value.Uint64())
		select {
		case <-stop:
			return peak
		case <-time.After(10 * time.Millisecond):
		}
	}
}

func BenchmarkRunOfUnchangedRows(b *testing.B) {
	eachSize(b, func(b bench) {
		b.rememberFrom(0)
		b.measure(report.Counts{Unchanged: b.rows}, func() (*engine.Result, error) {
			return b.engine.Run(b.Context(), b.in.ID, engine.RunOptions{})
		})
	})
}

func BenchmarkPreviewOfNewRows(b *testing.B) {
	eachSize(b, func(b bench) {
		b.measure(report.Counts{Create: b.rows}, func() (*engine.Result, error) {
			return b.engine.Preview(b.Context(), b.in.ID, engine.RunOptions{})
		})
	})
}
