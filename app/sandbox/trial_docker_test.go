package sandbox_test

import (
	"context"
	"crypto/rand"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"nesso/app/internal/person"
	"nesso/app/sandbox"
	"nesso/engine/report"
)

func needDocker(t *testing.T) {
	t.Helper()
	if os.Getenv("NESSO_TEST_DOCKER") != "1" {
		t.Skip("set NESSO_TEST_DOCKER=1 to run this on the Docker engine")
	}
}

func outputOf(t *testing.T, program string, arguments ...string) string {
	t.Helper()
	out, err := exec.Command(program, arguments...).CombinedOutput()
	if err != nil {
		t.Fatalf("%s %v: %v\n%s", program, arguments, err, out)
	}
	return strings.TrimSpace(string(out))
}

// standInImage builds the practice CRM into an image that needs no download.
func standInImage(t *testing.T) string {
	t.Helper()
	const source = "../internal/trial/testdata/standin"
	dir, image := t.TempDir(), "nesso-test-standin:"+strings.ToLower(rand.Text())
	build := exec.Command("go", "build", "-o", filepath.Join(dir, "standin"), source)
	build.Env = append(os.Environ(), "CGO_ENABLED=0", "GOOS=linux")
	if out, err := build.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	outputOf(t, "docker", "build", "--tag", image, "--file", source+"/Dockerfile", dir)
	t.Cleanup(func() { outputOf(t, "docker", "image", "rm", image) })
	return image
}

func TestTrialStartsStopsKeepsItsDataAndResetsOnDocker(t *testing.T) {
	needDocker(t)
	image := standInImage(t)
	ctx, a := t.Context(), openRealData(t, t.TempDir())
	trial := a.Trial()
	trial.Driver().Services = regexp.MustCompile(`image: \S+`).ReplaceAll(trial.Driver().Services, []byte("image: "+image))
	t.Cleanup(func() { succeed(t, trial.Reset(context.WithoutCancel(ctx))) })
	expect := func(ready bool, state string) sandbox.TrialStatus {
		t.Helper()
		status, err := trial.Status(ctx)
		succeed(t, err)
		if status.Ready != ready || len(status.Services) != 2 || status.Services[0].State.Code != state || status.Services[1].State.Code != state {
			t.Fatalf("want ready %v and %s, got %+v", ready, state, status)
		}
		return status
	}
	accounts := func(status sandbox.TrialStatus) int {
		t.Helper()
		_, total, err := person.New(status.URL, status.Admin, status.Password, nil).List(ctx, "Account", nil, "", 0, 1)
		succeed(t, err)
		return total
	}

	expect(false, "trial.state_absent")
	succeed(t, trial.Up(ctx, report.English, nil))
	first := expect(true, "trial.state_up")
	d := openDemo(t, a)
	for d.Next() <= demoLoad {
		playDemoStep(t, d)
	}
	if log, err := trial.Log(ctx); err != nil || !strings.Contains(log, "serving") || strings.Contains(log, first.Password) {
		t.Errorf("the log is %q (%v)", log, err)
	}
	state, err := trial.Driver().State()
	succeed(t, err)
	ofProject := "--filter=label=com.docker.compose.project=" + state.Project
	if ports := outputOf(t, "docker", "ps", ofProject, "--format={{.Ports}}"); ports != first.URL[len("http://"):]+"->80/tcp" {
		t.Errorf("the published ports are %q", ports)
	}

	succeed(t, trial.Down(ctx))
	expect(false, "trial.state_stopped")
	squatter, err := net.Listen("tcp", strings.TrimPrefix(first.URL, "http://"))
	succeed(t, err)
	if err := trial.Up(ctx, report.English, nil); !errors.Is(err, report.Say("trial.port_taken")) {
		t.Errorf("with its port taken, the start gave %v", err)
	}
	succeed(t, squatter.Close())

	// With the containers gone, only the volumes can have kept the data.
	outputOf(t, "docker", append([]string{"rm", "--force"}, strings.Fields(outputOf(t, "docker", "ps", "-aq", ofProject))...)...)
	succeed(t, trial.Up(ctx, report.English, nil))
	succeed(t, a.Engine.Ping(ctx))
	if n, next := accounts(expect(true, "trial.state_up")), openDemo(t, a).Next(); n != 300 || next != demoLoad+1 {
		t.Errorf("after a restart there are %d accounts, and the demo is at step %d", n, next)
	}

	succeed(t, trial.Reset(ctx))
	expect(false, "trial.state_absent")
	for _, kind := range []string{"container", "volume", "network"} {
		if left := outputOf(t, "docker", kind, "ls", "--quiet", ofProject); left != "" {
			t.Errorf("the reset left a %s: %s", kind, left)
		}
	}
	succeed(t, trial.Up(ctx, report.English, nil))
	second := expect(true, "trial.state_up")
	if n, next := accounts(second), openDemo(t, a).Next(); n != 0 || next != 0 || second.Password == first.Password {
		t.Errorf("after a reset there are %d accounts, the demo is at step %d, and the password is %s", n, next, second.Password)
	}
}

func TestComposeAcceptsBothFiles(t *testing.T) {
	needDocker(t)
	compose := []string{"docker", "compose"}
	if exec.Command("docker", "compose", "version").Run() != nil {
		compose = []string{"docker-compose"}
	}
	t.Setenv("NESSO_SECRET_KEY", "of-the-host")
	for _, file := range []string{"../../assets/trial/services.yml", "../../docker-compose.yml"} {
		resolved := outputOf(t, compose[0], append(compose[1:], "--file", file, "config")...)
		if !strings.Contains(resolved, "image: espocrm/espocrm:") || strings.Contains(resolved, "NESSO_SECRET_KEY") {
			t.Errorf("%s resolves to:\n%s", file, resolved)
		}
	}
}
