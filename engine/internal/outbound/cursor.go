package outbound

import (
	"strings"
	"time"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/espo"
	"nesso/engine/report"
)

const modifiedAt = "modifiedAt"

// position is a place in the order in which records leave. The id orders those changed in the same second.
// The zero position is before every record.
type position struct{ modifiedAt, id string }

func positionOf(record crm.Record) position { return position{record.Text(modifiedAt), record.ID()} }

// String is the cursor as it is stored, so its spelling never changes.
func (p position) String() string { return p.modifiedAt + "|" + p.id }

// parseCursor is strict because MariaDB lets a time that it cannot read match every record.
func parseCursor(cursor string) (position, error) {
	if cursor == "" {
		return position{}, nil
	}
	at, id, _ := strings.Cut(cursor, "|")
	if _, err := time.Parse(time.DateTime, at); err != nil || id == "" {
		return position{}, report.Say("outbound.bad_cursor")
	}
	return position{at, id}, nil
}

// follows is false for a record with no time, as a migration can leave, and for a list that ignored the
// query. Either would spoil the cursor. Ids are not compared, since each database sorts them its own way.
func (p position) follows(earlier position) bool {
	return p.modifiedAt != "" && p.modifiedAt >= earlier.modifiedAt && p != earlier
}

// past narrows a query to the records after p.
func (p position) past(q espo.Query) espo.Query {
	if p == (position{}) {
		return q
	}
	sameSecond := espo.And(espo.Equals(modifiedAt, p.modifiedAt), espo.After("id", p.id))
	return q.And(espo.Or(espo.After(modifiedAt, p.modifiedAt), sameSecond))
}
