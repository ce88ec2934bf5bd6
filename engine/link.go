package engine

import (
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"nesso/engine/internal/config"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/review"
	"nesso/engine/internal/store"
	"nesso/engine/internal/undo"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// PreviewLinks compares the new rows with Espo as it is now. It goes by the input that waits and by the open
// rejects. The result's LookAlikes are all the rows that may have a record, side by side with those records. Its
// Pairs are the sure ones, one to one, and its counts and rows what the next run would do once they are linked.
// The caller closes the result.
func (e *Engine) PreviewLinks(ctx context.Context, id string, options RunOptions) (*Result, error) {
	j, err := e.linkJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	return inbound.PreviewLinks(ctx, j)
}

// PreviewPair says what the next run would change on any record, once a row that waits or is rejected is linked
// to it. It has to come before Link, which ends the reject.
func (e *Engine) PreviewPair(ctx context.Context, id string, pair report.Pair, options RunOptions) ([]report.Change, error) {
	j, err := e.linkJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	return inbound.PreviewPair(ctx, j, pair)
}

func (e *Engine) linkJob(ctx context.Context, id string, options RunOptions) (*work.Job, error) {
	j, err := work.OpenRunnable(ctx, e.data, id, options)
	if err != nil {
		return nil, err
	}
	return j, review.CanLink(j)
}

// Link writes each key on its record, and nothing else, and says how many it linked. A record may have no
// key, or one of this integration's that the last list or the waiting one has dropped. When some are refused, the
// error is about the first and the others have gone ahead.
func (e *Engine) Link(ctx context.Context, id string, pairs []report.Pair, options RunOptions) (int, error) {
	return e.Answer(ctx, id, report.Answers{Same: pairs}, options)
}

// Answer is Link for the rows that are the same as a record, and lets the next run create the different ones.
// Those need no open reject, so it serves after a preview too. When a link fails, they are left as they are.
func (e *Engine) Answer(ctx context.Context, id string, answers report.Answers, options RunOptions) (linked int, err error) {
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (int, error) {
		return review.Answer(ctx, l, answers, inbound.Dropped)
	})
}

// PreviewUnlink says what Unlink would put back. It gives ErrNothingToRewind when only the key would go.
// The caller closes the result.
func (e *Engine) PreviewUnlink(ctx context.Context, id, key string, options RunOptions) (*Result, error) {
	j, err := e.linkJob(ctx, id, options)
	if err != nil {
		return nil, err
	}
	link, err := review.LastLink(ctx, j, key)
	if err != nil {
		return nil, err
	}
	return e.PreviewRewind(ctx, id, since(link), options)
}

// Unlink takes back a wrong link. It rewinds what has been written to the record since, and then gives it the key
// that it had before. The row is new again, so the next run asks about it or creates it.
func (e *Engine) Unlink(ctx context.Context, id, key string, options RunOptions) (report.Undo, error) {
	var link store.Write
	done, err := locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (_ report.Undo, err error) {
		if link, err = review.LastLink(ctx, l.Job, key); err != nil {
			return report.Undo{}, err
		}
		return undo.Rewind(ctx, l, since(link))
	})
	if err != nil && !errors.Is(err, ErrNothingToRewind) {
		return done, err
	}
	return locked(ctx, e, id, options, func(ctx context.Context, l *work.Locked) (report.Undo, error) {
		return done, review.Unlink(ctx, l, link)
	})
}

func since(link store.Write) Rewinding {
	return Rewinding{Entry: link.Run, Keys: []string{link.Identity}, Unlinking: true}
}

// ExportLookAlikes writes a CSV in which a person ticks the rows and records that are the same, and says how many
// rows it holds. label, unless nil, gives a field's name as people know it.
func (e *Engine) ExportLookAlikes(ctx context.Context, id string, options RunOptions, label func(field string) string, w io.Writer) (int, error) {
	j, err := e.linkJob(ctx, id, options)
	if err != nil {
		return 0, err
	}
	alikes, err := inbound.LookAlikes(ctx, j)
	if err != nil {
		return 0, err
	}
	return len(alikes), review.WriteSheet(w, j, alikes, label)
}

// ImportLookAlikes follows the ticks of such a sheet, saved in any form that Nesso reads. One that is mistyped or
// contradicts another stops it before any write. Those that are out of date are left, and the others go ahead.
func (e *Engine) ImportLookAlikes(ctx context.Context, id string, sheet []byte, options RunOptions) (imported report.Imported, err error) {
	j, err := e.linkJob(ctx, id, options)
	if err != nil {
		return imported, err
	}
	ticks, err := review.ReadSheet(ctx, j, sheet)
	if err != nil {
		return imported, err
	}
	alikes, err := inbound.LookAlikes(ctx, j)
	if err != nil {
		return imported, err
	}
	answers, left, err := review.Answers(ctx, j, ticks, alikes)
	if err != nil {
		return imported, err
	}
	imported = report.Imported{Ticks: len(ticks), Left: left, Overwrites: report.Overwrites(alikes, answers.Same)}
	if imported.Linked, err = e.Answer(ctx, id, answers, options); err == nil {
		imported.Different = len(answers.Different)
	}
	imported.Waiting = len(alikes) - imported.Linked - imported.Different
	return imported, err
}

// CheckSheetIsDone gives an error for a file that holds answers which an import would still follow or refuse, so
// that an export does not write over them.
func (e *Engine) CheckSheetIsDone(ctx context.Context, id string, sheet []byte, options RunOptions) error {
	j, err := e.linkJob(ctx, id, options)
	if err != nil {
		return err
	}
	notImported := report.Say("link.sheet.not_imported")
	ticks, err := review.ReadSheet(ctx, j, sheet)
	if errors.Is(err, review.ErrBadTicks) {
		return notImported
	} else if len(ticks) == 0 {
		return nil
	}
	alikes, err := inbound.LookAlikes(ctx, j)
	if err != nil {
		return err
	}
	answers, _, err := review.Answers(ctx, j, ticks, alikes)
	if len(answers.Same)+len(answers.Different) > 0 {
		return notImported
	}
	return err
}

// createAnywayBeforeARun is CreateAnyway for look-alikes that only a preview has met. It gives otherwise for any other key.
func (e *Engine) createAnywayBeforeARun(ctx context.Context, id string, keys []string, otherwise error) error {
	j, err := e.linkJob(ctx, id, RunOptions{})
	if err != nil {
		return otherwise
	}
	alikes, _ := inbound.LookAlikes(ctx, j) // with no list, the keys have nothing to settle
	for _, key := range keys {
		if !slices.ContainsFunc(alikes, func(alike report.LookAlike) bool { return alike.Key == key }) {
			return otherwise
		}
	}
	_, err = e.Answer(ctx, id, report.Answers{Different: keys}, RunOptions{})
	return err
}

// HandToEspo makes Espo the owner of some mapped fields, each named as in a Change or by its column. Runs then
// leave what people typed there, and queue the source's different values as conflicts.
func (e *Engine) HandToEspo(ctx context.Context, id string, fields ...string) error {
	_, stored, err := config.LoadFor(ctx, e.data, id)
	if err != nil {
		return err
	}
	in, err := review.HandToEspo(stored.Integration, fields)
	if err != nil {
		return err
	}
	return e.Save(ctx, rule.Config{Integrations: []rule.Integration{in}}, false)
}

// FindRecords lists a few of an integration's records whose name begins with a text, to choose one to link.
func (e *Engine) FindRecords(ctx context.Context, id, name string) ([]report.Record, error) {
	const most = 20
	j, err := work.OpenRunnable(ctx, e.data, id, RunOptions{})
	if err == nil {
		err = j.Connect(ctx)
	}
	if err != nil {
		return nil, err
	}
	return j.Reader.Named(ctx, strings.TrimSpace(name), most)
}
