package practice

import (
	"net/http"
	"slices"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/search"
	"nesso/engine/practice/internal/table"
)

const (
	// textCutSetting names the number of characters at which a list with select cuts a text.
	textCutSetting = "maxSelectTextAttributeLengthForList"
	usualTextCut   = 10_000

	// What total says under X-No-Total.
	moreRowsFollow, lastPage = -1, -2
)

type page struct {
	Total int            `json:"total"`
	List  []table.Record `json:"list"`
}

func (k *call) list(e *schema.Entity) (any, error) {
	p, err := k.listOf(e, func(*table.Query) {})
	if e.Stars {
		for _, shown := range p.List {
			shown["isStarred"] = false
		}
	}
	return p, err
}

// pageParams reads the query and settles the size of the page.
func (k *call) pageParams() (search.Params, error) {
	params, err := search.Parse(k.URL.RawQuery)
	limit := int(k.Settings.Number("recordListMaxSizeLimit"))
	switch {
	case params.MaxSize == nil:
		params.MaxSize = &limit
	case *params.MaxSize > limit:
		err = refuse.Forbidden("Max size should not exceed %d. Use offset and limit.", limit)
	}
	return params, err
}

func (k *call) listOf(e *schema.Entity, narrow func(*table.Query)) (page, error) {
	if err := k.rights.require(e.Name, "read"); err != nil {
		return page{}, err
	}
	params, err := k.pageParams()
	if err != nil {
		return page{}, err
	}
	query, err := k.query(e, params)
	if err != nil {
		return page{}, err
	}
	narrow(&query)
	found, total := k.table(e.Name).Find(query)
	switch {
	case query.Count:
	case total > query.Offset+query.Limit && query.Limit > 0:
		total = moreRowsFollow
	default:
		total = lastPage
	}
	p, selected := page{total, make([]table.Record, len(found))}, k.selection(e, params.Select, query.OrderBy)
	for i, record := range found {
		if params.Select == nil {
			p.List[i] = k.showSome(e, record, isColumn)
		} else {
			p.List[i] = k.showSelected(record, selected)
		}
	}
	return p, nil
}

func (k *call) query(e *schema.Entity, params search.Params) (table.Query, error) {
	scope := search.Scope{
		Entity: e, Read: k.valueOf, HiddenStatus: http.StatusBadRequest,
		Hidden: func(f *schema.Field) bool { return k.hides(e, f) },
	}
	if k.version == version9 {
		scope.HiddenStatus = http.StatusForbidden
		isComposite := func(name string) bool { return e.Field(name) != nil && e.Attribute(name) == nil }
		if slices.ContainsFunc(params.Select, isComposite) {
			return table.Query{}, refuse.Crash()
		}
	}
	query, err := scope.Query(params)
	query.Limit, query.Count = *params.MaxSize, !k.flag("X-No-Total")
	if wanted := query.Match; !k.rights.admin {
		query.Match = func(r table.Record) bool {
			return wanted(r) && k.canRead(e, r) && (e.Name != "User" || r.Text("type") != "api")
		}
	}
	return query, err
}

var alwaysSelected = map[string][]string{
	"User":        {"userName", "type", "isActive"},
	"Lead":        {"accountName", "emailAddress", "phoneNumber"},
	"Contact":     {"accountId", "accountName"},
	"Opportunity": {"accountId", "accountName"},
}

// selection gives the attributes asked for, and those that Espo adds unasked.
func (k *call) selection(e *schema.Entity, names []string, orderBy string) []*schema.Attribute {
	names = slices.Concat(names, []string{"id", orderBy, "createdById", "assignedUserId"})
	names = append(names, alwaysSelected[e.Name]...)
	var selected []*schema.Attribute
	for _, name := range names {
		switch a := e.Attribute(name); {
		case a == nil || a.Role == schema.Channels || k.hides(e, a.Field):
		case a.Role == schema.LinkIDs || a.Role == schema.LinkNames:
			selected = append(selected, a.Field.Attributes()...)
		default:
			selected = append(selected, a)
		}
	}
	return selected
}

func (k *call) showSelected(record table.Record, selected []*schema.Attribute) table.Record {
	shown := make(table.Record, len(selected)+1)
	cut := usualTextCut
	if k.Settings[textCutSetting] != nil {
		cut = int(k.Settings.Number(textCutSetting))
	}
	for _, a := range selected {
		shown[a.Name] = k.valueOf(record, a)
		if text := shown.Text(a.Name); len(text) > cut && a.Field.IsLongText() {
			runes := []rune(text)
			shown[a.Name] = string(runes[:min(len(runes), cut)])
		}
	}
	return shown
}
