package outbound

import (
	"context"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/source"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Try tests a connection, saved or not, as a place to send to, and says what it found. No record leaves.
// An empty secret stands for the saved one.
func Try(ctx context.Context, data *datadir.Dir, c rule.Connection, secret string) (report.Message, error) {
	c.Draft = false
	switch problems := c.Problems(); {
	case len(problems) > 0:
		return report.Message{}, problems[0].Message
	case !c.Kind.Can(rule.IsTarget) || c.Has(rule.TargetURL):
		return report.Message{}, report.Say("config.not_a_source").With("id", c.ID)
	case c.Has(rule.Table) && strings.TrimSpace(c.Table) == "":
		return report.Message{}, report.Say("rule.uses.no_table").With("connection", c.ID)
	}
	s, err := config.Load(ctx, data)
	if err != nil {
		return report.Message{}, err
	}
	if saved, unsaved := s.Connection(c.ID); secret == "" && unsaved == nil && config.SamePlace(saved.Connection, c) {
		if secret, err = s.ConnectionSecret(saved); err != nil {
			return report.Message{}, err
		}
	}
	t := Transfer{Connection: c, Secret: secret, Pretend: !s.MayChange(c)}
	if t.Roots, err = s.Roots(); err != nil {
		return report.Message{}, err
	}
	for _, in := range s.Integrations {
		if in.Connection != c.ID || in.Direction != rule.Outbound || in.Draft || t.Pretend {
			continue
		}
		for _, column := range columnsOf(in.Integration) {
			if source.FindColumn(columnsOf(t.Integration), column) < 0 {
				t.Integration.Mapping = append(t.Integration.Mapping, rule.MappingRow{Field: column})
			}
		}
	}
	to := openPlace(t)
	defer to.close()
	return to.try(ctx)
}
