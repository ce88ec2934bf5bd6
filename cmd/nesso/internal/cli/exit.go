package cli

import (
	"errors"
	"maps"
	"strconv"

	"nesso/app"
	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
)

// exitStatus is how the program ends. As an error, it stands for an outcome that has been printed already.
type exitStatus int

const (
	exitDone exitStatus = iota
	exitFailed
	exitUsage
	exitRejectedRows
	exitRunning
	exitHeld
	exitSuspect
)

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

var exitMeanings = []report.Message{
	exitDone:         report.Say("cli.exit.done"),
	exitFailed:       report.Say("cli.exit.failed"),
	exitUsage:        report.Say("cli.exit.usage"),
	exitRejectedRows: report.Say("cli.exit.rejected_rows"),
	exitRunning:      report.Say("cli.exit.running"),
	exitHeld:         report.Say("cli.exit.held"),
	exitSuspect:      report.Say("cli.suspect.exit"),
}

// partError is an error that came after some of the work was done.
type partError struct {
	error
	keys view.Object
}

func (e partError) Unwrap() error { return e.error }

// outcome gives the error that a preview or a run ends with, once it has been printed.
func outcome(summary report.Summary) error {
	switch {
	case summary.Status == report.Failed && summary.Failure != nil:
		return *summary.Failure
	case summary.Status == report.Failed, summary.Status == report.FileRejected:
		return exitFailed
	case summary.Status == report.Held:
		return exitHeld
	case summary.Status == report.Suspect:
		return exitSuspect
	case summary.Counts.Reject > 0, summary.NewCellRejects > 0, summary.NewDrift > 0:
		return exitRejectedRows
	}
	return nil
}

// exit tells what went wrong, if that has not been told, and gives the exit status.
func (p *program) exit(err error) int {
	p.out.ClearProgress()
	defer p.out.SuggestRemedies()
	if err == nil {
		return int(exitDone)
	}
	if told, ok := errors.AsType[exitStatus](err); ok {
		return int(told)
	}
	status, word, message := exitFailed, report.Failed, report.Explain(err)
	wrong, isMisuse := errors.AsType[usageError](err)
	switch {
	case isMisuse:
		status, message = exitUsage, wrong.message
	case errors.Is(err, app.ErrOwnFile):
		status = exitUsage
	case errors.Is(err, engine.ErrRunning), errors.Is(err, app.ErrServing):
		status = exitRunning
	case errors.Is(err, engine.ErrHeld):
		status, word = exitHeld, report.Held
	}
	answer := view.Object{"status": word, "message": p.out.Text(message), "code": message.Code}
	if remedy := p.out.Remedy(message); remedy != "" {
		answer["remedy"] = remedy
	}
	if part, ok := errors.AsType[partError](err); ok {
		maps.Copy(answer, part.keys)
	}
	if p.json && !p.out.Answered() {
		_ = p.out.Answer(answer) // there is nowhere left to tell
		return int(status)
	}
	p.out.ToStderr()
	p.out.Say(message)
	switch {
	case wrong.command != nil:
		p.out.Screen.Line(p.out.Text(report.Say("cli.help.usage")) + " " + usageLine(wrong.command))
		p.out.Screen.Line(p.out.Text(report.Say("cli.usage.see_help").With("command", wrong.command.CommandPath())))
	case status == exitHeld:
		p.out.Next(report.Say("cli.next.allow"), "writes allow")
	}
	return int(status)
}
