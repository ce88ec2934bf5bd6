// Package cli is the command line: its commands, their flags and their help. Package view prints their results.
package cli

import (
	"context"
	"errors"
	"io"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nesso/app"
	"nesso/cmd/nesso/internal/terminal"
	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
)

// program is one invocation.
type program struct {
	Surroundings
	common
	// app is open while a command that needs the data folder runs.
	app *app.App

	out      *view.Printer
	keyboard *terminal.Keyboard
}

// common holds the flags that every command takes.
type common struct {
	home, langFlag string
	json, practice bool
}

// Surroundings are what a command takes from the process.
type Surroundings struct {
	Stdin          io.Reader
	Stdout, Stderr io.Writer
	// Sleep waits between attempts. Nil means the real clock.
	Sleep func(context.Context, time.Duration) error
}

// Run carries out a command line and gives its exit status.
func Run(ctx context.Context, args []string, around Surroundings) int {
	// Cobra would refuse to start when Windows launches the program, in English only.
	cobra.MousetrapHelpText = ""
	cobra.EnableCommandSorting = false
	p := &program{Surroundings: around, keyboard: terminal.NewKeyboard(around.Stdin, around.Stderr)}
	if err := p.readCommon(ctx, args); err != nil {
		return p.exit(err)
	}
	root := p.root()
	root.SetArgs(append([]string{}, args...))
	return p.exit(root.ExecuteContext(ctx))
}

// readCommon looks at the common flags ahead of the rest, since even a usage error has a language and a format.
func (p *program) readCommon(ctx context.Context, args []string) error {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.ParseErrorsAllowlist.UnknownFlags = true
	flags.SetOutput(io.Discard)
	p.out = new(view.Printer) // the flags are described before their language is known
	p.commonFlags(flags, &p.common)
	_ = flags.Parse(args) // the command's own parsing reports it

	p.out = view.New(p.Stdout, p.Stderr, p.json)
	p.out.Home, p.out.Practice = p.home, p.practice
	if p.out.Lang = report.Language(strings.ToLower(p.langFlag)); p.out.Lang == report.English || p.out.Lang == report.Italian {
		return nil
	}
	p.out.Lang = app.SavedLanguage(ctx, p.home)
	if p.langFlag != "" {
		return usageError{message: report.Say("cli.usage.language").With("value", p.langFlag)}
	}
	return nil
}

func (p *program) commonFlags(flags *pflag.FlagSet, into *common) {
	flags.StringVar(&into.home, "home", "", p.out.Text(report.Say("cli.flag.home")))
	flags.StringVar(&into.langFlag, "lang", "", p.out.Text(report.Say("cli.flag.lang")))
	flags.BoolVar(&into.json, "json", false, p.out.Text(report.Say("cli.flag.json")))
	flags.BoolVar(&into.practice, "practice", false, p.out.Text(report.Say("cli.flag.practice")))
	flags.BoolP("help", "h", false, p.out.Text(report.Say("cli.flag.help")))
}

// action is what a command does with its arguments.
type action func(ctx context.Context, args []string) error

// command makes a command that works on the data folder.
func (p *program) command(use string, about report.Message, do action) *cobra.Command {
	return p.standalone(use, about, func(ctx context.Context, args []string) error {
		return p.within(ctx, app.Options{Home: p.home, Practice: p.practice}, func() error { return do(ctx, args) })
	})
}

func (p *program) within(ctx context.Context, options app.Options, do func() error) (err error) {
	options.Language, options.Sleep = p.out.Lang, p.Sleep
	outer := p.app
	defer func() { p.app, p.out.FieldLabel = outer, nil }()
	if p.app, err = app.Open(ctx, options); err != nil {
		return err
	}
	err = do()
	return errors.Join(err, p.app.Close())
}

// standalone makes a command that needs no data folder. use names its arguments, and so says how many it
// takes; the first line of about is its summary.
func (p *program) standalone(use string, about report.Message, do action) *cobra.Command {
	short, long, _ := strings.Cut(p.out.Text(about), "\n")
	return &cobra.Command{
		Use: use, Short: short, Long: long, Args: checkArguments,
		RunE: func(c *cobra.Command, args []string) error { return withUsageOf(c, do(c.Context(), args)) },
	}
}

// group makes a command that only holds others.
func (p *program) group(name string, about report.Message, members ...*cobra.Command) *cobra.Command {
	c := p.standalone(name, about, nil)
	c.Args, c.RunE = cobra.ArbitraryArgs, needsMember
	c.SuggestionsMinimumDistance = 2
	c.Annotations = map[string]string{groupMark: ""}
	c.AddCommand(members...)
	return c
}

const groupMark = "group"

func isGroup(c *cobra.Command) bool {
	_, marked := c.Annotations[groupMark]
	return marked
}

func (p *program) runOptions() engine.RunOptions {
	return engine.RunOptions{Language: p.out.Lang, Progress: p.out.Progress}
}
