package inbound

import (
	"context"
	"slices"

	"nesso/engine/internal/scan"
	"nesso/engine/internal/source"
	"nesso/engine/report"
)

// meantAsWhole says whether the input is supposed to list every row that the source has today.
func (r *run) meantAsWhole() bool { return r.listsEveryRow() && !r.fetched.outOfDate }

func (r *run) listsEveryRow() bool {
	return !r.job.Integration.ChangesOnly && slices.ContainsFunc(r.index.Parts, func(part scan.Part) bool { return !part.Info().Partial })
}

// needsWholeList is true when a row that is missing changes what is written.
func (r *run) needsWholeList() bool {
	mapping := r.job.Planner.Mapping
	return mapping.HasTotals() || mapping.WhenAbsent() != nil
}

// flaw says why rows may be missing from what was read, or gives nil.
func (r *run) flaw() error {
	if growing := r.fetched.delivery.StillChanging; len(growing) > 0 {
		return report.Say("closing.doubt_changed").With("file", growing[0])
	}
	if len(r.parts) > 0 {
		return report.Say("closing.doubt_later").With("file", r.parts[0].Info().Name)
	}
	for _, part := range r.index.Parts {
		if len(part.Faults) > 0 {
			return report.Say("closing.doubt_rejected").With("file", part.Info().Name)
		}
		if part.Untrusted {
			return report.Say("closing.doubt_identity").With("file", part.Info().Name)
		}
	}
	return nil
}

// sawWholeList says whether a key that the input lacks is really absent, and notes the reason when that was
// expected and is not so. It comes after the rows are written, since a file may change meanwhile.
func (r *run) sawWholeList(ctx context.Context) (bool, error) {
	if !r.meantAsWhole() {
		return false, nil
	}
	flaw := r.flaw()
	for _, part := range r.index.Parts {
		if file, ok := part.Part.(source.Finisher); ok && flaw == nil {
			if same, err := file.Unchanged(ctx); err != nil {
				return false, err
			} else if !same {
				flaw = report.Say("closing.doubt_changed").With("file", part.Info().Name)
			}
		}
	}
	if flaw != nil {
		r.absent.Skip(flaw)
	}
	return flaw == nil, nil
}
