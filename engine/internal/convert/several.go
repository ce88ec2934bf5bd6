package convert

import (
	"slices"
	"strings"

	"nesso/engine/internal/crm"
)

// Several is a shared field of which the source may own more than one item: e-mail addresses, phone numbers,
// teams and other links to many. Its value lists the items, and that of a single one is the item itself.
type Several interface {
	Field
	// Holds says whether a record has an item, whoever put it there.
	Holds(rec crm.Record, item Value) bool
	// Describe gives a value that a record holds as a person reads it.
	Describe(rec crm.Record, v Value) string
}

// itemSeparator is in no id, address or number.
const itemSeparator, markSeparator = "; ", " "

// Items gives the items of a Several's value.
func Items(v Value) (items []Value) {
	for item := range strings.SplitSeq(string(v), itemSeparator) {
		if item != "" {
			items = append(items, Value(item))
		}
	}
	return items
}

// Joined is the reverse of Items.
func Joined[T ~string](items []T) Value {
	texts := make([]string, len(items))
	for i, item := range items {
		texts[i] = strings.ReplaceAll(string(item), itemSeparator, ", ") // a record's name may hold anything
	}
	return Value(strings.Join(texts, itemSeparator))
}

type comparer interface{ Same(a, b Value) bool }

// Lists says whether a value has an item, of whatever type.
func Lists(f comparer, v, item Value) bool {
	return slices.ContainsFunc(Items(v), func(other Value) bool { return f.Same(untyped(other), untyped(item)) })
}

// Without gives the items of v that other does not list.
func Without(f comparer, v, other Value) []Value {
	return slices.DeleteFunc(Items(v), func(item Value) bool { return Lists(f, other, item) })
}

// itemSet is what the kinds of Several have in common. The order of the items is no difference.
type itemSet struct{ plain }

func (f itemSet) Same(a, b Value) bool { return a == b || f.Mark(a) == f.Mark(b) }

func (f itemSet) Mark(v Value) Mark {
	if !strings.Contains(string(v), itemSeparator) {
		return f.plain.Mark(v)
	}
	var marks []string
	for _, item := range Items(v) {
		marks = append(marks, string(f.plain.Mark(item)))
	}
	slices.Sort(marks)
	return Mark(strings.Join(slices.Compact(marks), markSeparator))
}

// marked gives those of some items that a value's mark covers.
func (f itemSet) marked(items []Value, mark Mark) []Value {
	if mark == "" {
		return nil
	}
	marks := strings.Split(string(mark), markSeparator)
	return slices.DeleteFunc(slices.Clone(items), func(item Value) bool { return !slices.Contains(marks, string(f.plain.Mark(item))) })
}

// current is Current, given all that a record holds.
func (f itemSet) current(held []Value, ours Mark, incoming Value) Value {
	own, wanted := f.marked(held, ours), f.Mark(incoming)
	if there := Joined(f.marked(held, wanted)); f.Mark(there) == wanted && len(f.marked(own, wanted)) == len(own) {
		return there
	}
	return Joined(own)
}
