package practice

import (
	"bytes"
	"cmp"
	"encoding/json"
	"regexp"
	"slices"
	"strconv"

	"nesso/engine/practice/internal/refuse"
	"nesso/engine/practice/internal/schema"
	"nesso/engine/practice/internal/table"
	"nesso/engine/practice/internal/value"
)

const maxTwins = 5

// failure is a field and the rule that it breaks.
type failure struct {
	Entity string `json:"entityType"`
	Field  string `json:"field"`
	Rule   string `json:"type"`
}

func (w *write) failures(wanted func(*schema.Field) bool) []failure {
	checker := value.Checker{Settings: w.valueSettings(), Schema: w.Schema, Record: w.record, IsNew: w.old == nil}
	var failures []failure
	for _, f := range w.entity.Fields {
		if w.lacks(f) {
			failures = append(failures, failure{w.entity.Name, f.Name, "required"})
			continue
		}
		if f.ReadOnly || !wanted(f) {
			continue
		}
		if rule := cmp.Or(checker.Check(f), w.entityRule(f)); rule != "" {
			failures = append(failures, failure{w.entity.Name, f.Name, rule})
		}
	}
	return failures
}

var userNamePattern = regexp.MustCompile(`^[a-z0-9@_.-]+$`)

// entityRule gives the broken rule among those that Metadata does not show.
func (w *write) entityRule(f *schema.Field) string {
	switch {
	case w.entity.Name == "Lead" && f.Name == "name" && !w.namesLead():
		return "required"
	case w.entity.Name == "User" && f.Name == "userName" && !userNamePattern.MatchString(w.record.Text(f.Name)):
		return "valid"
	}
	return ""
}

func (w *write) namesLead() bool {
	return slices.ContainsFunc([]string{"firstName", "lastName", "accountName", "emailAddress", "phoneNumber"},
		func(name string) bool { return w.record.Text(name) != "" })
}

// validate names only the first failure. An update is not held to values that it does not send.
func (w *write) validate() error {
	touched := map[string]bool{}
	for name := range w.sent {
		f := w.entity.Attribute(name).Field
		touched[f.Name], touched[f.Parent] = true, true
	}
	failures := w.failures(func(f *schema.Field) bool { return w.old == nil || touched[f.Name] })
	if len(failures) == 0 {
		return nil
	}
	first := failures[0]
	return refuse.BadRequest("Field validation failure; entityType: %s, field: %s, type: %s.", first.Entity, first.Field, first.Rule).
		Labelled("validationFailure", "", map[string]string{"field": first.Field, "type": first.Rule})
}

// added gives the ids that the write puts into a link.
func (w *write) added(attribute string) []string {
	known := w.old.Texts(attribute)
	return slices.DeleteFunc(w.record.Texts(attribute), func(id string) bool { return slices.Contains(known, id) })
}

func (w *write) checkAssignment() error {
	permission := cmp.Or(w.rights.permissions["assignmentPermission"], "no")
	if w.rights.admin || permission == "all" {
		return nil
	}
	isStranger := func(id string) bool {
		isColleague := slices.ContainsFunc(w.table("User").Live(id).Texts("teamsIds"), w.inTeam)
		return id != w.user.ID() && (permission != "team" || !isColleague)
	}
	if slices.ContainsFunc(w.added("assignedUserId"), isStranger) ||
		slices.ContainsFunc(w.added("teamsIds"), func(id string) bool { return !w.inTeam(id) }) {
		return refuse.Forbidden("Assignment failure: assigned user or team not allowed.")
	}
	return nil
}

func (w *write) checkLinks() error {
	for _, f := range w.entity.Fields {
		if f.Target == "" {
			continue
		}
		for _, id := range w.added(f.Attributes()[0].Name) {
			linked := w.table(f.Target).Live(id)
			switch {
			case linked == nil:
				return refuse.Forbidden("Can't relate with non-existing record. entity type: %s, link: %s.", w.entity.Name, f.Name).
					Labelled("cannotRelateNonExisting", "", map[string]string{"foreignEntityType": f.Target})
			case !w.canRead(w.Schema[f.Target], linked):
				return refuse.Forbidden("No foreign record access for link operation (%s:%s).", w.entity.Name, f.Name).
					Labelled("cannotRelateForbidden", "", map[string]string{"foreignEntityType": f.Target, "action": "read"})
			}
		}
	}
	return nil
}

func (w *write) checkTwins() error {
	if w.flag("X-Skip-Duplicate-Check") {
		return nil
	}
	var shown []table.Record
	for _, twin := range w.twins() {
		shown = append(shown, w.showSome(w.entity, twin, isColumn))
	}
	if shown == nil {
		return nil
	}
	return refuse.Conflict("duplicate").Saying(shown)
}

// twins gives the first records that share the new one's name or one of its e-mail addresses.
func (w *write) twins() []table.Record {
	if !w.entity.FindsTwins {
		return nil
	}
	var twins []table.Record
	collect := func(attribute, text string, alike func(table.Record) bool) {
		for other := range w.table(w.entity.Name).Holding(attribute, text) {
			if len(twins) == maxTwins {
				return
			}
			known := slices.ContainsFunc(twins, func(twin table.Record) bool { return twin.ID() == other.ID() })
			if !known && !other.Deleted() && alike(other) && w.canRead(w.entity, other) {
				twins = append(twins, other)
			}
		}
	}
	last := table.Fold(w.record.Text("lastName"))
	if name := cmp.Or(w.record.Text("name"), value.Trim(w.record.Text("firstName")+" "+last)); name != "" {
		collect("name", name, func(other table.Record) bool { return table.Fold(other.Text("lastName")) == last })
	}
	addresses := w.record.Texts("emailAddress")
	for _, entry := range value.Entries(w.record["emailAddressData"]) {
		addresses = append(addresses, entry.Text("emailAddress"))
	}
	for _, address := range addresses {
		collect("emailAddressData", address, func(table.Record) bool { return true })
	}
	return twins
}

// changes gives the current value of each field that the write would alter.
func (w *write) changes() table.Record {
	current := table.Record{}
	for name, v := range w.sent {
		if sent := w.entity.Attribute(name); !sameJSON(w.valueOf(w.old, sent), v) {
			for _, a := range sent.Field.Attributes() {
				current[a.Name] = w.valueOf(w.old, a)
			}
		}
	}
	return current
}

func (w *write) checkVersion() error {
	seen, err := strconv.ParseFloat(w.Header.Get("X-Version-Number"), 64)
	version := w.old.Number("versionNumber")
	if conditional := err == nil && w.entity.Versioned; !conditional || version == 0 || seen == version {
		return nil
	}
	if changes := w.changes(); len(changes) > 0 {
		return refuse.Conflict("modified").Saying(map[string]any{"values": changes, "versionNumber": version})
	}
	return nil
}

// checkLock names the first changed field by its label in the user's language, and an address as a whole.
func (w *write) checkLock() error {
	if !w.entity.Lockable || !w.old.Is("isLocked") {
		return nil
	}
	changes := w.changes()
	for _, a := range w.entity.Attributes {
		if changes.Has(a.Name) && !a.Field.NotLockable {
			label := w.entity.Label(cmp.Or(a.Field.Parent, a.Field.Name), w.language())
			return refuse.Conflict("cannotModifyLockedRecord").Labelled("cannotModifyLockedRecord", "", map[string]string{"field": label})
		}
	}
	return nil
}

func sameJSON(a, b any) bool {
	left, leftErr := json.Marshal(a)
	right, rightErr := json.Marshal(b)
	return leftErr == nil && rightErr == nil && bytes.Equal(left, right)
}
