package trial

import (
	"context"
	"encoding/json"
	"strings"

	"nesso/engine/report"
)

const (
	projectLabel = "com.docker.compose.project"
	serviceLabel = "com.docker.compose.service"
)

// service is one of those in the Compose file.
type service struct {
	id, name string
	starting report.Message
}

// services start in this order, each once the one before is healthy.
var services = []service{
	{"database", "MariaDB", report.Say("trial.starting_database")},
	{"espo", "EspoCRM", report.Say("trial.starting_espo")},
}

// container is the part of Docker's answer that tells how a service stands. The zero value is no container.
type container struct {
	RestartCount int
	State        struct {
		Status string
		Health *struct{ Status string }
	}
	Config struct{ Labels map[string]string }
}

func (c container) running() bool { return c.State.Status == "running" }

func (c container) health() string {
	if c.State.Health == nil {
		return "healthy"
	}
	return c.State.Health.Status
}

func (c container) up() bool { return c.running() && c.health() == "healthy" }

func (c container) label() report.Message {
	switch {
	case c.State.Status == "":
		return report.Say("trial.state_absent")
	case c.up():
		return report.Say("trial.state_up")
	case c.State.Status == "restarting", c.running() && c.health() == "unhealthy":
		return report.Say("trial.state_failing")
	case c.running():
		return report.Say("trial.state_starting")
	}
	return report.Say("trial.state_stopped")
}

// containers asks Docker itself, because each Compose prints its list differently.
func (d *Driver) containers(ctx context.Context, s State) (map[string]container, error) {
	if s.Project == "" {
		return nil, nil
	}
	ids, err := d.ask(ctx, "docker", "ps", "--all", "--quiet", "--filter", "label="+projectLabel+"="+s.Project)
	if err != nil || strings.TrimSpace(ids) == "" {
		return nil, err
	}
	answer, err := d.ask(ctx, append([]string{"docker", "inspect"}, strings.Fields(ids)...)...)
	if mentions(err, "no such") {
		return nil, nil // removed between the two questions
	}
	var list []container
	if err == nil {
		err = json.Unmarshal([]byte(answer), &list)
	}
	byService := map[string]container{}
	for _, c := range list {
		byService[c.Config.Labels[serviceLabel]] = c
	}
	return byService, err
}

// Service is how one service stands.
type Service struct {
	Name  string
	State report.Message
	Up    bool
}

// Look tells how each service stands.
func (d *Driver) Look(ctx context.Context, s State) ([]Service, error) {
	found, err := d.containers(ctx, s)
	if err != nil {
		return nil, d.explain(ctx, s, err, report.Say("trial.docker_failed"))
	}
	var list []Service
	for _, one := range services {
		c := found[one.id]
		list = append(list, Service{one.name, c.label(), c.up()})
	}
	return list, nil
}
