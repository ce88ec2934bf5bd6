package review

import (
	"context"
	"slices"

	"nesso/engine/internal/datadir"
	"nesso/engine/internal/mend"
	"nesso/engine/internal/store"
	"nesso/engine/internal/work"
	"nesso/engine/report"
	"nesso/engine/rule"
)

// Mend changes the configuration as a remedy says, and with it what is stored of the rejected rows.
func Mend(ctx context.Context, data *datadir.Dir, r report.Remedy) error {
	l, err := work.Lock(ctx, data, r.Integration, work.Options{})
	if err != nil {
		return err
	}
	defer l.Unlock()
	j := l.Job
	saved, err := j.Setup.Integration(r.Integration) // the job's own lacks the columns that are left unmapped
	if err != nil {
		return err
	}
	conn, err := j.Connection()
	if err != nil {
		return err
	}
	if saved.Integration, conn.Connection, err = mend.Apply(r, saved.Integration, conn.Connection); err != nil {
		return err
	}
	// The identity's column may get another name here, but it holds the same codes.
	const rekey = true
	change := rule.Config{Connections: []rule.Connection{conn.Connection}, Integrations: []rule.Integration{saved.Integration}}
	if err := j.Setup.CheckSave(ctx, change, rekey); err != nil {
		return err
	}
	rejects, err := j.Store.Rejects(ctx, j.Scope.ID)
	if err != nil {
		return err
	}
	return l.Update(ctx, func(tx *store.Tx) {
		tx.SaveConnection(conn)
		tx.SaveIntegration(saved.Integration, j.Now())
		switch {
		case r.IsOfField():
			tx.RunAgain(j.Scope.ID, r.Args[0])
		case r.Kind == report.UseColumn:
			tx.RenameColumn(j.Scope.ID, r.Args[0], r.Args[1])
		case r.Kind == report.DropLastRows:
			for _, reject := range rejects {
				if reject.Identity != "" && slices.ContainsFunc(report.Remedies(reject.Message), func(o report.Remedy) bool { return o.Kind == r.Kind }) {
					tx.DropReject(j.Scope.ID, reject.Identity)
				}
			}
		}
	})
}
