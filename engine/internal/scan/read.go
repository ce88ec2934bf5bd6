package scan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/plan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

const (
	// maxFaults is how many rows with no identity are named in one file; the rest would say the same.
	maxFaults     = 20
	progressEvery = 5000
)

// ReadAll goes through parts, which come oldest first; without totals, a later one wins for a key. It gives
// those that OnePartPerKey leaves for later.
func (x *Index) ReadAll(ctx context.Context, parts []source.Part) (later []source.Part, err error) {
	var newer map[int]string
	if x.groups != nil {
		if newer, err = olderLists(ctx, parts); err != nil {
			return nil, err
		}
		defer x.rejectTogether()
	}
	for i, part := range parts {
		if newer[i] != "" {
			x.Parts = append(x.Parts, Part{Part: part, newer: newer[i]})
			continue
		}
		if err := x.readPart(ctx, part); err != nil {
			return nil, err
		}
		if x.options.Limit > 0 && (x.stopped || x.read >= x.options.Limit) {
			break
		}
		if x.stopped {
			return parts[i:], nil
		}
	}
	return nil, nil
}

func (x *Index) readPart(ctx context.Context, from source.Part) error {
	x.Parts = append(x.Parts, Part{Part: from})
	x.overridden = map[int32]sighting{}
	part := &x.Parts[len(x.Parts)-1]
	for row, err := range from.Rows(ctx) {
		if fault, ok := errors.AsType[source.Fault](err); ok {
			part.fault(fault.Line, fault.Message)
			break
		}
		if err != nil {
			return err
		}
		if part.LastLine == 0 {
			part.isExport = x.options.IsExport(from) // a part knows its header only once it is being read
		}
		part.LastLine = row.Line
		part.census.read++
		taken, err := x.admit(part, row)
		if err != nil {
			return err
		} else if !taken {
			continue
		}
		// A total of the first few rows would be wrong, so the limit is then on identities.
		if x.read++; x.read == x.options.Limit && x.groups == nil {
			break
		}
		if x.read%progressEvery == 0 {
			if err := ctx.Err(); err != nil {
				return err
			}
			x.options.Progress(x.read)
		}
	}
	if x.groups != nil {
		if err := x.sightGroups(part); err != nil {
			return err
		}
	}
	if x.stopped = x.options.OnePartPerKey && len(x.overridden) > 0; x.stopped {
		x.drop(part)
		x.Parts = x.Parts[:x.current()]
	} else if len(part.Faults) > 0 && !x.options.CountRejected {
		x.drop(part)
	}
	return nil
}

// admit takes a row, unless it is left out.
func (x *Index) admit(part *Part, row source.Row) (taken bool, err error) {
	if x.groups != nil && len(row.Cells) == len(x.options.Columns) {
		// This is a stored reject. It stands for all of its key's rows only if it has their totals.
		if !x.options.Mapping.IsTotalled(row.Cells) {
			return false, nil
		}
		return true, x.take(part, row, nil, false)
	}
	if x.groups != nil {
		row.Cells = x.groups.widen(row.Cells, len(x.options.Columns))
		x.lookForSubtotal(row)
	}
	keep, unjudged := x.filter(part, row)
	if !keep {
		return false, nil
	}
	return true, x.take(part, row, unjudged, x.groups != nil && !part.isExport)
}

func (p *Part) fault(line int, why report.Message) {
	if len(p.Faults) < maxFaults {
		p.Faults = append(p.Faults, report.Reject{Level: report.FileLevel, File: p.Info().Name, Line: line, Message: why})
	}
}

func (x *Index) current() int32 { return int32(len(x.Parts) - 1) }

// drop takes back all that the current part said.
func (x *Index) drop(part *Part) {
	part.dropped = true
	for i := range x.keys {
		if k := &x.keys[i]; k.line != 0 && k.part == x.current() {
			k.sighting = x.overridden[int32(i)]
		}
	}
}

// take notes a row or, with totals, adds it to those of its identity.
func (x *Index) take(part *Part, from source.Row, unjudged *report.Message, totals bool) error {
	identityColumns := x.options.Integration.Identity
	identityCells := from.Cells[:len(identityColumns)]
	identity := plan.Identity(identityCells)
	earlier := plan.EarlierIdentity(identityCells, identity)
	row := plan.Row{
		Identity: x.stored.Find(identity, earlier), Part: int(x.current()), Line: from.Line,
		Cells: from.Cells, All: from.All, Problem: from.Flaw,
	}
	if role := x.role(from, row.Identity); role == source.Filler {
		part.skipped.add(from.Line)
		return nil
	} else if role != source.Record {
		row.Problem = plan.NoRecord(role, row.Identity)
	}
	if row.Identity == "" {
		why := report.Say("row.empty_identity")
		if _, isFile := part.Part.(source.Finisher); isFile && !part.Info().Partial {
			why = report.Say("row.empty_identity_in_file")
		}
		part.fault(from.Line, why.Num("line", from.Line).With("column", strings.Join(identityColumns, ", ")))
		return nil
	}
	if row.Problem == nil {
		row.Problem = x.whyUntrusted(row)
	}
	// Only an expression's failure can be corrected. The other form's puts the whole list in doubt.
	if row.Problem == nil && unjudged != nil && !unjudged.Is(convert.ErrUnjudged) {
		row.Problem = unjudged
	}
	if row.Problem == nil && part.isExport {
		row.Cells, row.All = slices.Clone(row.Cells), slices.Clone(row.All)
		part.Exported = append(part.Exported, row)
		return nil
	}
	target, alias := x.options.Aliases[row.Identity]
	if alias && totals {
		own, _ := x.find(row.Identity)
		x.keys[own].glimpsed, row.Identity, earlier = true, target, ""
	}
	i, ok := x.find(row.Identity)
	if !ok {
		// The identity is a slice of the reader's whole line, which it would keep alive.
		i = x.add(key{identity: strings.Clone(row.Identity)})
	}
	if earlier != "" && !x.keys[i].known {
		x.earlier[x.keys[i].identity] = strings.Clone(earlier)
	}
	x.keys[i].glimpsed = true
	untrusted := row.Problem != nil && plan.RoleOf(row.Problem) == source.Record
	if untrusted && !totals {
		part.Untrusted, row.Untrusted = true, true
		_, err := x.spool(noKey, row)
		return err
	}
	if len(x.options.Integration.KeyPrefix())+len(row.Identity) > plan.MaxKeyBytes {
		row.Problem = new(report.Say("row.key_too_long").Num("limit", plan.MaxKeyBytes))
	}
	if x.options.Complete != nil {
		row.Cells = x.options.Complete(row)
	}
	if row.Problem == nil {
		row.Problem = unjudged
	}
	if totals {
		x.gather(part, i, from, row, untrusted, alias)
		return nil
	}
	return x.sight(i, row)
}

// whyUntrusted says why nobody can tell which record a row is about.
func (x *Index) whyUntrusted(row plan.Row) *report.Message {
	for column, cell := range row.Cells[:x.identityColumns()] {
		if convert.SheetError(cell.Text) {
			return new(report.Say("row.sheet_error").With("column", x.options.Columns[column]).With("value", strings.TrimSpace(cell.Text)))
		}
		if convert.Spoiled(convert.Code(cell.Text)) || strings.IndexByte(cell.Text, 0) >= 0 || strings.Contains(cell.Text, "\uFFFD") {
			return new(report.Say("row.spoiled_identity").With("key", row.Identity))
		}
	}
	return nil
}

// sight notes a row whose identity can be trusted.
func (x *Index) sight(i int32, row plan.Row) (err error) {
	k := &x.keys[i]
	row.Known = k.known
	if k.line != 0 && k.part != x.current() && !k.yields {
		x.overridden[i] = k.sighting
	}
	extended := x.extend(row.Cells)
	row.Hash = x.hash(row, extended)
	if k.line != 0 && k.part == x.current() {
		return x.repeat(i, row)
	}
	k.sighting = sighting{hash: row.Hash, part: x.current(), line: int32(row.Line), slot: unspooled}
	x.Parts[x.current()].census.add(i, k.known && !x.options.Integration.Guard.IsOff(), extended)
	doubts, recalled := k.flags&plan.Doubts, convert.IsRecalled(row.Cells)
	unchanged := x.isUnchanged(k, row) && !row.Unjudged() && (x.groups == nil || row.Problem == nil)
	if (recalled || unchanged) && !x.options.Recheck {
		row.Doubts, k.yields = doubts, recalled && doubts == plan.Doubted
	}
	if !k.flags.Has(plan.Ignored) && (!unchanged || x.isComparedAnyway(k) || x.options.Listed[row.Identity] != nil) {
		k.slot, err = x.spool(i, row)
	}
	return err
}

func (x *Index) isUnchanged(k *key, row plan.Row) bool {
	// The first release knew no corrections, so its hash says nothing of a row that has one.
	return row.Hash == k.remembered ||
		k.flags.Has(plan.FirstReading) && x.options.Corrections[row.Identity] == nil && x.hasher.Earlier(row.Cells) == k.remembered
}

// isComparedAnyway says whether a key's row is compared even when it has not changed.
func (x *Index) isComparedAnyway(k *key) bool {
	return x.options.Everything || x.options.Reopens && k.flags.Has(plan.Closed) || k.flags&plan.Doubts != 0
}

// repeat handles a second row with the same identity in one part.
func (x *Index) repeat(i int32, row plan.Row) (err error) {
	k := &x.keys[i]
	if row.Hash == k.hash || k.flags.Has(plan.Ignored) {
		return nil
	}
	if k.slot == unspooled {
		if k.slot, err = x.spool(i, plan.Row{Identity: row.Identity, Part: row.Part, Line: int(k.line)}); err != nil {
			return err
		}
	}
	if k.clash == 0 {
		k.clash = int32(row.Line)
	}
	_, err = x.spool(i, row)
	return err
}

func (x *Index) spool(key int32, row plan.Row) (int32, error) {
	i, err := x.rows.Add(row)
	x.slots = append(x.slots, slot{key: key, part: x.current()})
	return int32(i), err
}
