package scan

import (
	"context"
	"errors"
	"slices"

	"github.com/zeebo/xxh3"

	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// Files that wait together may be two nights' lists, or the pieces of one. Adding the first would double the totals,
// and letting the later win would cut the second short. So an older list is passed over where the files show it
// to be one, and no total is made from a code that two other files list.

// olderLists gives, by place, the name of the later file that repeats most of a file's lines.
func olderLists(ctx context.Context, parts []source.Part) (newer map[int]string, err error) {
	var files []int
	for i, part := range parts {
		if info := part.Info(); info.Digest != "" && !info.Partial {
			files = append(files, i)
		}
	}
	if len(files) < 2 {
		return nil, nil
	}
	newer = map[int]string{}
	standing := map[int][]uint64{}
	for _, i := range files {
		lines, err := hashLines(ctx, parts[i])
		if err != nil {
			return nil, err
		}
		if parts[i].Info().Partial {
			continue // a reject export, which is known only once it has been read
		}
		for earlier, theirs := range standing {
			if 2*inCommon(theirs, lines) > len(theirs) {
				newer[earlier] = parts[i].Info().Name
				delete(standing, earlier)
			}
		}
		standing[i] = lines
	}
	return newer, nil
}

// hashLines gives a sorted hash of each line. It covers the columns that are not mapped too, since an invoice's
// number may be all that tells this year's fee from last year's.
func hashLines(ctx context.Context, part source.Part) (lines []uint64, err error) {
	var line []byte
	for row, err := range part.Rows(ctx) {
		if _, isFault := errors.AsType[source.Fault](err); isFault {
			break // the scan tells of it
		} else if err != nil {
			return nil, err
		}
		if row.Role == source.Record {
			line = line[:0]
			for _, text := range row.All {
				line = append(append(line, text...), 0)
			}
			lines = append(lines, xxh3.Hash(line))
		}
	}
	slices.Sort(lines)
	return lines, nil
}

// inCommon counts the pairs that two sorted lists make.
func inCommon(a, b []uint64) (n int) {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			a, b, n = a[1:], b[1:], n+1
		}
	}
	return n
}

// inTwoLists says why a key of the current part has no totals, if an earlier file lists it too.
func (x *Index) inTwoLists(key int32) *report.Message {
	k := &x.keys[key]
	if k.line == 0 || x.Parts[k.part].Info().Partial {
		return nil
	}
	return new(report.Say("row.in_two_lists").With("file", x.Parts[x.current()].Info().Name).With("other", x.Parts[k.part].Info().Name))
}

// rejectTogether rejects all the lists once one is, since it may hold lines of any code. They then stay in the folder,
// and are compared again when it has been mended.
func (x *Index) rejectTogether() {
	rejected := slices.IndexFunc(x.Parts, func(part Part) bool { return len(part.Faults) > 0 && !part.Info().Partial })
	if rejected < 0 {
		return
	}
	for i := range x.Parts {
		if part := &x.Parts[i]; len(part.Faults) == 0 && !part.Info().Partial {
			part.fault(0, report.Say("row.beside_rejected_list").With("other", x.Parts[rejected].Info().Name))
			part.dropped, part.newer = !x.options.CountRejected, ""
		}
	}
	for i := range x.keys {
		if k := &x.keys[i]; k.line != 0 && x.Parts[k.part].dropped {
			k.sighting = sighting{}
		}
	}
}
