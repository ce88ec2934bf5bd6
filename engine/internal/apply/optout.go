package apply

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/lookup"
)

// reachFields hold e-mail addresses and phone numbers. Espo shares each among the records that have it, with its
// opt-out, and a write that gives one to another record sets those flags for them all.
var reachFields = []string{"emailAddress", "phoneNumber"}

// entriesIn gives the addresses or numbers of a record or a patch.
func entriesIn(rec crm.Record, field string) (entries []crm.Record) {
	if json.Unmarshal(rec[field+"Data"], &entries) != nil && rec.Text(field) != "" {
		return []crm.Record{{field: rec[field]}}
	}
	return entries
}

func listed(entries []crm.Record, field, value string) bool {
	return slices.ContainsFunc(entries, func(entry crm.Record) bool { return strings.EqualFold(entry.Text(field), value) })
}

// keepOptOuts adds to each write the flags that its new addresses and numbers have on other records.
func (w *Writer) keepOptOuts(ctx context.Context, attempts []*attempt) error {
	for _, field := range reachFields {
		var values []string
		var giving []*attempt
		for _, a := range attempts {
			if a == nil {
				continue
			}
			known := len(values)
			for _, entry := range entriesIn(a.decision.Patch, field) {
				if value := entry.Text(field); !listed(entriesIn(a.decision.Read, field), field, value) {
					values = append(values, value)
				}
			}
			if len(values) > known {
				giving = append(giving, a)
			}
		}
		held, err := w.Reach(ctx, field, values)
		if err != nil {
			return err
		}
		for _, a := range giving {
			a.addFlags(field, held)
		}
	}
	return nil
}

func (a *attempt) addFlags(field string, held map[string]lookup.ReachFlags) {
	patch := a.decision.Patch
	entries := entriesIn(patch, field)
	for _, entry := range entries {
		flags, found := held[strings.ToLower(entry.Text(field))]
		if !found && !patch.Has(field+"Data") {
			a.unseen = append(a.unseen, field)
		}
		set := func(on bool, flag, primaryFlag string) {
			if !on {
				return
			}
			a.flagged = true
			if entry.Set(flag, true); entry.Text(field) == patch.Text(field) {
				patch.Set(field+primaryFlag, true)
			}
		}
		set(flags.OptOut, "optOut", "IsOptedOut")
		set(flags.Invalid, "invalid", "IsInvalid")
	}
	if patch.Has(field + "Data") {
		patch.Set(field+"Data", entries)
	}
}

// body is the patch as it is sent. An address or number that no record in Nesso's sight holds goes as a list, as
// it does in an import: only then does Espo spare the flags of the records that the API user may not edit.
// now is the whole record, or nil for a new one.
func (a *attempt) body(now crm.Record) crm.Record {
	if len(a.unseen) == 0 {
		return a.decision.Patch
	}
	body := maps.Clone(a.decision.Patch)
	for _, field := range a.unseen {
		entries := slices.DeleteFunc(entriesIn(now, field), func(entry crm.Record) bool { return entry.Text(field) == now.Text(field) })
		body.Set(field+"Data", append(entries, crm.Record{field: body[field], "primary": json.RawMessage("true")}))
	}
	return body
}
