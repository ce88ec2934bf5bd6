package practice

import (
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
)

// echo answers a write. It is not the stored record: a create leaves out most of what was not sent,
// an update shows its side effects late, and some values come back as sent although they read differently.
func (w *write) echo() table.Record {
	if w.old == nil {
		return w.echoCreate()
	}
	shown := w.show(w.entity, w.record)
	for name := range shown {
		switch a := w.entity.Attribute(name); {
		case a == nil:
		case w.sent.Has(name) && (a.Role == schema.Channels || w.echoesAsSent(a)):
			shown[name] = w.sent[name]
		case w.before.Has(name) && !w.sent.Has(name):
			shown[name] = w.before[name]
		}
	}
	return shown
}

// lagsInEcho is true of what Espo reads before an update and does not read again after it.
func lagsInEcho(a *schema.Attribute) bool {
	return a.Role == schema.Channels || a.Role == schema.ChannelFlag || a.Name == "accountsIds" || a.Name == "title"
}

func (w *write) echoesAsSent(a *schema.Attribute) bool {
	return a.Role == schema.Primary && !w.sent.Has(a.Name+"Data") || a.Field.IsNumber() || a.Name == "title"
}

func (w *write) echoCreate() table.Record {
	shown := w.decorate(w.entity, w.record, w.showSome(w.entity, w.record, w.echoesOnCreate))
	for name := range shown {
		switch a := w.entity.Attribute(name); {
		case a == nil:
		case a.Role == schema.ChannelFlag:
			shown[name] = shown.Is(name)
		case w.sent.Has(name) && w.echoesAsSent(a):
			shown[name] = w.sent[name]
		}
	}
	return shown
}

func (w *write) echoesOnCreate(a *schema.Attribute) bool {
	switch a.Role {
	case schema.Stored, schema.Primary:
		return w.record.Has(a.Name) || a.Field.Type == "bool"
	case schema.Converted:
		return w.record.Has(a.Field.Parent)
	case schema.LinkName:
		return a.Field.Type == "link"
	}
	return true
}
