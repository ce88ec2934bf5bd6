package cli

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"nesso/engine/report"
)

func (p *program) statusCommand() *cobra.Command {
	return p.command("status", report.Say("cli.about.status"), func(ctx context.Context, _ []string) error {
		overview, err := p.app.Engine.Today(ctx)
		if err != nil {
			return err
		}
		problems := slices.Concat(overview.SecretsToType, problemsIn(overview))
		if err := p.app.ListenProblem(); err != nil {
			problems = append(problems, report.Explain(err))
		}
		problems = append(problems, p.app.UndeliveredAlerts()...)
		if err := p.out.Status(overview, p.app.Now(), p.app.Served(), problems); err != nil || len(problems) == 0 {
			return err
		}
		return exitFailed
	})
}

// problemsIn lists what a monitoring tool should wake someone for.
func problemsIn(overview report.Overview) []report.Message {
	var problems []report.Message
	for _, state := range overview.Integrations {
		if state.Draft {
			continue
		}
		if state.Late {
			problems = append(problems, report.Say("cli.status.late").With("id", state.ID))
		}
		if len(state.Suspicions) > 0 {
			problems = append(problems, report.Say("cli.suspect.problem").With("id", state.ID))
		}
		switch standing := state.Standing(); {
		case state.LastStatus == report.Failed && !standing.Is(report.IsTakenOver):
			problems = append(problems, report.Say("cli.status.failed").With("id", state.ID))
		case standing.Is(report.IsRejected):
			problems = append(problems, report.Say("cli.status.file_rejected").With("id", state.ID))
		case standing.Grade() == report.Wrong && !state.Late, state.LastStatus == report.FileRejected:
			problems = append(problems, report.Say("cli.status.problem").With("id", state.ID).Because(standing.Worst().Word))
		}
	}
	return problems
}
