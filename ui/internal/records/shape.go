package records

import (
	"cmp"
	"context"
	"slices"

	"nesso/app/sandbox"
	"nesso/engine/report"
	"nesso/engine/rule"
	"nesso/ui/internal/screen"
)

type record = sandbox.Record

// Espo gives the prefix only to fields that are added to its own entities.
const badge, badgeOnCustomEntity = "cNessoOrigin", "nessoOrigin"

// usualFields are shown where no integration maps any.
var usualFields = []string{"name", "firstName", "lastName", "billingAddressCity", "emailAddress", "cVatNumber", "description"}

// shape is the fields of an entity that are worth showing: those that integrations write.
type shape struct {
	entity string
	fields []report.Field
	// owners has the fields that an integration maps.
	owners map[string]rule.Owner
	status string
}

func readShape(ctx context.Context, env *screen.Env, entity string) (*shape, error) {
	config, err := env.App.Engine.Config(ctx)
	if err != nil {
		return nil, err
	}
	all, err := env.App.Engine.Fields(ctx, entity, env.Lang)
	s := &shape{entity: entity, owners: map[string]rule.Owner{}}
	var wanted []string
	for _, in := range config.Integrations {
		if in.Entity != entity || in.Direction == rule.Outbound {
			continue
		}
		for _, row := range in.Mapping {
			wanted, s.owners[row.Field] = append(wanted, row.Field), cmp.Or(row.Owner, rule.OwnerSource)
		}
		if in.Close != nil {
			s.status = in.Close.Field
		}
	}
	if len(wanted) == 0 {
		wanted = usualFields
	}
	for _, name := range slices.Concat(wanted, []string{s.status}) {
		named := func(f report.Field) bool { return f.Name == name }
		if i := slices.IndexFunc(all, named); i >= 0 && !slices.ContainsFunc(s.fields, named) {
			s.fields = append(s.fields, all[i])
		}
	}
	return s, err
}

func (s *shape) names() []string {
	names := []string{"name", badge, badgeOnCustomEntity}
	for _, field := range s.fields {
		names = append(names, field.Name)
	}
	return names
}

// columns are the fields that the table has room for. Those that Espo owns, and the status, are always among them.
func (s *shape) columns() []report.Field {
	var usual, plain, telling []report.Field
	for _, field := range s.fields {
		switch {
		case field.Name == "name" || field.Name == "firstName" || field.Name == "lastName":
		case field.Name == s.status || s.owners[field.Name] == rule.OwnerEspo:
			telling = append(telling, field)
		case slices.Contains(usualFields, field.Name):
			usual = append(usual, field)
		default:
			plain = append(plain, field)
		}
	}
	plain, telling = append(usual, plain...), telling[:min(len(telling), tableFields)]
	return append(plain[:min(len(plain), tableFields-len(telling))], telling...)
}

func badgeOf(r record) string { return cmp.Or(r.Values[badge], r.Values[badgeOnCustomEntity]) }
