package config

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"nesso/engine/internal/crm"
	"nesso/engine/internal/datadir"
	"nesso/engine/internal/store"
	"nesso/engine/report"
)

// lacksSetting holds what Espo lacked when it was last seen, since the overview makes no call.
const lacksSetting = "espo_lacks"

// Lacks says what Espo has to be prepared again for.
func (s *Setup) Lacks() (lacks []report.Message) {
	if json.Unmarshal([]byte(s.stored[lacksSetting]), &lacks) != nil && strings.HasPrefix(s.Espo.Version, "10.") {
		// The first release prepared this Espo, and it has not been seen since.
		return []report.Message{cannotUnlock("Account")}
	}
	return lacks
}

func cannotUnlock(entity string) report.Message {
	return report.Say("status.cannot_unlock").With("entity", entity).Offer(report.PrepareEntity, entity)
}

// NoteLacks stores what the prepared entities of a schema lack.
func NoteLacks(tx *store.Tx, schema *crm.Schema) {
	var lacks []report.Message
	for _, name := range slices.Sorted(maps.Keys(schema.Entities)) {
		entity := schema.Entities[name]
		badge := entity.Fields[entity.Own(crm.BadgeField)]
		if badge == nil || !entity.CanEdit {
			continue
		}
		if entity.Lockable && !badge.NotLockable {
			lacks = append(lacks, cannotUnlock(name))
		}
		if !entity.Versioned {
			lacks = append(lacks, report.Say("status.no_versions").With("entity", name).Offer(report.PrepareEntity, name))
		}
	}
	data, _ := json.Marshal(lacks)
	tx.Set(lacksSetting, string(data))
}

// LookForLacks asks the Espo that has just been connected. If it does not answer, the next run notes them.
func LookForLacks(ctx context.Context, data *datadir.Dir) error {
	s, err := Load(ctx, data)
	if err != nil {
		return err
	}
	client, err := s.Client()
	if err != nil {
		return err
	}
	schema, err := client.Schema(ctx)
	if err != nil {
		schema = &crm.Schema{}
	}
	return data.DB.Update(ctx, func(tx *store.Tx) { NoteLacks(tx, schema) })
}
