package main

import (
	"context"
	"fmt"
	"io"
	"time"
)

// cases run in this order, and each sets up what an earlier one has not.
var cases = []struct {
	name string
	run  func(*race)
}{
	{"single", (*race).oneByOne}, {"first", (*race).firstLoad}, {"undo", (*race).takingBack},
	{"load", (*race).largeLoad}, {"night", (*race).usualNight},
}

// lap is one contender's turn. It fails unless it has done all its work.
type lap func(ctx context.Context, rows int) (time.Duration, error)

// race is one run of the bench. After an error it does nothing more.
type race struct {
	*track
	options
	ctx    context.Context
	out    io.Writer
	err    error
	ratios []string
	// firstRate is that of Nesso's first load, once there has been one.
	firstRate float64
}

// rate runs a lap, and gives its rows a second.
func (r *race) rate(name string, rows int, do lap) float64 {
	if r.err != nil {
		return 0
	}
	took, err := do(r.ctx, rows)
	if err != nil {
		r.err = fmt.Errorf("%s: %w", name, err)
		return 0
	}
	rate := float64(rows) / took.Seconds()
	_, r.err = fmt.Fprintf(r.out, "%-44s %8d rows %8.2f s %8.0f rows/s\n", name, rows, took.Seconds(), rate)
	return rate
}

func (r *race) ratio(format string, args ...any) {
	r.ratios = append(r.ratios, fmt.Sprintf(format, args...))
}

func (r *race) oneByOne() {
	theirs := r.rate("Row-by-row script", r.script, r.rowByRow)
	ours := r.rate("Nesso, one by one", r.single, r.nesso(oneByOne, asFirstSent))
	r.ratio("One by one: %.2f times the script", ours/theirs)
}

func (r *race) nessoFirst() float64 {
	if r.firstRate == 0 {
		r.firstRate = r.rate("First load, Nesso", r.first, r.nesso(firstInBulk, asFirstSent))
	}
	return r.firstRate
}

func (r *race) firstLoad() {
	theirs := r.rate("First load, Espo's Import", r.first, r.espoImport(firstByImport, asFirstSent))
	ours, best := r.nessoFirst(), 0.0
	for i, s := range r.shapes {
		name := fmt.Sprintf("First load, bare imports, %d of %d at a time", s.parallel, s.rows)
		best = max(best, r.rate(name, r.first, r.bareImports(bare+contender(i), s)))
	}
	r.ratio("First load of %d rows: %.2f times Espo's Import, and %.0f%% of the ceiling, which is %.2f times", r.first, ours/theirs, 100*ours/best, best/theirs)
}

func (r *race) takingBack() {
	load := r.nessoFirst()
	undoLoad := r.rate("Undo of the first load", r.first, r.undo(firstInBulk, asFirstSent))
	night := r.rate("Night with every row changed, Nesso", r.first, r.nesso(firstInBulk, rewritten))
	undoNight := r.rate("Undo of that night", r.first, r.undo(firstInBulk, rewritten))
	withdrawal := r.rate("Rewind that withdraws the first load", r.first, r.withdraw(firstInBulk))
	r.ratio("Undo of a night of updates: %.2f times as long as the night", night/undoNight)
	r.ratio("Undo of a first load, which leaves its records: %.2f times as long as the load", load/undoLoad)
	r.ratio("Withdrawal of a first load: %.2f times as long as the load", load/withdrawal)
}

func (r *race) largeLoad() {
	theirs := r.rate("Large first load, Espo's Import", r.load, r.espoImport(byImport, asFirstSent))
	ours := r.rate("Large first load, Nesso", r.load, r.nesso(inBulk, asFirstSent))
	r.ratio("First load of %d rows: %.2f times Espo's Import", r.load, ours/theirs)
}

func (r *race) usualNight() {
	if r.loaded[byImport] < r.sample {
		r.rate("(Espo's Import adds the night's rows)", r.sample, r.espoImport(byImport, asFirstSent))
	}
	if r.loaded[inBulk] < r.night {
		r.rate("(Nesso adds the night's rows)", r.night, r.nesso(inBulk, asFirstSent))
	}
	theirs := r.rate("Night with 1% changed, Espo's Import", r.sample, r.espoImport(byImport, changed))
	ours := r.rate("Night with 1% changed, Nesso", r.night, r.nesso(inBulk, changed))
	r.ratio("Night of %d rows: %.0f times Espo's Import", r.night, ours/theirs)
}
