package trial

import (
	"context"
	"math/rand/v2"
	"net"
	"net/http"
	"time"

	"go.yaml.in/yaml/v3"

	"nesso/engine/report"
)

const (
	// The port is one of these, which lie below those that systems lend out.
	firstPort = 18000
	ports     = 1000

	lookEvery = 2 * time.Second
	// startWithin is for each service. It is a guess that leaves room for Espo's installation on a slow laptop.
	startWithin = 15 * time.Minute
	// answerAfterHealthy is how long the published port may lag behind the container.
	answerAfterHealthy = time.Minute
	// mostRestarts forgives a service that falls over once or twice while it starts.
	mostRestarts = 2
)

// Up starts the services, waits until Espo answers and then calls connect. It completes an earlier
// start that was interrupted. progress may be nil.
func (d *Driver) Up(ctx context.Context, lang report.Language, progress func(report.Progress), connect func(State) error) error {
	return d.exclusively(ctx, func(s State) error {
		if s.Project == "" {
			port, err := freePort(ctx)
			if err != nil {
				return err
			}
			s = s.renewed(port, lang)
			if err := d.save(s); err != nil {
				return err
			}
		}
		if err := d.start(ctx, s, progress, connect); err != nil {
			if ctx.Err() != nil {
				return cannotStart("trial.cut_short")
			}
			return err
		}
		s.Finished = true
		return d.save(s)
	})
}

func (d *Driver) start(ctx context.Context, s State, progress func(report.Progress), connect func(State) error) error {
	done, total := 0, 2*len(services)+1
	tell := func(step report.Message) {
		if progress != nil {
			progress(report.Progress{Step: step, Done: done, Total: total})
		}
		done++
	}
	for _, one := range services {
		tell(report.Say("trial.fetching").With("service", one.name))
		if err := d.fetch(ctx, s, one); err != nil {
			return err
		}
	}
	for _, one := range services {
		tell(one.starting)
		if _, err := d.compose(ctx, s, "up", "--detach", one.id); err != nil {
			return err
		}
		if err := d.awaitHealth(ctx, s, one); err != nil {
			return err
		}
	}
	if err := d.awaitAnswer(ctx, s); err != nil {
		return err
	}
	tell(report.Say("trial.connecting"))
	return connect(s)
}

// fetch pulls only an image that is missing, so that later starts need no network.
func (d *Driver) fetch(ctx context.Context, s State, one service) error {
	var file struct {
		Services map[string]struct{ Image string }
	}
	if err := yaml.Unmarshal(d.Services, &file); err != nil {
		return err
	}
	image := file.Services[one.id].Image
	if _, err := d.ask(ctx, "docker", "image", "inspect", "--format", "{{.Id}}", image); err == nil {
		return nil
	}
	_, err := d.Run(ctx, Command{Line: []string{"docker", "pull", "--quiet", image}})
	return d.explain(ctx, s, err, cannotStart("trial.pull_failed").With("image", image))
}

func (d *Driver) awaitHealth(ctx context.Context, s State, one service) error {
	restartsBefore := -1
	for range startWithin / lookEvery {
		found, err := d.containers(ctx, s)
		if err != nil {
			return d.explain(ctx, s, err, report.Say("trial.docker_failed"))
		}
		c := found[one.id]
		if restartsBefore < 0 {
			restartsBefore = c.RestartCount
		}
		gone := !c.running() && c.State.Status != "restarting"
		switch {
		case c.up():
			return nil
		case gone, c.RestartCount-restartsBefore > mostRestarts, c.running() && c.health() == "unhealthy":
			return cannotStart("trial.service_failed").With("service", one.name)
		}
		if err := d.Sleep(ctx, lookEvery); err != nil {
			return err
		}
	}
	return cannotStart("trial.too_slow").With("service", one.name).Num("minutes", int(startWithin.Minutes()))
}

func (d *Driver) awaitAnswer(ctx context.Context, s State) error {
	for range answerAfterHealthy / lookEvery {
		if answers(ctx, s.URL()) {
			return nil
		}
		if err := d.Sleep(ctx, lookEvery); err != nil {
			return err
		}
	}
	return cannotStart("trial.no_answer").With("url", s.URL())
}

// answers asks with no login, since Espo locks out an address after a few failed ones.
func answers(ctx context.Context, url string) bool {
	ctx, cancel := context.WithTimeout(ctx, answerWithin)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url+"/api/v1/App/user", nil)
	if err != nil {
		return false
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return false
	}
	defer response.Body.Close()
	return response.StatusCode == http.StatusUnauthorized
}

func freePort(ctx context.Context) (int, error) {
	var config net.ListenConfig
	// Starting at a random port makes it unlikely to take the port of another data folder's stopped trial.
	offset := rand.IntN(ports)
	for n := range ports {
		port := firstPort + (offset+n)%ports
		if listener, err := config.Listen(ctx, "tcp", loopback(port)); err == nil {
			return port, listener.Close()
		}
	}
	return 0, cannotStart("trial.no_free_port").Num("first", firstPort).Num("last", firstPort+ports-1)
}
