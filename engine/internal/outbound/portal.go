package outbound

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/rule"
)

const teamsNames = "teamsNames"

// portal is the filter of an integration. The zero one lets everything through.
type portal struct {
	enabled      bool
	entity, team string
}

func newPortal(setting *rule.Portal) portal {
	if setting == nil || !setting.Enabled {
		return portal{}
	}
	return portal{true, strings.TrimSpace(setting.Entity), strings.TrimSpace(setting.Team)}
}

// skips compares names exactly: two teams can differ by letter case alone, and a wrong match would send
// a record to people who must not have it.
func (p portal) skips(entity string, record crm.Record) bool {
	if p.entity != "" && p.entity != entity {
		return true
	}
	return p.team != "" && !slices.Contains(slices.Collect(maps.Values(namesByID(record[teamsNames]))), p.team)
}

// namesByID reads a …Names attribute. With no names, Espo sends null, {} or [].
func namesByID(raw json.RawMessage) map[string]string {
	var names map[string]string
	_ = json.Unmarshal(raw, &names)
	return names
}
