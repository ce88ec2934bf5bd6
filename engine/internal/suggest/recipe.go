package suggest

import (
	"cmp"
	"slices"
	"sync"

	"nesso/assets"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Recipe is a starting point for an integration.
type Recipe struct {
	ID          string
	Name, About report.Message
	Entity      string
}

// recipeSteps is an entry of assets/recipes.toml.
type recipeSteps struct {
	Entity   string
	Identity []meaning
	// Follows is the entity whose integration goes first; with Borrows, its keys are used too.
	Follows string
	Borrows bool
	Rows    []recipeRow
}

type recipeRow struct {
	Means meaning
	From  []meaning
	// ByKey is the column that finds a link when the file has no name for it.
	ByKey              meaning `toml:"by_key"`
	Required, Optional bool
}

var cookbook = sync.OnceValue(func() map[string]recipeSteps { return mustDecode[map[string]recipeSteps](assets.Recipes) })

// Recipes lists the recipes in the order in which a company would use them.
func Recipes() []Recipe {
	all := []Recipe{
		{ID: "accounts", Name: report.Say("recipe.accounts.name"), About: report.Say("recipe.accounts.about")},
		{ID: "contacts", Name: report.Say("recipe.contacts.name"), About: report.Say("recipe.contacts.about")},
		{ID: "sites", Name: report.Say("recipe.sites.name"), About: report.Say("recipe.sites.about")},
		{ID: "price-list", Name: report.Say("recipe.price_list.name"), About: report.Say("recipe.price_list.about")},
	}
	for n := range all {
		all[n].Entity = cookbook()[all[n].ID].Entity
	}
	return all
}

// ApplyRecipe replaces an integration's entity, identity and mapping, and says what Espo or the file lacks.
// The mapping has one row for each column; with no columns yet, the usual headers stand in for them.
func ApplyRecipe(id string, in rule.Integration, columns []string, entities []report.Entity,
	fields func(entity string) []report.Field, others []rule.Integration, lang report.Language,
) (rule.Integration, []report.Message) {
	all := Recipes()
	n := slices.IndexFunc(all, func(r Recipe) bool { return r.ID == id })
	if n < 0 {
		return in, []report.Message{report.Say("recipe.unknown").With("id", id)}
	}
	k := kitchen{recipeSteps: cookbook()[id], in: in, columns: columns}
	k.in.Name = cmp.Or(in.Name, all[n].Name.In(lang))
	k.in.ID = cmp.Or(in.ID, rule.NewID(id, idsOf(others)))

	k.setEntity(lexiconOf(lang).entityFor(k.Entity, entities))
	var available []report.Field
	if k.in.Entity != "" {
		available = fields(k.in.Entity)
	}
	k.target = newTarget(available, lang)
	if len(columns) == 0 {
		k.columns = k.usualColumns()
	}
	if k.Entity == products {
		k.shape = product
	}
	k.setLeader(others)
	k.setIdentity()
	k.setMapping()
	if !k.Borrows {
		k.in.MatchBy = MatchBy(k.in.Mapping, available)
	}
	return k.in, k.lacks
}

// kitchen is one recipe being applied.
type kitchen struct {
	recipeSteps
	target
	in      rule.Integration
	columns []string
	// leader is the integration that goes first, if there is exactly one.
	leader rule.Integration
	lacks  []report.Message
}

func idsOf(integrations []rule.Integration) []string {
	ids := make([]string, len(integrations))
	for n, in := range integrations {
		ids[n] = in.ID
	}
	return ids
}

func (k *kitchen) lack(m report.Message) { k.lacks = append(k.lacks, m) }

func (k *kitchen) setEntity(entity string) {
	if entity == "" {
		k.lack(report.Say("recipe.no_entity").With("entity", k.Entity))
	}
	if entity != k.in.Entity || k.Borrows {
		k.in.Close = nil
	}
	if k.in.Direction == rule.Outbound {
		k.in.Direction, k.in.Portal = "", nil
	}
	k.in.Entity, k.in.MatchBy = entity, nil
}

func (k *kitchen) usualColumns() []string {
	columns := []string{k.usual[k.Identity[0]]}
	for _, row := range k.Rows {
		if header := k.usual[row.Means]; !slices.Contains(columns, header) {
			columns = append(columns, header)
		}
	}
	return columns
}

func (k *kitchen) setLeader(others []rule.Integration) {
	leaders := slices.DeleteFunc(slices.Clone(others), func(other rule.Integration) bool {
		return k.Follows == "" || other.Entity != k.Follows || other.ID == k.in.ID || other.KeyOf != "" || other.Direction == rule.Outbound
	})
	if chosen := slices.Index(idsOf(leaders), k.in.KeyOf); chosen >= 0 {
		leaders = leaders[chosen : chosen+1]
	}
	k.in.KeyOf = ""
	if len(leaders) == 1 {
		k.leader = leaders[0]
	}
	switch {
	case k.Borrows && len(leaders) == 0:
		k.lack(report.Say("recipe.no_lender"))
	case k.Borrows && len(leaders) > 1:
		k.lack(report.Say("recipe.several_lenders"))
	case k.Borrows:
		k.in.KeyOf = k.leader.ID
	case len(leaders) == 1 && !slices.Contains(k.in.After, k.leader.ID):
		k.in.After = append(slices.Clone(k.in.After), k.leader.ID)
	}
}

// setIdentity keeps a person's own choice when no header says which column is the code.
func (k *kitchen) setIdentity() {
	if found := k.codeColumns(k.columns, k.Identity); len(found) == 1 {
		k.in.Identity = rule.Names{k.columns[found[0]]}
	} else if len(k.in.Identity) == 0 {
		k.lack(report.Say("recipe.no_identity"))
	}
}

func (k *kitchen) setMapping() {
	k.in.Mapping = make([]rule.MappingRow, len(k.columns))
	for n, column := range k.columns {
		k.in.Mapping[n].Column = column
	}
	// A file with both kinds of address has the billing one under the plain headers.
	firstChoiceOnly := k.Borrows && slices.ContainsFunc(k.Rows, func(row recipeRow) bool {
		return !slices.ContainsFunc(row.From, func(m meaning) bool { return len(k.strongest(k.columns, m)) == 0 })
	})
	for _, row := range k.Rows {
		if len(row.From) == 0 || firstChoiceOnly {
			row.From = []meaning{row.Means}
		}
		k.place(row)
	}
}

func (k *kitchen) place(row recipeRow) {
	columns, keyOf := k.freeColumns(row.From), ""
	if len(columns) == 0 && row.ByKey != "" && k.leader.ID != "" {
		columns, keyOf = k.freeColumns([]meaning{row.ByKey}), k.leader.ID
	}
	fields, _ := k.forMeaning(row.Means)
	what := k.usual[row.Means]
	switch {
	case k.in.Entity == "", len(columns) == 0 && row.Optional:
	case len(fields) == 0:
		k.lack(report.Say("recipe.no_field").With("entity", k.in.Entity).With("what", what))
	case len(columns) == 0:
		k.lack(report.Say("recipe.no_column").With("what", what))
	case len(columns) > 1 || len(fields) > 1:
		k.lack(report.Say("recipe.doubt").With("what", what))
	case k.Borrows && mapsField(k.leader.Mapping, fields[0].Name):
		k.lack(report.Say("recipe.field_taken").With("what", what).With("id", k.leader.ID))
	default:
		k.in.Mapping[columns[0]] = k.fill(rule.MappingRow{Column: k.columns[columns[0]], Required: row.Required, KeyOf: keyOf}, fields[0])
	}
}

// freeColumns gives the unmapped columns of the first meaning that has any.
func (k *kitchen) freeColumns(meanings []meaning) []int {
	for _, m := range meanings {
		found := slices.DeleteFunc(k.strongest(k.columns, m), func(n int) bool { return k.in.Mapping[n].Field != "" })
		if len(found) > 0 {
			return found
		}
	}
	return nil
}

func mapsField(rows []rule.MappingRow, field string) bool {
	return slices.ContainsFunc(rows, func(row rule.MappingRow) bool { return row.Field == field })
}
