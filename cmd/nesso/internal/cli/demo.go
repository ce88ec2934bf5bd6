package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/app/sandbox"
	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

type demoStepJSON struct {
	Title       string            `json:"title"`
	Sentences   []string          `json:"sentences"`
	Comparisons []comparisonJSON  `json:"before_and_after,omitempty"`
	Result      *view.SummaryJSON `json:"result,omitempty"`
}

type comparisonJSON struct {
	Name   string `json:"name"`
	Field  string `json:"field"`
	Before string `json:"before"`
	File   string `json:"file,omitempty"`
	After  string `json:"after"`
}

func (p *program) demoCommand() *cobra.Command {
	return p.standalone("demo", report.Say("cli.about.demo"), func(ctx context.Context, _ []string) error {
		throwAway := func() error { return p.inThrowAway(ctx, func() error { return p.playDemo(ctx) }) }
		if p.practice {
			return throwAway()
		}
		return p.within(ctx, app.Options{Home: p.home}, func() error {
			switch connected, err := p.isConnected(ctx); {
			case err != nil:
				return err
			case connected:
				return p.playDemo(ctx)
			}
			return throwAway()
		})
	})
}

func (p *program) playDemo(ctx context.Context) error {
	demo, err := p.app.Demo(ctx, p.out.Lang)
	if err != nil {
		return err
	}
	steps := demo.Steps()
	if demo.Next() == len(steps) {
		return p.out.Done(report.Say("demo.over").Because(demo.Again()), view.Object{"steps": []demoStepJSON{}})
	}
	p.out.Screen.Heading(p.out.Text(report.Say("cli.demo.title")))
	if p.app.Practising() {
		p.out.Say(report.Say("cli.demo.throw_away"))
	}
	var played []demoStepJSON
	for n := demo.Next(); n < len(steps); n++ {
		p.out.Heading(report.Say("cli.demo.step").Num("step", n+1).Num("steps", len(steps)).Because(steps[n].Title))
		p.out.Say(steps[n].About)
		step, err := p.playStep(ctx, demo, n)
		if err != nil {
			return err
		}
		played = append(played, step)
	}
	p.out.Screen.Blank()
	if err := p.out.Done(report.Say("cli.demo.end"), view.Object{"steps": played}); err != nil {
		return err
	}
	if !p.app.Practising() {
		p.out.Say(demo.Again())
		p.out.Next(report.Say("cli.next.journal"), "journal")
		return nil
	}
	// What comes next is real work.
	p.out.Practice = false
	p.out.Next(report.Say("cli.next.trial"), "trial up")
	p.out.Next(report.Say("cli.next.init"), "init FILE")
	p.out.Next(report.Say("cli.next.prepare"), view.PrepareCommand)
	return nil
}

func (p *program) playStep(ctx context.Context, demo *sandbox.Demo, n int) (demoStepJSON, error) {
	step := demo.Steps()[n]
	outcome, err := demo.Do(ctx, n, p.out.Progress)
	if err != nil {
		return demoStepJSON{}, err
	}
	p.out.FieldLabel = p.app.FieldLabel(ctx, step.Integration, p.out.Lang)
	played := demoStepJSON{Title: p.out.Text(step.Title), Sentences: p.out.Texts(outcome.Sentences...)}
	p.out.Screen.Blank()
	p.out.Items(outcome.Sentences)
	played.Comparisons = p.compare(outcome.Comparisons)
	if result := outcome.Result; result != nil {
		defer result.Close()
		// A person is not shown the result's notes, and so must not be offered their remedies.
		if p.json {
			played.Result = new(p.out.Summary(result.Summary))
		}
	}
	// A throw-away CRM has no pages to look at.
	if !p.app.Practising() {
		p.out.Screen.Blank()
		p.out.Say(step.LookAt)
	}
	return played, nil
}

// compare prints what some fields held before a step and hold after it.
func (p *program) compare(comparisons []sandbox.DemoComparison) (rows []comparisonJSON) {
	if len(comparisons) == 0 {
		return nil
	}
	p.out.Screen.Blank()
	table := p.out.Screen.Table(p.out.Texts(report.Say("demo.col_customer"), report.Say("ui.col.field"), report.Say("demo.col_before"),
		report.Say("demo.col_file"), report.Say("demo.col_after"))...)
	for _, c := range comparisons {
		row := comparisonJSON{Name: c.Name, Field: c.Field, Before: p.out.Text(c.Before), After: p.out.Text(c.After)}
		if c.File.Code != "" {
			row.File = p.out.Text(c.File)
		}
		rows = append(rows, row)
		table.Add(row.Name, p.out.FieldLabel(c.Field), row.Before, cmp.Or(row.File, "-"), row.After)
	}
	table.Print()
	return rows
}
