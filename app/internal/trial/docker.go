package trial

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"nesso/engine/report"
)

const (
	// answerWithin is how long a question to Docker may take. A Docker Desktop that is starting hangs.
	answerWithin = 30 * time.Second
	// stopWithin is how long a cancelled command's children may keep its output open.
	stopWithin   = 2 * time.Second
	quotedLines  = 3
	servicesFile = "services.yml"
)

// Command is a program to run, with additions to the environment.
type Command struct{ Line, Env []string }

// Runner runs a command and gives its standard output. The error is exec.ErrNotFound for a missing
// program, and otherwise holds what the program complained of.
type Runner func(context.Context, Command) (string, error)

// Exec is the Runner that starts real programs.
func Exec(ctx context.Context, c Command) (string, error) {
	program, err := locate(c.Line[0])
	if err != nil {
		return "", err
	}
	var out, complaint bytes.Buffer
	cmd := exec.CommandContext(ctx, program, c.Line[1:]...)
	// Docker looks for its credential helpers on the path.
	path := "PATH=" + os.Getenv("PATH") + string(os.PathListSeparator) + filepath.Dir(program)
	cmd.Env = slices.Concat(os.Environ(), c.Env, []string{path})
	cmd.Stdout, cmd.Stderr, cmd.WaitDelay = &out, &complaint, stopWithin
	detach(cmd)
	if err := cmd.Run(); err != nil {
		return "", errors.New(cmp.Or(strings.TrimSpace(complaint.String()), err.Error()))
	}
	return out.String(), nil
}

// locate also looks where installers put Docker, since a program opened from a desktop has a short path.
func locate(name string) (string, error) {
	candidates := []string{name}
	for _, folder := range installFolders() {
		candidates = append(candidates, filepath.Join(folder, name))
	}
	for _, candidate := range candidates {
		if program, err := exec.LookPath(candidate); err == nil {
			return program, nil
		}
	}
	return "", exec.ErrNotFound
}

func (d *Driver) ask(ctx context.Context, line ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	return d.Run(ctx, Command{Line: line})
}

// cannotStart tells why there is no trial, and offers practice mode, which needs no Docker.
func cannotStart(code string) report.Message { return report.Say(code).Offer(report.UsePractice) }

// Check says why Docker cannot be used, if it cannot.
func (d *Driver) Check(ctx context.Context) error {
	system, err := d.ask(ctx, "docker", "version", "--format", "{{.Server.Os}}")
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return cannotStart("trial.no_docker")
	case mentions(err, "permission denied", "access is denied"):
		return cannotStart("trial.no_permission")
	case err != nil:
		return cannotStart("trial.docker_stopped")
	case strings.TrimSpace(system) == "windows":
		return cannotStart("trial.windows_containers")
	}
	_, err = d.composeProgram(ctx)
	return err
}

// composeProgram prefers Docker's plugin to a standalone Compose.
func (d *Driver) composeProgram(ctx context.Context) ([]string, error) {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if d.found != nil {
		return d.found, nil
	}
	for _, program := range [][]string{{"docker", "compose"}, {"docker-compose"}} {
		if _, err := d.ask(ctx, slices.Concat(program, []string{"version", "--short"})...); err == nil {
			d.found = program
			return program, nil
		}
	}
	return nil, cmp.Or[error](ctx.Err(), cannotStart("trial.no_compose"))
}

// compose passes the passwords in the environment, where other users cannot list them.
func (d *Driver) compose(ctx context.Context, s State, arguments ...string) (string, error) {
	program, err := d.composeProgram(ctx)
	if err != nil {
		return "", err
	}
	if err := d.write(servicesFile, d.Services); err != nil {
		return "", err
	}
	project := []string{"--project-name", s.Project, "--file", filepath.Join(d.Dir, servicesFile)}
	out, err := d.Run(ctx, Command{Line: slices.Concat(program, project, arguments), Env: s.environment()})
	if err != nil {
		return "", d.explain(ctx, s, cmp.Or(ctx.Err(), errors.New(s.hide(err.Error()))), report.Say("trial.docker_failed"))
	}
	return s.hide(out), nil
}

// mentions goes by the text, because Docker's programs end with the same status for every failure.
func mentions(err error, phrases ...string) bool {
	return err != nil && slices.ContainsFunc(phrases, func(phrase string) bool {
		return strings.Contains(strings.ToLower(err.Error()), phrase)
	})
}

// explain gives a failure of Compose its sentence, or else the one for the work in hand.
func (d *Driver) explain(ctx context.Context, s State, err error, otherwise report.Message) error {
	if _, said := errors.AsType[report.Message](err); said || err == nil || ctx.Err() != nil {
		return err
	}
	switch {
	case mentions(err, "port is already allocated", "address already in use", "ports are not available"):
		return cannotStart("trial.port_taken").Num("port", s.Port)
	case mentions(err, "no space left"):
		return cannotStart("trial.disk_full")
	}
	return cmp.Or[error](d.Check(ctx), otherwise.With("detail", lastLines(err.Error())))
}

func lastLines(text string) string {
	lines := strings.FieldsFunc(text, func(r rune) bool { return r == '\n' || r == '\r' })
	return strings.Join(strings.Fields(strings.Join(lines[max(0, len(lines)-quotedLines):], " ")), " ")
}
