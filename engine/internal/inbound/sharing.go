package inbound

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/sftp"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// reader is an integration that takes files from a folder, with those that it has left there.
type reader struct {
	store.Integration
	conn  rule.Connection
	scope store.Scope
	left  []store.LeftFile
}

// sharing is how far the integrations on one folder have got with its files.
type sharing struct {
	ours reader
	// others are in the order in which they run, and the first few of them, so many as before, come before ours.
	others []reader
	before int
}

// neighbours are the other integrations that take files from the same folder. A paused one counts, or it would
// lose the files that came meanwhile.
func neighbours(ctx context.Context, j *work.Job, conn rule.Connection, from source.Source) (readers []reader, err error) {
	s := j.Setup
	if !conn.Has(rule.FilePattern) || !s.MayChange(conn) {
		return nil, nil
	}
	for _, other := range s.Integrations {
		theirs, err := s.Connection(other.Connection)
		if err != nil || other.ID == j.Integration.ID || other.Draft || other.Direction == rule.Outbound {
			continue
		}
		same := conn.SameFolder(theirs.Connection)
		if server, ok := from.(*sftp.Source); ok && !same {
			if same, err = server.SameFolder(ctx, theirs.Connection); err != nil {
				return nil, err
			}
		}
		if same {
			readers = append(readers, reader{Integration: other, conn: theirs.Connection})
		}
	}
	return readers, nil
}

// loadSharing asks no server when from is nil.
func loadSharing(ctx context.Context, j *work.Job, conn rule.Connection, from source.Source) (s sharing, err error) {
	s = sharing{ours: reader{Integration: j.Integration, conn: conn, scope: j.Scope}}
	if s.others, err = neighbours(ctx, j, conn, from); err != nil {
		return s, err
	}
	if s.ours.left, err = j.Store.LeftFiles(ctx, j.Scope.ID); err != nil {
		return s, err
	}
	order := j.Setup.RunOrder()
	slices.SortFunc(s.others, func(a, b reader) int { return slices.Index(order, a.ID) - slices.Index(order, b.ID) })
	for i := range s.others {
		other := &s.others[i]
		if slices.Index(order, other.ID) < slices.Index(order, s.ours.ID) {
			s.before++
		}
		if other.scope, err = j.Store.Scope(ctx, j.Setup.Espo.ID(), other.ID, other.Entity); err != nil {
			return s, err
		}
		if other.left, err = j.Store.LeftFiles(ctx, other.scope.ID); err != nil {
			return s, err
		}
	}
	return s, nil
}

// sharedFile tells a file from another of the same name. One that was only listed has no digest.
type sharedFile struct {
	store.DatedName
	digest string
}

func listed(file source.File) sharedFile {
	return sharedFile{DatedName: store.DatedName{Name: file.Name, ModTime: file.ModTime.UnixNano()}}
}

func sharedFileOf(part source.Part) sharedFile {
	return sharedFile{datedName(part), part.Info().Digest}
}

func (f sharedFile) is(left store.LeftFile) bool {
	return left.MovedAs == "" && left.DatedName == f.DatedName && (f.digest == "" || f.digest == left.Digest)
}

func (r reader) hasLeft(file sharedFile) bool { return slices.ContainsFunc(r.left, file.is) }

func (r reader) needs(file sharedFile) bool {
	return folder.Matches(r.conn, file.Name) && !r.hasLeft(file)
}

// holdsBack is true for a file that is superseded there, so that no run would take it by itself.
func (r reader) holdsBack(file sharedFile, now time.Time) bool {
	return isOld(r.scope.State, file.DatedName, time.Unix(0, file.ModTime), now)
}

// neededBy names the other integrations that have not finished with a file.
func (s sharing) neededBy(file sharedFile) (ids []string) {
	for _, other := range s.others {
		if other.needs(file) {
			ids = append(ids, other.ID)
		}
	}
	return ids
}

// ahead finds an integration that goes before ours, and has yet to run a file that ours would take.
func (s sharing) ahead(file sharedFile, now time.Time) (id string) {
	if s.ours.hasLeft(file) || s.ours.holdsBack(file, now) {
		return ""
	}
	// One that ours does not depend on is waited for only while it is on its way, so that its trouble stops no other.
	var stalled []string
	for _, other := range s.others[:s.before] {
		if !other.needs(file) || other.holdsBack(file, now) {
			continue
		}
		comes := other.comesFirst(s.ours, file, now) && !slices.ContainsFunc(other.Waits(), func(id string) bool { return slices.Contains(stalled, id) })
		if comes || slices.Contains(s.ours.Waits(), other.ID) {
			return other.ID
		}
		stalled = append(stalled, other.ID)
	}
	return ""
}

// comesFirst says whether an integration can be expected to run a file by the time a later one would. With
// different timetables, the clock gives the order.
func (r reader) comesFirst(later reader, file sharedFile, now time.Time) bool {
	state, dated := r.scope.State, time.Unix(0, file.ModTime)
	inTrouble := slices.Contains([]report.Status{report.Failed, report.FileRejected, report.Suspect}, state.LastStatus) &&
		(!state.LastAttempt.Before(dated) || dated.After(now))
	inTime := r.Cadence == rule.OnArrival || cmp.Or(r.Cadence, rule.Manual) == cmp.Or(later.Cadence, rule.Manual)
	return inTime && !inTrouble && !r.Paused && !r.ReadMode
}

func (s sharing) all() []reader { return append(slices.Clone(s.others), s.ours) }

func (s sharing) isRemembered(file sharedFile) bool {
	return slices.ContainsFunc(s.all(), func(r reader) bool { return r.hasLeft(file) })
}

func (s sharing) wasSetAside(file sharedFile) bool {
	return slices.ContainsFunc(s.all(), func(r reader) bool {
		return slices.ContainsFunc(r.left, func(left store.LeftFile) bool { return left.SetAside && file.is(left) })
	})
}

// change stores what has become of a file, for every integration that has left it.
func (s sharing) change(tx *store.Tx, file sharedFile, change func(*store.LeftFile)) {
	for _, r := range s.all() {
		for i := range r.left {
			if left := &r.left[i]; file.is(*left) {
				change(left)
				tx.SaveLeftFile(r.scope.ID, *left)
			}
		}
	}
}

func leftFor(name string, ids []string) report.Message {
	return report.Say("shared.left").With("file", name).With("others", strings.Join(ids, ", "))
}

// LeftForOthers tells of the files that an integration's runs have left for others. It lists no folder.
func LeftForOthers(ctx context.Context, j *work.Job) (notes []report.Message, err error) {
	conn, _ := j.Connection() // a draft may have none
	files, err := j.Store.LeftFiles(ctx, j.Scope.ID)
	if !slices.ContainsFunc(files, func(left store.LeftFile) bool { return left.MovedAs == "" }) {
		return nil, err
	}
	s, err := loadSharing(ctx, j, conn.Connection, nil)
	for _, left := range slices.Backward(s.ours.left) {
		if ids := s.neededBy(sharedFile{left.DatedName, left.Digest}); left.MovedAs == "" && len(ids) > 0 && len(notes) < mostLeftTold {
			notes = append(notes, leftFor(left.Name, ids))
		}
	}
	return notes, err
}

// mostLeftTold keeps a long pause of one integration from filling the other's card.
const mostLeftTold = 3
