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

// Noted gives what earlier work has stored about Espo under a name, or "".
func (s *Setup) Noted(name string) string { return s.stored[name] }

// Lacks says what Espo has to be prepared again for. Nobody prepares the practice CRM.
func (s *Setup) Lacks() (lacks []report.Message) {
	if s.data.Practice {
		return nil
	}
	if json.Unmarshal([]byte(s.Noted(lacksSetting)), &lacks) != nil && strings.HasPrefix(s.Espo.Version, "10.") {
		// The first release prepared this Espo, and it has not been seen since.
		return []report.Message{lack(cannotUnlock, "Account")}
	}
	return lacks
}

var cannotUnlock = report.Say("status.cannot_unlock")

func lack(what report.Message, entity string) report.Message {
	return what.With("entity", entity).Offer(report.PrepareEntity, entity)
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
		// One notice is enough, since one step mends them all. The API user cannot read the Formula, but the
		// release that lacked its opt-out lines also left the badge lockable.
		switch {
		case !badge.NotLockable && entity.Lockable:
			lacks = append(lacks, lack(cannotUnlock, name))
		case !badge.NotLockable && (entity.Fields["emailAddressIsOptedOut"] != nil || entity.Fields["phoneNumberIsOptedOut"] != nil):
			lacks = append(lacks, lack(report.Say("status.opt_outs_unguarded"), name))
		case !entity.Versioned:
			lacks = append(lacks, lack(report.Say("status.no_versions"), name))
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
