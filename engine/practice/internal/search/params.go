// Package search reads the parameters of a list and turns them into a table query.
package search

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

// maxInputVars is where PHP stops reading a query, silently.
const maxInputVars = 1000

// Params is what a client asked of a list.
type Params struct {
	Where      []any
	TextFilter string
	Select     []string // nil for every attribute
	OrderBy    string
	Order      string
	MaxSize    *int
	Offset     int
}

// Parse reads searchParams or, without it, the flat parameters.
func Parse(rawQuery string) (Params, error) {
	raw := table.Record(nested(rawQuery))
	if text := raw.Text("searchParams"); text != "" {
		raw = nil
		if json.Unmarshal([]byte(text), &raw) != nil {
			return Params{}, refuse.BadRequest("Invalid search params JSON.")
		}
	} else if names := raw.Text("select"); names != "" {
		raw.SetTexts("select", strings.Split(names, ","))
	}
	p := Params{
		TextFilter: cmp.Or(raw.Text("textFilter"), raw.Text("q")),
		Select:     raw.Texts("select"),
		OrderBy:    raw.Text("orderBy"),
		Order:      strings.ToLower(raw.Text("order")),
	}
	p.Where, _ = raw["where"].([]any) // a JSON string is ignored, so everything matches
	if offset := whole(raw["offset"]); offset != nil {
		p.Offset = *offset
	}
	if p.MaxSize = whole(raw["maxSize"]); p.Offset < 0 || p.MaxSize != nil && *p.MaxSize < 0 {
		return p, refuse.Crash()
	}
	return p, nil
}

func whole(v any) *int {
	if v == nil || v == "" {
		return nil
	}
	n, _ := value.Number(v)
	return new(int(max(-1, min(n, 1<<30))))
}

// nested reads a query as PHP does: a[0][b]=c builds lists and objects.
func nested(rawQuery string) map[string]any {
	root := map[string]any{}
	pairs := strings.Split(rawQuery, "&")
	for _, pair := range pairs[:min(len(pairs), maxInputVars)] {
		key, text, _ := strings.Cut(pair, "=")
		path := strings.Split(strings.ReplaceAll(unescape(key), "]", ""), "[")
		node := root
		for i, step := range path {
			if step == "" {
				step = strconv.Itoa(len(node))
			}
			if i == len(path)-1 {
				node[step] = unescape(text)
				break
			}
			child, isBranch := node[step].(map[string]any)
			if !isBranch {
				child = map[string]any{}
				node[step] = child
			}
			node = child
		}
	}
	for key, child := range root {
		root[key] = listed(child)
	}
	return root
}

func unescape(s string) string {
	if plain, err := url.QueryUnescape(s); err == nil {
		return plain
	}
	return s
}

// listed turns the branches that are keyed by numbers into lists.
func listed(v any) any {
	branch, isBranch := v.(map[string]any)
	if !isBranch {
		return v
	}
	numbered := map[int]any{}
	for key, child := range branch {
		branch[key] = listed(child)
		if n, err := strconv.Atoi(key); err == nil {
			numbered[n] = branch[key]
		}
	}
	if len(numbered) < len(branch) {
		return branch
	}
	var list []any
	for _, n := range slices.Sorted(maps.Keys(numbered)) {
		list = append(list, numbered[n])
	}
	return list
}
