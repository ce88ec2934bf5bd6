package crm

import (
	"fmt"
	"strings"
)

// withdrawnTag opens the part of a withdrawn record's badge that is the same in every language. It is stored in Espo.
const withdrawnTag = "[nesso-withdrawn "

// WithdrawnTag marks the records that a rewind to before one journal entry withdraws.
func WithdrawnTag(integration string, entry int64) string {
	return fmt.Sprintf("%s%s %d]", withdrawnTag, integration, entry)
}

// WithdrawnBy are the attributes that Withdrawn needs. An entity that was never prepared has none.
func (e *Entity) WithdrawnBy() []string {
	if e == nil || e.Fields[e.Own(BadgeField)] == nil || e.Fields[e.KeyField()] == nil {
		return nil
	}
	return append(e.ReadableKeyFields(), e.Own(BadgeField))
}

// Withdrawn says whether a rewind has taken a record out of play. A person's save rewrites the badge, and so
// makes it a record like any other that has no key.
func (e *Entity) Withdrawn(rec Record) bool {
	return e != nil && rec.Text(e.KeyField()) == "" && !e.HasOtherKey(rec) && strings.Contains(rec.Text(e.Own(BadgeField)), withdrawnTag)
}
