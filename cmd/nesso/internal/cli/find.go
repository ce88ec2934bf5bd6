package cli

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

// mostTold is how many customers get their whole answer. The others are only listed.
const mostTold = 3

func (p *program) findCommand() *cobra.Command {
	var id string
	c := p.command("find TEXT...", report.Say("find.cli.about"), func(ctx context.Context, args []string) error {
		text := strings.Join(args, " ")
		found, err := p.app.Engine.Find(ctx, id, text)
		if err != nil {
			return err
		}
		var customers []report.Customer
		for _, match := range found.Meant()[:min(len(found.Meant()), mostTold)] {
			customer, err := p.app.Engine.Customer(ctx, match.Integration, match.Key)
			if err != nil {
				return err
			}
			customers = append(customers, customer)
		}
		labels := map[string]func(string) string{}
		for _, match := range found.Matches {
			labels[match.Integration] = p.fieldLabel(ctx, match.Integration)
		}
		return p.out.Found(text, found, customers, labels, p.app.Now())
	})
	c.Flags().StringVar(&id, "in", "", p.out.Text(report.Say("find.cli.in")))
	return c
}

func (p *program) putBackCommand() *cobra.Command {
	var yes bool
	c := p.command("put-back ID KEY FIELD", report.Say("find.cli.put_back"), func(ctx context.Context, args []string) error {
		return p.putBack(ctx, args[0], args[1], args[2], yes)
	})
	p.yesFlag(c, &yes)
	return c
}

func (p *program) putBack(ctx context.Context, id, key, name string, yes bool) error {
	customer, err := p.app.Engine.Customer(ctx, id, key)
	if err != nil {
		return err
	}
	if len(customer.Holds) > 0 && (!customer.Live || customer.RecordID == "") {
		return customer.Holds[0].Why
	}
	p.out.FieldLabel = p.fieldLabel(ctx, id)
	field, err := fieldNamed(customer, name, p.app.FieldLabel(ctx, id, p.out.Lang))
	if err != nil {
		return err
	}
	if field.CanPutBack {
		p.aboutToAsk(yes)
		p.out.PutBackForecast(customer, field)
		if err := p.confirm(ctx, yes, report.Say("find.cli.ask")); err != nil {
			return err
		}
	}
	done, err := p.app.Engine.PutBack(ctx, customer, field, p.runOptions())
	if err != nil {
		return err
	}
	return p.out.Done(report.Say("find.back.done").With("field", field.Field).Num("entry", int(done.Entry)),
		view.Object{"field": field.Field, "value": *field.Before, "entry": done.Entry, "afterwards": p.out.Text(field.Afterwards)})
}

// fieldNamed finds a field by its name or, where that leaves no doubt, by its column or its label.
func fieldNamed(customer report.Customer, name string, label func(string) string) (report.FieldValue, error) {
	var names []string
	for _, field := range customer.Fields {
		if field.Field == name {
			return field, nil
		}
		names = append(names, field.Field)
	}
	meant := slices.DeleteFunc(slices.Clone(customer.Fields), func(f report.FieldValue) bool {
		return !strings.EqualFold(f.Column, name) && !strings.EqualFold(label(f.Field), name)
	})
	if len(meant) != 1 || name == "" {
		return report.FieldValue{}, report.Say("find.cli.which_field").With("name", name).With("names", strings.Join(names, ", "))
	}
	return meant[0], nil
}
