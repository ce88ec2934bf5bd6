// Command bench times Nesso beside a row-by-row script and Espo's own Import, on one EspoCRM in one run.
// It leaves its accounts there, so give it an Espo that will be thrown away.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"time"
)

// sizes are in rows.
type sizes struct{ script, single, load, night, sample int }

func main() {
	var s sizes
	flag.IntVar(&s.script, "script", 400, "rows for the row-by-row script")
	flag.IntVar(&s.single, "single", 2000, "rows for Nesso without the bulk lane")
	flag.IntVar(&s.load, "load", 20_000, "rows of the first load")
	flag.IntVar(&s.night, "night", 100_000, "rows of the night, 1% of them changed")
	flag.IntVar(&s.sample, "sample", 10_000, "rows of the night that Espo's Import gets; its time is scaled up")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, s)
	if stop(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, s sizes) (err error) {
	if min(s.script, s.single, s.sample) < 1 || s.sample > s.load || s.load > s.night {
		return errors.New("sizes must be positive, with -sample at most -load and -load at most -night")
	}
	t, err := prepareTrack(ctx)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close()) }()

	var script, single, theirLoad, ourLoad, theirNight, ourNight float64
	for _, lap := range []struct {
		name string
		rows int
		rate *float64
		do   func(context.Context, int) (time.Duration, error)
	}{
		{"Row-by-row script", s.script, &script, t.script},
		{"Nesso, one by one", s.single, &single, t.nesso(oneByOne, asFirstSent)},
		{"First load, Espo's Import", s.load, &theirLoad, t.espoImport(asFirstSent)},
		{"First load, Nesso", s.load, &ourLoad, t.nesso(inBulk, asFirstSent)},
		{"Nesso adds the night's other rows", s.night, new(0.0), t.nesso(inBulk, asFirstSent)},
		{"Night, Espo's Import", s.sample, &theirNight, t.espoImport(changed)},
		{"Night, Nesso", s.night, &ourNight, t.nesso(inBulk, changed)},
	} {
		took, err := lap.do(ctx, lap.rows)
		if err != nil {
			return fmt.Errorf("%s: %w", lap.name, err)
		}
		*lap.rate = float64(lap.rows) / took.Seconds()
		fmt.Printf("%-34s %8d rows %8.2f s %8.0f rows/s\n", lap.name, lap.rows, took.Seconds(), *lap.rate)
	}
	fmt.Printf("\nFirst load: %.2f times Espo's Import (target 2.2)\n", ourLoad/theirLoad)
	fmt.Printf("Night:      %.0f times Espo's Import (target 100)\n", ourNight/theirNight)
	fmt.Printf("One by one: %.2f times the script (target 3.5)\n", single/script)
	return nil
}
