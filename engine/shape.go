package engine

import (
	"context"
	"time"

	"nesso/engine/internal/config"
	"nesso/engine/internal/convert"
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
