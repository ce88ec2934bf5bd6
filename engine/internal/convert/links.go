package convert

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
)

// linksField is a link to many, such as the teams. Its value lists the ids of some of a record's links.
type linksField struct {
	itemSet
	// main is the id attribute of the link that singles out one of these, as a contact's account does.
	main string
	// titled is true for a contact's accounts, since Espo keeps the title on the link to the main one.
	titled bool
}

func newLinksField(entity *crm.Entity, def *crm.Field) linksField {
	f := linksField{itemSet: itemSet{plain{def: def}}}
	if main := mainOf(entity, def.Name); main != nil && !main.NoRead && !main.NoEdit && !main.Disabled {
		f.main, f.titled = main.Name+"Id", entity.Name == "Contact"
	}
	return f
}

// mainOf gives the link that a list mirrors, or nil.
func mainOf(entity *crm.Entity, list string) *crm.Field {
	for link, mirror := range mirrors {
		if name, ok := strings.CutPrefix(link, entity.Name+"."); ok && mirror == list {
			return entity.Fields[name]
		}
	}
	return nil
}

func (f linksField) ids() string      { return f.def.Name + "Ids" }
func (f linksField) Sharing() Sharing { return OursWhenWritten }

func (f linksField) Attributes() []string {
	attributes := []string{f.ids(), f.def.Name + "Names"}
	if f.main != "" {
		attributes = append(attributes, f.main)
	}
	if f.titled {
		attributes = append(attributes, titleName)
	}
	return attributes
}

func (f linksField) Parse(cell source.Cell) (Value, error) {
	return linkField{plain: f.plain}.Parse(cell)
}

func (f linksField) NeedsWhole(rec crm.Record, _ Mark, _ Value) bool { return !rec.Has(f.ids()) }

func (f linksField) Stored(rec crm.Record) Value {
	return Joined(slices.Sorted(slices.Values(rec.Texts(f.ids()))))
}

func (f linksField) Shown(rec crm.Record) string { return f.Describe(rec, f.Stored(rec)) }

func (f linksField) Describe(rec crm.Record, v Value) string {
	var names map[Value]Value
	_ = json.Unmarshal(rec[f.def.Name+"Names"], &names) // a record with no name is shown by its id
	shown := Items(v)
	for i, id := range shown {
		shown[i] = cmp.Or(names[id], id)
	}
	slices.Sort(shown)
	return string(Joined(shown))
}

func (f linksField) Holds(rec crm.Record, id Value) bool {
	return slices.Contains(rec.Texts(f.ids()), string(id))
}

func (f linksField) Current(rec crm.Record, ours Mark, incoming Value) Value {
	return f.current(Items(f.Stored(rec)), ours, incoming)
}

func (f linksField) Put(patch, rec crm.Record, from, to Value) { f.PutBack(patch, rec, from, to, nil) }

func (f linksField) Trace(rec crm.Record) crm.Record { return traceOf(rec, f.main) }

// PutBack leaves the main link alone while its record stays linked. Otherwise the cell's first becomes the main one.
func (f linksField) PutBack(patch, rec crm.Record, from, to Value, trace crm.Record) {
	ids := append([]string{}, rec.Texts(f.ids())...) // Espo ignores a null list
	for _, id := range Without(f, from, to) {
		ids = swapID(ids, id, "")
	}
	for _, id := range Items(to) {
		ids = swapID(ids, "", id)
	}
	if patch.Set(f.ids(), ids); f.main == "" {
		return
	}
	main, was := rec.Text(f.main), trace.Text(f.main)
	switch returns := slices.Contains(ids, was) && !f.Holds(rec, Value(was)); {
	case slices.Contains(ids, main) && !returns:
		return
	case slices.Contains(ids, was):
		main = was
	case to != "":
		main = string(Items(to)[0])
	case len(ids) > 0 && main != "":
		main = ids[0]
	default:
		main = ""
	}
	setOrNull(patch, f.main, Value(main))
	if title := rec.Text(titleName); f.titled && title != "" && main != "" && trace == nil && !f.Holds(rec, Value(main)) {
		patch.Set("accountsColumns", map[string]map[string]string{main: {"role": title}})
	}
}

// linkSeparators go from the surest to the one that a name is likeliest to hold.
var linkSeparators = []string{";\r\n", "|", ","}

// Split gives the names or codes in a cell. A text that is known as it stands is one name, whatever marks it
// holds. With a known that is always false, it shows known every text that it could ever ask about.
func (l *Link) Split(text string, known func(string) bool) []string {
	if !l.Several {
		return []string{text}
	}
	var listed []string
	if !strings.HasPrefix(text, "[") || !readJSONList(text, &listed) {
		return l.split(text, 0, known)
	}
	listed = l.tidied(listed)
	for _, item := range listed {
		known(item)
	}
	return listed
}

// readJSONList reads a list of names, or of codes that may be numbers.
func readJSONList(text string, into *[]string) bool {
	var items []json.RawMessage
	err := json.Unmarshal([]byte(text), &items)
	for _, item := range items {
		*into = append(*into, crm.Record{"": item}.Text(""))
	}
	return err == nil
}

func (l *Link) split(text string, level int, known func(string) bool) (texts []string) {
	if known(text) || level == len(linkSeparators) {
		return []string{text}
	}
	for _, piece := range l.tidied(strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(linkSeparators[level], r) })) {
		texts = append(texts, l.split(piece, level+1, known)...)
	}
	// When none of its pieces is known, the reject should quote the name whole.
	if level > 0 && !slices.ContainsFunc(texts, known) {
		return []string{text}
	}
	return texts
}

func (l *Link) tidied(texts []string) []string {
	for i, text := range texts {
		if texts[i] = Visible(text); l.KeyPrefix != "" {
			texts[i] = Code(text)
		}
	}
	return slices.DeleteFunc(texts, func(text string) bool { return text == "" })
}
