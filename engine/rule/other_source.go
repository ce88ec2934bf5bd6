package rule

import (
	"slices"

	"nesso/engine/report"
)

// OtherSource is an inbound integration that keeps its keys in another field of the same entity, so that one
// record may be known to both. It stands for those that borrow its keys too.
type OtherSource struct {
	Integration
	// Takes names the fields that both fill, and that the other source writes on a record that both know.
	// Leaves names the rest of those that both fill.
	Takes, Leaves []string
}

// OtherSources finds them among all, which are in the order in which they were first saved. A field that both
// fill goes to the one that names it in Wins, or else to the one with the main key field, or else to the earlier.
func (i Integration) OtherSources(all []Integration) (others []OtherSource) {
	if i.Direction == Outbound {
		return nil
	}
	keyField, earlier := i.KeyFieldAmong(all), true
	for _, other := range all {
		earlier = earlier && other.KeyPrefix() != i.KeyPrefix()
		theirs := other.KeyFieldAmong(all)
		if !other.writesTo(i.Entity) || other.KeyOf != "" || theirs == keyField {
			continue
		}
		var mapped, wins []string
		for _, member := range all {
			if member.writesTo(i.Entity) && member.KeyPrefix() == other.KeyPrefix() {
				mapped, wins = append(mapped, member.written()...), append(wins, member.Wins...)
			}
		}
		source, goesFirst := OtherSource{Integration: other}, theirs == MainKeyField || keyField != MainKeyField && earlier
		for _, field := range i.Filled() {
			switch both := slices.Contains(mapped, field); {
			case slices.Contains(wins, field), both && goesFirst && !slices.Contains(i.Wins, field):
				source.Takes = append(source.Takes, field)
			case both:
				source.Leaves = append(source.Leaves, field)
			}
		}
		others = append(others, source)
	}
	return others
}

// SameKeyField finds among all the other integrations that give keys in the same field of the same entity. A record
// of theirs can never be one of this integration's too.
func (i Integration) SameKeyField(all []Integration) []Integration {
	return slices.DeleteFunc(slices.Clone(all), func(other Integration) bool {
		return other.ID == i.ID || i.KeyOf != "" || other.KeyOf != "" || !other.writesTo(i.Entity) || other.KeyFieldAmong(all) != i.KeyFieldAmong(all)
	})
}

// Describe says who writes the fields that both fill. It gives no sentence when there is none.
func (o OtherSource) Describe() (sentences []report.Message) {
	if len(o.Takes) > 0 {
		sentences = append(sentences, report.Say("keys.other_writes").With("other", o.Title()).Listing(o.Takes))
	}
	if len(o.Leaves) > 0 {
		sentences = append(sentences, report.Say("keys.this_writes").With("other", o.Title()).Listing(o.Leaves))
	}
	return sentences
}

func (i Integration) writesTo(entity string) bool {
	return i.Entity == entity && i.Direction != Outbound && !i.Draft
}

// Filled lists, each once, the fields that the integration writes, its status included.
func (i Integration) Filled() []string {
	fields := i.written()
	if i.Close != nil {
		fields = append(fields, i.Close.Field)
	}
	slices.Sort(fields)
	return slices.Compact(fields)
}

func (i Integration) checkWins(p *problems, all []Integration) {
	p.addIf(i.Direction == Outbound && len(i.Wins) > 0, "wins", report.Say("rule.integration.inbound_only").With("key", "wins"))
	for _, field := range i.Wins {
		p.addIf(!slices.Contains(i.Filled(), field), "wins", report.Say("keys.rule.wins_unmapped").With("field", field))
		for _, other := range i.OtherSources(all) {
			p.addIf(slices.Contains(other.Takes, field), "wins", report.Say("keys.rule.wins_twice").With("field", field).With("other", other.ID))
		}
	}
}
