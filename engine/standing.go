package engine

import (
	"context"
	"slices"
	"time"

	"nesso/engine/internal/config"
	"nesso/engine/internal/inbound"
	"nesso/engine/internal/store"
	"nesso/engine/report"
	"nesso/engine/rule"
)

const (
	// newsLasts is how long a run that changed something is told of, although quiet ones have followed it.
	newsLasts = 18 * time.Hour
	// folderWait is how long a folder may take to answer, as one on a computer that is off never does.
	folderWait = 5 * time.Second
)

// Today is Overview after a look in each integration's folder, so that each one's Standing is whole.
func (e *Engine) Today(ctx context.Context) (report.Overview, error) {
	overview, err := e.Overview(ctx)
	for i, state := range overview.Integrations {
		if err == nil {
			overview.Integrations[i].Folder, err = e.LookInFolder(ctx, state.ID)
		}
	}
	return overview, err
}

// LookInFolder says what has come to an integration's folder since the last run. It lists a folder of this machine
// now, and goes by the last run for one on a server. A folder that cannot be listed is no error, but its Trouble.
func (e *Engine) LookInFolder(ctx context.Context, id string) (*report.Folder, error) {
	j, err := e.job(ctx, id)
	if err != nil || j.Integration.Draft || j.Integration.Direction == rule.Outbound {
		return &report.Folder{}, err
	}
	// A listing that hangs cannot be cancelled, so later looks wait for it and start no other.
	looked := e.looks.DoChan(id, func() (any, error) { return inbound.LookInFolder(context.WithoutCancel(ctx), j) })
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case <-time.After(folderWait):
		conn, err := j.Connection()
		return &report.Folder{Trouble: new(report.Say("standing.folder_silent").With("path", conn.Path))}, err
	case result := <-looked:
		found, _ := result.Val.(report.Folder)
		if result.Err != nil {
			found.Trouble = new(report.Explain(result.Err))
		}
		return &found, nil
	}
}

func (e *Engine) recent(ctx context.Context, s *config.Setup, in store.Integration, scope store.Scope) (report.Recent, error) {
	recent, err := e.data.DB.Recent(ctx, scope.ID, in.Direction == rule.Outbound, e.data.Now().Add(-newsLasts))
	recent.WritesStopped = s.WritesStopped()
	recent.TakenOver = scope.State.Look.Rival == 0 && slices.ContainsFunc(recent.Attempt.Messages, func(m report.Message) bool { return m.Is(ErrRival) })
	return recent, err
}
