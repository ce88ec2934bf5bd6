package trial

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"nesso/assets"
	"nesso/engine/report"
)

// fakeDocker answers as a Docker whose containers are as state says, but for the commands that it refuses.
type fakeDocker struct {
	// refuses maps a part of a command line to its complaint.
	refuses map[string]error
	state   func() string
	ran     []string
}

func (f *fakeDocker) run(ctx context.Context, c Command) (string, error) {
	line := strings.Join(c.Line, " ")
	f.ran = append(f.ran, line)
	for part, complaint := range f.refuses {
		if strings.Contains(line, part) {
			return "", complaint
		}
	}
	switch {
	case strings.HasPrefix(line, "docker ps"):
		return "a\nb\n", nil
	case strings.HasPrefix(line, "docker inspect"):
		state := `"State": {"Status": "running", "Health": {"Status": "healthy"}}`
		if f.state != nil {
			state = f.state()
		}
		return fmt.Sprintf(`[{%s, "Config": {"Labels": {%q: "database"}}}, {%[1]s, "Config": {"Labels": {%[2]q: "espo"}}}]`, state, serviceLabel), nil
	}
	return strings.Join(c.Env, "\n"), ctx.Err()
}

// driving gives a driver whose trial has the port of a server that answers as Espo does to a stranger.
func driving(t *testing.T, docker *fakeDocker) (*Driver, State) {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusUnauthorized) }))
	t.Cleanup(server.Close)
	d := &Driver{
		Dir: t.TempDir(), Services: assets.TrialServices, Run: docker.run,
		Sleep: func(ctx context.Context, _ time.Duration) error { return ctx.Err() },
	}
	s := State{}.renewed(int(netip.MustParseAddrPort(server.Listener.Addr().String()).Port()), report.English)
	if err := d.save(s); err != nil {
		t.Fatal(err)
	}
	return d, s
}

func connected(State) error { return nil }

func TestEachFailureOfAStartSaysWhatToDoAndOffersPractice(t *testing.T) {
	restarts := 0
	always := func(state string) func() string { return func() string { return state } }
	refusing := func(part, complaint string) fakeDocker {
		return fakeDocker{refuses: map[string]error{part: errors.New(complaint)}}
	}
	for _, c := range []struct {
		code   string
		docker fakeDocker
	}{
		{"trial.no_docker", fakeDocker{refuses: map[string]error{"docker": exec.ErrNotFound}}},
		{"trial.docker_stopped", refusing("docker version", "Cannot connect to the Docker daemon. Is the docker daemon running?")},
		{"trial.no_permission", refusing("docker version", "permission denied while trying to connect to the Docker daemon socket")},
		{"trial.no_compose", refusing("compose", "unknown command")},
		{"trial.pull_failed", refusing("espocrm/espocrm", "Error response from daemon: no such host")},
		{"trial.disk_full", refusing("mariadb", "failed to register layer: no space left on device")},
		{"trial.port_taken", refusing("--detach espo", "Bind for 127.0.0.1:18000 failed: port is already allocated")},
		{"trial.service_failed", fakeDocker{state: always(`"State": {"Status": "exited"}`)}},
		{"trial.service_failed", fakeDocker{state: func() string {
			restarts++
			return fmt.Sprintf(`"RestartCount": %d, "State": {"Status": "restarting"}`, restarts)
		}}},
		{"trial.too_slow", fakeDocker{state: always(`"State": {"Status": "running", "Health": {"Status": "starting"}}`)}},
	} {
		d, _ := driving(t, &c.docker)
		err := d.Up(t.Context(), report.English, nil, connected)
		if !errors.Is(err, report.Say(c.code)) || !strings.Contains(err.Error(), "practice mode") {
			t.Errorf("want %s, got %v", c.code, err)
		}
	}
}

func TestAStartThatWasCutCarriesOnWithTheSamePasswords(t *testing.T) {
	d, before := driving(t, &fakeDocker{})
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	err := d.Up(ctx, report.English, func(p report.Progress) {
		if p.Step.Code == "trial.starting_espo" {
			cancel()
		}
	}, connected)
	if s, _ := d.State(); !errors.Is(err, report.Say("trial.cut_short")) || s.Finished {
		t.Fatalf("got %v, finished %v", err, s.Finished)
	}
	if err := d.Up(t.Context(), report.English, nil, connected); err != nil {
		t.Fatal(err)
	}
	if s, _ := d.State(); !s.Finished || s.Project != before.Project || s.AdminPassword != before.AdminPassword {
		t.Errorf("was %+v, is %+v", before, s)
	}
}

func TestAStandaloneComposeServesWhenThereIsNoPlugin(t *testing.T) {
	docker := &fakeDocker{refuses: map[string]error{"docker compose": errors.New("unknown command")}}
	d, _ := driving(t, docker)
	if err := d.Up(t.Context(), report.English, nil, connected); err != nil {
		t.Fatal(err)
	}
	if ran := strings.Join(docker.ran, "\n"); !strings.Contains(ran, "docker-compose --project-name") || strings.Contains(ran, "docker pull") {
		t.Errorf("ran:\n%s", ran)
	}
}

func TestPasswordsStayOutOfCommandLinesLogsAndOthersReach(t *testing.T) {
	docker := &fakeDocker{}
	d, s := driving(t, docker)
	if err := d.Up(t.Context(), report.English, nil, connected); err != nil {
		t.Fatal(err)
	}
	log, err := d.Log(t.Context())
	if err != nil || !strings.Contains(log, "NESSO_TRIAL_ADMIN_PASSWORD") {
		t.Fatalf("the log is %q (%v)", log, err)
	}
	docker.refuses = map[string]error{"stop": errors.New("cannot use " + s.RootPassword)}
	seen := log + strings.Join(docker.ran, " ") + d.Down(t.Context()).Error()
	for _, password := range []string{s.AdminPassword, s.DatabasePassword, s.RootPassword} {
		if strings.Contains(seen, password) {
			t.Errorf("%s is in %s", password, seen)
		}
	}
	info, err := os.Stat(filepath.Join(d.Dir, "trial.json"))
	if err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the passwords' file is %v (%v)", info, err)
	}
}

func TestAResetThatFailsKeepsThePasswords(t *testing.T) {
	d, before := driving(t, &fakeDocker{refuses: map[string]error{"--volumes": errors.New("volume is in use")}})
	err := d.Reset(t.Context())
	if s, _ := d.State(); err == nil || !strings.Contains(err.Error(), "volume is in use") || s.AdminPassword != before.AdminPassword {
		t.Errorf("got %v and %+v", err, s)
	}
}

func TestNothingElseTouchesATrialThatIsStarting(t *testing.T) {
	d, _ := driving(t, &fakeDocker{})
	err := d.Up(t.Context(), report.English, nil, func(State) error { return d.Reset(t.Context()) })
	if !errors.Is(err, report.Say("trial.busy")) {
		t.Errorf("got %v", err)
	}
}
