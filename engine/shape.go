package engine

import (
	"context"
	"time"

	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/database"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/work"
	"nesso/engine/rule"
)

// NeededColumns lists the columns that an inbound integration's source must have.
func (e *Engine) NeededColumns(ctx context.Context, in rule.Integration) ([]string, error) {
	schema, err := config.RecentSchema(ctx, e.data)
	if err != nil {
		return nil, err
	}
	mapping, err := convert.Compile(work.WithoutUnmapped(in), schema, e.data.Now())
	if err != nil {
		return nil, err
	}
	return mapping.SourceColumns(), nil
}

// ExampleFile gives a file name that a connection takes, if it can: one of those seen, or one made for a day.
func ExampleFile(c rule.Connection, seen []string, day time.Time) string {
	return folder.Example(c, seen, day)
}

// Spelling shows how an integration's locale writes a file.
type Spelling struct{ Number, Date, Separator string }

// SpellingOf gives 1234.5 and the last day of a year as an integration reads and writes them.
func SpellingOf(in rule.Integration, today time.Time) (Spelling, error) {
	out, err := convert.CompileOutgoing(rule.Integration{Locale: in.Locale}, crm.Settings{}, today, true)
	if err != nil {
		return Spelling{}, err
	}
	return Spelling{out.Cell(source.Number, "1234.5").Text, out.Cell(source.Date, today.Format("2006")+"-12-31").Text, out.Separator()}, nil
}

// ReceiptTable is the table that Nesso keeps beside one that it sends records to.
const ReceiptTable = database.ReceiptTable

// SentFile gives a name such as an outbound integration's files have.
func SentFile(id string, at time.Time) string { return folder.SentName(id, at, 1) }
