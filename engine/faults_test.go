//go:build unix

package engine_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"nesso/engine"
	"nesso/engine/internal/espotest"
	"nesso/engine/report"
)

// customer is what the fault test follows of a record.
type customer struct {
	Name, City string
	Closed     bool
}

type customers map[string]customer

// span is how many requests, and readings of the clock, a deed takes when nothing goes wrong.
type span struct{ requests, readings int64 }

// ordeal is one seed's story: three nights, a confirmation of closes and an undo, each interrupted, and then upsetNights.
type ordeal struct {
	*world
	random *rand.Rand
	// spans is filled, by step, by the calm story that comes first.
	spans map[string]span
	calm  bool
	bulk  bool
	// struck counts the troubles that hit, by kind.
	struck map[string]int

	readings atomic.Int64
	mutex    sync.Mutex
	// late is a write that timed out, and that Espo carries out after the engine has paused so many times.
	late   func() (*http.Response, error)
	pauses int
}

func TestFaultsLeaveNoTwinNoLostRowAndNoHoleInTheHistory(t *testing.T) {
	seeds, err := strconv.Atoi(os.Getenv("NESSO_TEST_FAULTS"))
	if err != nil {
		seeds = 16
	}
	struck := map[string]int{}
	for lane, name := range []string{"one by one", "bulk"} {
		spans := map[string]span{}
		live := func(t *testing.T, seed int, calm bool) {
			o := &ordeal{world: newWorld(t, espotest.Start(t, espotest.Version(9+seed/2%2))), spans: spans, calm: calm, struck: struck}
			o.random = rand.New(rand.NewPCG(uint64(seed), 0))
			o.in.Guard = lenient
			if o.bulk = lane == 1; o.bulk {
				o.allowBulk()
			}
			o.save()
			o.reopen()
			o.live()
			o.liveThroughUpsets()
		}
		live(t, 0, true)
		for seed := lane; seed < seeds; seed += 2 {
			t.Run(fmt.Sprint(name, " ", seed), func(t *testing.T) { live(t, seed, false) })
		}
	}
	t.Logf("troubles that struck: %v", struck)
	if len(struck) == 0 {
		t.Error("no trouble struck")
	}
}

func (o *ordeal) live() {
	o.complete(o.interruptedNight("first night", 0, 20))
	listed := o.interruptedNight("second night", 4, 24)
	o.complete(listed)
	o.interrupt("closes", closing, func() {})
	// Left unfinished, the closes meet a night in which some of their rows are back.
	if o.calm || o.random.IntN(2) == 0 {
		o.confirm(listed)
	}
	o.deliverLate()

	before := o.customers()
	listed = o.interruptedNight("third night", 2, 22)
	// An interrupted run that wrote something is undone as it is.
	if o.calm || o.random.IntN(3) > 0 || maps.Equal(before, o.customers()) {
		o.complete(listed)
		o.confirm(listed)
	}
	o.undoTo(before)
}

// interruptedNight drops a file of the customers from first up to end, and gives them.
func (o *ordeal) interruptedNight(step string, first, end int) customers {
	listed := customers{}
	var rows []string
	for i := first; i < end; i++ {
		c := customer{Name: fmt.Sprint("Ditta ", i, " ", o.random.IntN(2)), City: []string{"", "Udine", step}[o.random.IntN(3)]}
		if i%4 == 2 {
			c.City = step // so that every night has something to undo
		}
		code := fmt.Sprint("C", i)
		listed[code], rows = c, append(rows, code+";"+c.Name+";"+c.City+";;")
	}
	o.drop(rows...)
	o.interrupt(step, running, func() {
		if len(o.files()) == 0 {
			o.hasAll(listed)
		}
	})
	return listed
}

// complete runs in peace, and insists that the preview foresaw it.
func (o *ordeal) complete(listed customers) {
	o.t.Helper()
	foreseeable := o.late == nil && !o.crm.Real
	foreseen, done := o.preview(), o.tryRun()
	if !foreseeable {
		foreseen = done
	}
	o.ended(done, report.OK, foreseen.Counts)
	equal(o.world, done.Bulk, foreseen.Bulk)
	o.deliverLate()
	o.hasAll(listed)
	equal(o.world, len(o.files())+len(o.rejects()), 0)
	if !o.crm.Real {
		imports, err := o.crm.Client.Imports(o.ctx)
		o.must(err)
		equal(o.world, imports, nil)
	}
}

func (o *ordeal) confirm(listed customers) {
	o.t.Helper()
	o.must(closing.do(o.ctx, o.Engine, o.in.ID))
	o.deliverLate()
	for code, c := range o.customers() {
		if _, open := listed[code]; c.Closed == open {
			o.t.Fatalf("%s is %+v", code, c)
		}
	}
}

func (o *ordeal) undoTo(before customers) {
	o.t.Helper()
	o.interrupt("undo", undoing, func() {})
	foreseeable := o.late == nil && !o.crm.Real
	foreseen, unforeseen := o.PreviewUndo(o.ctx, o.in.ID, engine.RunOptions{})
	done, err := o.Undo(o.ctx, o.in.ID, engine.RunOptions{})
	if !errors.Is(err, engine.ErrNothingToUndo) {
		o.must(err)
		if o.keep(foreseen, unforeseen); foreseeable {
			done.Entry = 0 // a preview has none
			equal(o.world, done, foreseen.Undo)
		}
	}
	o.deliverLate()
	after := o.customers()
	for code, c := range before {
		// Undo closes nothing, so a record that the night reopened stays open.
		if reopened := code == "C2" || code == "C3"; reopened && !after[code].Closed {
			c.Closed = false
		}
		before[code] = c
	}
	equal(o.world, after, before)
	o.fails(undoing.do(o.ctx, o.Engine, o.in.ID), engine.ErrNothingToUndo)
}

// customers ends the test if it finds a twin.
func (o *ordeal) customers() customers {
	o.t.Helper()
	all := customers{}
	for code, rec := range o.keyed("name", "billingAddressCity", "cStatus") {
		all[code] = customer{rec.Text("name"), rec.Text("billingAddressCity"), rec.Text("cStatus") == "Closed"}
	}
	return all
}

func (o *ordeal) hasAll(listed customers) {
	o.t.Helper()
	held := o.customers()
	maps.DeleteFunc(held, func(code string, _ customer) bool { return listed[code] == customer{} })
	equal(o.world, held, listed)
}

// interrupt tries a deed once or twice, each time with a trouble, and checks what it left.
func (o *ordeal) interrupt(step string, d deed, check func()) {
	o.t.Helper()
	if o.calm {
		o.traffic.Reset()
		o.readings.Store(0)
		o.must(d.do(o.ctx, o.Engine, o.in.ID))
		o.spans[step] = span{int64(len(o.traffic.Requests(nil))), o.readings.Load()}
		return
	}
	kinds := append(slices.Sorted(maps.Keys(networkFaults)), lateSave, fullDisk, kill, kill, kill)
	for range 1 + o.random.IntN(2) {
		kind, span := kinds[o.random.IntN(len(kinds))], o.spans[step]
		var struck bool
		if kind == kill || kind == fullDisk {
			struck = o.inChild(d, kind, span)
		} else {
			struck = o.onTheWire(d, kind, span)
		}
		if o.t.Log(step, ": ", kind, ", struck: ", struck); struck {
			o.struck[kind]++
		}
		check()
	}
}

func (o *ordeal) inChild(d deed, kind string, s span) (struck bool) {
	o.deliverLate()
	o.must(o.Close())
	defer o.reopen()
	return mishap{
		Dir: o.Dir(), Integration: o.in.ID, Deed: d, Kind: kind,
		Tick: 1 + o.random.Int64N(s.requests+s.readings), Delay: time.Duration(o.random.IntN(2) * o.random.IntN(3_000_000)),
	}.suffer(o.t)
}

// onTheWire fails one request or, as an outage, all from that one on.
func (o *ordeal) onTheWire(d deed, kind string, s span) (struck bool) {
	spared, outage := o.random.Int64N(s.requests), o.random.IntN(2) == 0 && kind != lateSave
	fault, pauses := networkFaults[kind], 1+o.random.IntN(20)
	if kind == lateSave {
		o.deliverLate()
		fault = func(send func() (*http.Response, error)) (*http.Response, error) {
			o.mutex.Lock()
			defer o.mutex.Unlock()
			o.late, o.pauses = send, pauses
			return espotest.Answer(http.StatusGatewayTimeout, "")(send)
		}
	}
	o.traffic.Inject(func(r espotest.Request) espotest.Fault {
		saves := isImport(r) || (r.Writes() && r.About(o.in.Entity))
		if spared--; spared >= 0 || (struck && !outage) || (kind == lateSave && !saves) {
			return nil
		}
		struck = true
		return fault
	})
	err := d.do(o.ctx, o.Engine, o.in.ID)
	if o.traffic.Reset(); !struck && !isFairStop(err) {
		o.must(err)
	}
	return struck
}

func (o *ordeal) reopen() {
	dir := o.Dir()
	o.must(o.Close())
	now := func() time.Time { o.readings.Add(1); return o.now() }
	e, err := engine.Open(o.ctx, dir, engine.Options{Now: now, Sleep: o.pause, EspoTransport: o.traffic})
	o.must(err)
	o.t.Cleanup(func() { _ = e.Close() })
	e.ShrinkLane()
	o.Engine = e
}

func (o *ordeal) pause(ctx context.Context, d time.Duration) error {
	o.mutex.Lock()
	o.pauses--
	due := o.pauses == 0
	o.mutex.Unlock()
	if due {
		o.deliverLate()
	}
	return faultSleep(ctx, d)
}

func (o *ordeal) deliverLate() {
	o.mutex.Lock()
	defer o.mutex.Unlock()
	if o.late == nil {
		return
	}
	if resp, err := o.late(); err != nil {
		o.t.Error(err)
	} else {
		_ = resp.Body.Close()
	}
	o.late = nil
}
