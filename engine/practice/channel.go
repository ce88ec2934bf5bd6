package practice

import (
	"cmp"
	"slices"
	"strings"

	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

// channel is an e-mail address or a phone number. Every record that has it shares its spelling and flags.
// A record keeps the lower-case keys: the primary one under the field's name, all of them under …Data.
type channel struct {
	Spelling string `json:"spelling"`
	Type     string `json:"type,omitempty"`
	OptOut   bool   `json:"optOut,omitempty"`
	Invalid  bool   `json:"invalid,omitempty"`
}

func (c *CRM) showChannels(record table.Record, f *schema.Field) []table.Record {
	entries := []table.Record{}
	for _, key := range record.Texts(f.Name + "Data") {
		ch, primary := c.Channels[key], key == record.Text(f.Name)
		entry := table.Record{value.ChannelKey(f): ch.Spelling, "primary": primary, "optOut": ch.OptOut, "invalid": ch.Invalid}
		if f.Type == "email" {
			entry["lower"] = key
		} else {
			entry["type"] = ch.Type
		}
		if primary {
			entries = slices.Insert(entries, 0, entry)
		} else {
			entries = append(entries, entry)
		}
	}
	return entries
}

func (c *CRM) channelFlag(record table.Record, flag *schema.Field) any {
	ch, known := c.Channels[record.Text(flag.Parent)]
	switch {
	case !known:
		return nil
	case strings.HasSuffix(flag.Name, "IsInvalid"):
		return ch.Invalid
	}
	return ch.OptOut
}

// storeChannels replaces what was sent for an e-mail or phone field with its stored form.
func (w *write) storeChannels(f *schema.Field) {
	all := f.Name + "Data"
	keys, primary := w.old.Texts(all), w.old.Text(f.Name)
	if list, isList := w.sent[all].([]any); isList && !sameJSON(list, w.showChannels(w.old, f)) {
		keys, primary = w.replaceChannels(f, value.Entries(list))
	} else if w.sent.Has(f.Name) {
		keys, primary = w.replacePrimary(f, keys, primary)
	}
	if len(keys) > 0 || w.record.Has(all) || w.record.Has(f.Name) {
		w.record[f.Name] = value.OrNull(primary)
		w.record.SetTexts(all, keys)
	}
	ch := w.Channels[primary]
	for name, flag := range map[string]*bool{f.Name + "IsOptedOut": &ch.OptOut, f.Name + "IsInvalid": &ch.Invalid} {
		delete(w.record, name)
		// A new record's flag counts only beside the value itself, which an import does not set.
		if w.sent.Has(name) && primary != "" && (w.old != nil || w.sent.Has(f.Name)) {
			*flag = w.sent.Is(name)
			if w.sent.Has(all) {
				w.share(f, primary, ch)
			} else {
				w.Channels[primary] = ch
			}
		}
	}
}

// replaceChannels takes a whole list, which also rewrites the spelling and flags that other records see.
func (w *write) replaceChannels(f *schema.Field, entries []table.Record) (keys []string, primary string) {
	for _, entry := range entries {
		spelling := value.Trim(entry.Text(value.ChannelKey(f)))
		key := strings.ToLower(spelling)
		if key == "" {
			continue
		}
		w.share(f, key, channel{spelling, cmp.Or(entry.Text("type"), f.DefaultType), entry.Is("optOut"), entry.Is("invalid")})
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
		}
		if entry.Is("primary") || primary == "" {
			primary = key
		}
	}
	return keys, primary
}

// share leaves an address or number as it is when it is on a record that the user may not edit.
func (w *write) share(f *schema.Field, key string, ch channel) {
	for name, e := range w.Schema {
		if w.rights.admin || e.Field(f.Name) == nil {
			continue
		}
		for other := range w.table(name).Holding(f.Name+"Data", key) {
			if !other.Deleted() && !w.may("edit", e, other) {
				return
			}
		}
	}
	w.Channels[key] = ch
}

// replacePrimary gives the new primary the flags of the old one, even if it had opted out by itself.
func (w *write) replacePrimary(f *schema.Field, keys []string, old string) (kept []string, primary string) {
	spelling := w.sent.Text(f.Name)
	primary = strings.ToLower(spelling)
	kept = slices.DeleteFunc(keys, func(key string) bool { return key == old || key == primary })
	if primary == "" {
		if w.version == version10 && len(kept) > 0 {
			return kept, kept[0]
		}
		return kept, ""
	}
	ch, known := w.Channels[primary]
	if !known {
		ch = channel{Spelling: spelling, Type: f.DefaultType}
	}
	ch.OptOut, ch.Invalid = w.Channels[old].OptOut, w.Channels[old].Invalid
	w.Channels[primary] = ch
	return append(kept, primary), primary
}
