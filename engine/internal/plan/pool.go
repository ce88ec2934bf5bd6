package plan

import (
	"cmp"
	"context"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/crm"
	"nesso/engine/internal/likeness"
	"nesso/engine/report"
)

// mostAlikes is how many records a reject names.
const mostAlikes = 3

// Alike is a record that a new row may be.
type Alike struct {
	report.Record
	// Sure is true when the two could be linked without a look, unless either has a second such match.
	Sure bool
	// HoldsUnique is true when it has the row's value of a unique field.
	HoldsUnique bool
}

// Pool holds the records that could take a new row's key, and finds those that each row may be.
type Pool struct {
	traitFields
	comparesNames bool
	members       map[string]*pooled
	// holders gives the first few members that have each probe's value.
	holders map[Claim][]*pooled
	// sent holds the ids of the records that went to the source to get a code, and awaited those records by name.
	sent    map[string]bool
	awaited map[string][]*pooled
}

type pooled struct {
	report.Record
	Traits
}

// NewPool gives an empty pool, or nil when there is nothing to compare by. lookAlikes lets names count. For
// the records in sent, a name is enough even when it is a person's or a thing's.
func NewPool(p *Planner, lookAlikes bool, sent []string) *Pool {
	pool := &Pool{
		traitFields: newTraitFields(p), members: map[string]*pooled{}, holders: map[Claim][]*pooled{},
		sent: map[string]bool{}, awaited: map[string][]*pooled{},
	}
	if pool.comparesNames = lookAlikes && pool.named; !pool.comparesNames && len(pool.probes)+len(sent) == 0 {
		return nil
	}
	for _, id := range sent {
		pool.sent[id] = true
	}
	return pool
}

// ComparesNames is true when any record may be alike, and false when only one with a probe's value can.
func (p *Pool) ComparesNames() bool { return p.comparesNames }

// Len counts the records.
func (p *Pool) Len() int { return len(p.members) }

// Add takes what it needs of a record, once.
func (p *Pool) Add(rec crm.Record) {
	id := rec.ID()
	if p.members[id] != nil {
		return
	}
	m := &pooled{report.Record{ID: id, Name: rec.Text("name"), Key: rec.Text(p.planner.KeyField())}, p.traitsOfRecord(rec)}
	p.members[id] = m
	for _, claim := range m.claims {
		if claim != 0 {
			p.holders[claim] = firstFew(p.holders[claim], m)
		}
	}
	if p.sent[id] && m.profile.Name != "" {
		p.awaited[m.nameWords()] = firstFew(p.awaited[m.nameWords()], m)
	}
}

// firstFew keeps the same records in whatever order they come.
func firstFew(records []*pooled, another *pooled) []*pooled {
	records = append(records, another)
	slices.SortFunc(records, byID)
	return records[:min(len(records), mostAlikes)]
}

func byID(a, b *pooled) int { return strings.Compare(a.ID, b.ID) }

// StillAsks says whether a row's reject stands on the records that it named.
func (p *Pool) StillAsks(row Traits, named []report.Record) bool {
	return len(p.alikes(row, nil, named)) > 0
}

// FindAll gives the records that each row may be, the likeliest first. named holds those of its open reject.
func (p *Pool) FindAll(ctx context.Context, rows []Traits, named [][]report.Record) ([][]Alike, error) {
	members := make([]*pooled, 0, len(p.members))
	for _, m := range p.members {
		members = append(members, m)
	}
	// Ties must fall the same way in a preview and in its run.
	slices.SortFunc(members, byID)
	profiles := make([]likeness.Profile, len(members))
	for i, m := range members {
		profiles[i] = m.profile
	}
	index, found := likeness.NewIndex(profiles), make([][]Alike, len(rows))
	var group errgroup.Group
	workers := runtime.GOMAXPROCS(0)
	for first := range workers {
		group.Go(func() error {
			for i := first; i < len(rows) && ctx.Err() == nil; i += workers {
				var matched []Alike
				for _, match := range index.Find(rows[i].profile) {
					matched = append(matched, alikeOf(members[match.Record], match))
				}
				found[i] = p.alikes(rows[i], matched, named[i])
			}
			return ctx.Err()
		})
	}
	return found, group.Wait()
}

func alikeOf(m *pooled, match likeness.Match) Alike {
	alike := Alike{Record: m.Record, Sure: match.Sure}
	for _, reason := range match.For {
		alike.Reasons = alike.Reasons.And(string(reason))
	}
	for _, reason := range match.Against {
		alike.Against = alike.Against.And(string(reason))
	}
	return alike
}

// alikes puts together the records that matched by likeness, those that have a probe's value, and those that the
// row's reject named. The last stay until a person decides, although scores shift as other records are linked.
func (p *Pool) alikes(row Traits, matched []Alike, named []report.Record) []Alike {
	alikes := matched
	add := func(m *pooled) {
		if !slices.ContainsFunc(alikes, func(a Alike) bool { return a.ID == m.ID }) {
			alikes = append(alikes, Alike{Record: m.Record})
		}
	}
	for _, claim := range row.claims {
		for _, m := range p.holders[claim] {
			add(m)
		}
	}
	for i := range alikes {
		p.addProbes(&alikes[i], row)
	}
	if !p.comparesNames {
		alikes = slices.DeleteFunc(alikes, func(a Alike) bool { return a.Field == "" })
	}
	if len(p.awaited) > 0 {
		for _, m := range p.awaited[row.nameWords()] {
			if !otherVAT(row, m.Traits) {
				add(m)
			}
		}
	}
	for i, alike := range alikes {
		if p.sent[alike.ID] {
			alikes[i].Reasons = cmp.Or(alike.Reasons, report.Reasons(likeness.SameName)).And(report.WasSent)
		}
	}
	for _, record := range named {
		m, before := p.members[record.ID], len(alikes)
		if m == nil || !p.comparesNames || record.Field != "" || record.Reasons == "" || otherVAT(row, m.Traits) {
			continue
		}
		if add(m); len(alikes) > before {
			alikes[before].Reasons, alikes[before].Against = record.Reasons, record.Against
		}
	}
	slices.SortStableFunc(alikes, func(a, b Alike) int { return cmp.Compare(b.rank(), a.rank()) })
	return alikes
}

func (a Alike) rank() int {
	switch {
	case a.Against.Has(report.OtherVAT):
		return 0
	case a.Sure:
		return 2
	}
	return 1
}

// addProbes notes the match_by and unique fields on which a record equals the row.
func (p *Pool) addProbes(alike *Alike, row Traits) {
	m := p.members[alike.ID]
	for i, probe := range p.probes {
		if row.claims[i] == 0 || row.claims[i] != m.claims[i] {
			continue
		}
		if alike.Reasons == "" {
			alike.Against = p.objections(row, m.Traits)
		}
		if reason := p.reasonFor(probe); alike.Field == "" {
			alike.Field, alike.Reasons = probe.Attribute, alike.Reasons.And(reason)
		}
		alike.HoldsUnique = alike.HoldsUnique || probe.Unique
		alike.Sure = alike.Sure || row.mailed&(1<<i) == 0 && p.proves(probe, alike.Against)
	}
}

func (p *Pool) reasonFor(probe Probe) string {
	reason, known := map[string]likeness.Reason{
		"name": likeness.SameName, p.vat: likeness.SameVAT, p.fiscal: likeness.SameFiscalCode,
		p.email: likeness.SameEmail, p.phone: likeness.SamePhone, p.town: likeness.SameTown, p.street: likeness.SameStreet,
	}[probe.Attribute]
	if !known {
		return report.SameField
	}
	return string(reason)
}

// objections are the plain differences of a record that has a probe's value and is otherwise not alike.
func (p *Pool) objections(row, record Traits) (against report.Reasons) {
	note := func(a, b string, reason likeness.Reason) {
		if a != "" && b != "" && convert.Likeness(a) != convert.Likeness(b) {
			against = against.And(string(reason))
		}
	}
	if otherVAT(row, record) {
		against = against.And(report.OtherVAT)
	}
	note(row.profile.Name, record.profile.Name, likeness.OtherName)
	note(row.profile.FiscalCode, record.profile.FiscalCode, likeness.OtherFiscalCode)
	note(row.profile.Town, record.profile.Town, likeness.OtherTown)
	return against
}

func otherVAT(row, record Traits) bool {
	return likeness.DifferentVAT(row.profile.VAT, record.profile.VAT)
}

// proves says whether one equal value is enough to link by. A code is. An address of any kind is not, since an
// accountant's serves many companies, and colleagues may all carry their company's number.
func (p *Pool) proves(probe Probe, against report.Reasons) bool {
	def := p.planner.Mapping.Entity.Fields[probe.Attribute]
	switch {
	case against.Has(report.OtherVAT, string(likeness.OtherFiscalCode)):
		return false
	case probe.Attribute == "name":
		return !against.Has(string(likeness.OtherTown), string(likeness.OtherStreet))
	case p.person && (against.Has(string(likeness.OtherName)) || probe.Attribute == p.vat || slices.Contains(p.name, probe.Attribute)):
		return false
	}
	return def != nil && slices.Contains([]string{"varchar", "int", "barcode"}, def.Type) && !strings.Contains(strings.ToLower(def.Name), "address")
}
