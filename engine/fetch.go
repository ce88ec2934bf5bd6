package engine

import (
	"cmp"
	"context"
	"os"
	"path/filepath"
	"slices"
	"time"

	"nesso/engine/internal/convert"
	"nesso/engine/internal/source"
	"nesso/engine/internal/source/folder"
	"nesso/engine/internal/source/webhook"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// open does all that comes before the first row: it reaches Espo, fits the mapping to it and takes what is waiting.
func (p *pass) open(ctx context.Context) (err error) {
	if p.conn, err = p.connection(p.in.Connection); err != nil && (p.limit == 0 || p.options.File == "") {
		return err
	}
	if p.in.Direction == rule.Outbound {
		p.result.Fingerprint = digest(p.in.Integration, p.conn.Connection, nil)
		return p.connect(ctx)
	}
	if err := p.chooseSource(); err != nil {
		return err
	}
	if p.waiting, err = waitingIn(ctx, p.source); err != nil {
		return err
	}
	if err := p.checkRivals(); err != nil {
		return err
	}
	if err := p.connect(ctx); err != nil {
		return err
	}
	if p.planner.Mapping, err = convert.Compile(p.in.Integration, p.schema); err != nil {
		return err
	}
	p.planner.Recheck, p.planner.FromFiles = p.options.Check, p.conn.Kind != rule.Database
	p.planner.WriteBack = slices.ContainsFunc(p.planner.Mapping.Targets, func(t convert.Target) bool { return t.WriteBack }) && bool(p.in.WriteBack)
	if err := p.fetch(ctx); err != nil {
		return err
	}
	var digests []string
	for _, part := range p.delivery.Parts {
		digests = append(digests, part.Info().Digest)
		if name := part.Info().Name; !slices.Contains(p.result.Files, name) {
			p.result.Files = append(p.result.Files, name)
		}
	}
	p.result.Fingerprint = digest(p.in.Integration, p.conn.Connection, digests)
	return nil
}

func (p *pass) chooseSource() (err error) {
	switch {
	case p.source != nil:
	case p.limit > 0 && p.options.Example != nil:
		p.source = webhook.Example(p.conn.ID, p.options.Example)
	case p.limit > 0 && p.options.File != "":
		p.source = folder.File(p.conn.Connection, p.options.File)
	default:
		p.source, err = p.openStoredSource(p.conn)
	}
	return err
}

// checkRivals refuses a file that another active integration would take too: the first to run would move it away.
func (p *pass) checkRivals() error {
	for _, other := range p.integrations {
		if other.ID == p.in.ID || other.Draft || other.Paused || other.Direction == rule.Outbound {
			continue
		}
		theirs, err := p.connection(other.Connection)
		if ours := p.conn; err != nil || ours.Path == "" || theirs.Kind != ours.Kind || theirs.Address != ours.Address ||
			filepath.Clean(theirs.Path) != filepath.Clean(ours.Path) {
			continue
		}
		for _, file := range p.waiting {
			if p.limit == 0 && folder.Matches(theirs.Connection, file.Name) {
				return report.Say("run.file_for_two").With("file", file.Name).With("one", p.in.ID).With("other", other.ID)
			}
		}
	}
	return nil
}

func (p *pass) request() source.Request {
	request := source.Request{Columns: p.planner.Mapping.Columns, Scratch: p.copies.path, Now: p.now}
	// A preview of half a file does no harm, so it does not wait.
	if !p.looking {
		request.Sleep = func(ctx context.Context, d time.Duration) error {
			p.progress(report.Say("step.settling"), 0, 0)
			return p.sleep(ctx, d)
		}
	}
	return request
}

func (p *pass) cursorMapping() string {
	return digest(rule.Integration{Identity: p.in.Identity, Only: p.in.Only}, rule.Connection{}, []string{p.planner.Mapping.Fingerprint})
}

func (p *pass) fetch(ctx context.Context) (err error) {
	request := p.request()
	if p.limit == 0 {
		request.NotBefore = p.scope.State.LastFileAt
	}
	if !p.options.Check && p.scope.State.CursorMapping == p.cursorMapping() {
		request.Cursor = p.scope.State.Cursor
	}
	if p.delivery, err = p.source.Fetch(ctx, request); err != nil {
		return err
	}
	if p.options.File != "" && p.limit == 0 {
		err = p.fetchNamedFile(ctx)
	}
	if err == nil && len(p.delivery.Parts) == 0 && p.options.Check {
		err = p.fetchKept(ctx)
	}
	if err == nil && p.limit == 0 && p.retryOf == 0 && p.pairing == nil {
		err = p.fetchAnswered(ctx)
	}
	for _, name := range p.delivery.Superseded {
		p.note(report.Say("run.superseded").With("file", name))
	}
	for _, name := range p.delivery.Unsettled {
		p.note(report.Say("run.unsettled").With("file", name))
	}
	return err
}

// fetchNamedFile adds the file that a person named, unless it is among those that wait.
func (p *pass) fetchNamedFile(ctx context.Context) error {
	conn, err := p.asFolder(p.conn.Connection)
	if err != nil {
		return err
	}
	if conn.Kind != rule.Folder && conn.Kind != rule.Inbox {
		return report.Say("run.file_needs_folder").With("id", conn.ID)
	}
	name := filepath.Base(p.options.File)
	named, _ := os.Stat(p.options.File) // Fetch says what is wrong with it
	if inFolder, err := os.Stat(filepath.Join(conn.Path, name)); err == nil && os.SameFile(named, inFolder) {
		if slices.ContainsFunc(p.delivery.Parts, func(part source.Part) bool { return part.Info().Name == name }) {
			return nil
		}
		if i := slices.Index(p.delivery.Superseded, name); i >= 0 {
			p.delivery.Superseded = slices.Delete(p.delivery.Superseded, i, i+1)
			return p.fetchSuperseded(ctx, name)
		}
	}
	delivery, err := folder.Guest(conn, p.options.File).Fetch(ctx, p.request())
	p.delivery.Parts, p.delivery.Unsettled = append(p.delivery.Parts, delivery.Parts...), append(p.delivery.Unsettled, delivery.Unsettled...)
	return err
}

// fetchSuperseded puts an old file before the newer ones that wait, so that they still win.
func (p *pass) fetchSuperseded(ctx context.Context, name string) error {
	all, err := p.source.Fetch(ctx, p.request())
	old := slices.DeleteFunc(all.Parts, func(part source.Part) bool { return part.Info().Name != name })
	p.delivery.Parts, p.lastFileAgain = append(old, p.delivery.Parts...), len(p.delivery.Parts) == 0
	return err
}

// fetchKept reads again the files that were last run, if they are still in elaborati as they were.
func (p *pass) fetchKept(ctx context.Context) error {
	archive, ok := p.source.(source.Archive)
	if !ok {
		return nil
	}
	for _, file := range p.scope.State.Kept {
		part, err := archive.Kept(ctx, p.request(), file.Name)
		if err != nil || part.Info().Digest != file.Digest {
			return cmp.Or(ctx.Err(), error(report.Say("run.kept_file_gone").With("file", file.Name)))
		}
		p.delivery.Parts, p.lastFileAgain = append(p.delivery.Parts, part), true
	}
	return nil
}

// fetchAnswered puts first the rejected rows that a person has dealt with and the source will not send again.
func (p *pass) fetchAnswered(ctx context.Context) error {
	rejects, err := p.db.AnsweredRejects(ctx, p.scope.ID)
	if err != nil {
		return err
	}
	answered, err := rejectedRows(rejects).Fetch(ctx, p.request())
	p.delivery.Parts = append(answered.Parts, p.delivery.Parts...)
	return err
}
