// Command bench times Nesso beside a row-by-row script, Espo's own Import and the most that the Import API can do,
// on one EspoCRM in one run. It leaves its accounts there, so give it an Espo that will be thrown away.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"os/signal"
	"slices"
	"strings"
)

// options pick the cases. The sizes are in rows.
type options struct {
	cases                                      []string
	shapes                                     []shape
	script, single, first, load, night, sample int
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout)
	if stop(); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func parse(args []string) (o options, err error) {
	var names []string
	for _, c := range cases {
		names = append(names, c.name)
	}
	flags := flag.NewFlagSet("bench", flag.ContinueOnError)
	picked := flags.String("cases", strings.Join(names, ","), "the cases to run")
	shapes := flags.String("ceiling", "2x4000,4x500,4x2000", "what the ceiling tries, each as imports at a time x rows in one")
	flags.IntVar(&o.script, "script", 400, "single: rows for the row-by-row script")
	flags.IntVar(&o.single, "single", 2000, "single: rows for Nesso without the bulk lane")
	flags.IntVar(&o.first, "first", 8000, "first and undo: rows")
	flags.IntVar(&o.load, "load", 20_000, "load: rows")
	flags.IntVar(&o.night, "night", 100_000, "night: rows, 1% of them changed")
	flags.IntVar(&o.sample, "sample", 10_000, "night: rows that Espo's Import gets; its time is scaled up")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	o.cases = strings.Split(*picked, ",")
	for _, name := range o.cases {
		if !slices.Contains(names, name) {
			return o, fmt.Errorf("there is no case %q, only %s", name, strings.Join(names, ", "))
		}
	}
	for text := range strings.SplitSeq(*shapes, ",") {
		var s shape
		if _, err := fmt.Sscanf(text, "%dx%d", &s.parallel, &s.rows); err != nil || min(s.parallel, s.rows) < 1 || s.parallel > mostAtOnce {
			return o, fmt.Errorf("-ceiling takes shapes such as 4x500, with at most %d imports at a time, and not %q", mostAtOnce, text)
		}
		o.shapes = append(o.shapes, s)
	}
	if min(o.script, o.single, o.first, o.load, o.night, o.sample) < 1 {
		return o, errors.New("sizes must be positive")
	}
	if slices.Contains(o.cases, "load") && slices.Contains(o.cases, "night") && o.load > o.night {
		return o, errors.New("-load must be at most -night, since the night builds on it")
	}
	return o, nil
}

func run(ctx context.Context, args []string, out io.Writer) (err error) {
	o, err := parse(args)
	if err != nil {
		return err
	}
	t, err := prepareTrack(ctx, out)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.close()) }()
	r := &race{track: t, options: o, ctx: ctx, out: out}
	for _, c := range cases {
		if slices.Contains(o.cases, c.name) {
			c.run(r)
		}
	}
	if r.err == nil {
		_, r.err = fmt.Fprintf(out, "\n%s\n", strings.Join(r.ratios, "\n"))
	}
	return r.err
}
