//go:build unix

package service

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"nesso/engine/report"
)

func TestTheUnitPinsTheFolderAndTheUserAndHoldsNoKey(t *testing.T) {
	home := `/srv/dati "100%" $HOME {{x}}`
	config := Service{Home: home, SecretKey: "s3cr3t", Language: report.Italian}.config("/opt/my apps/nesso", "erp")
	unit := config.Option["SystemdScript"].(string)
	for _, line := range []string{
		`ExecStart="/opt/my apps/nesso" "serve" "--home" "/srv/dati \"100%%\" $$HOME \x7b\x7bx}}"`,
		"User=erp",
		`Environment="LANGUAGE=it" "NESSO_SECRET_KEY_FILE=/etc/nesso/` + Name(home) + `.key"`,
	} {
		if !strings.Contains(unit, "\n"+line+"\n") {
			t.Errorf("the unit lacks %s:\n%s", line, unit)
		}
	}
	if all := fmt.Sprint(*config); strings.Contains(all, "s3cr3t") {
		t.Errorf("the key is in the service's definition: %s", all)
	}
	if unsealed := (Service{Home: home}).config("nesso", "erp"); unsealed.EnvVars[KeyFileVariable] != "" {
		t.Error("a service with no key names a key file")
	}
}

func TestEachDataFolderHasItsOwnService(t *testing.T) {
	if Name("/srv/a") == Name("/srv/b") || Name("/srv/a") != Name("/srv/a/") {
		t.Errorf("names: %s, %s, %s", Name("/srv/a"), Name("/srv/b"), Name("/srv/a/"))
	}
}

func TestTheKeyFileIsPrivateEvenOverAnOpenOne(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "nesso.key")
	if err := os.WriteFile(path, []byte("old"), 0o644); err != nil {
		t.Fatal(err)
	}
	if err := writeKey(path, "new", dir); err != nil {
		t.Fatal(err)
	}
	key, _ := os.ReadFile(path)
	if info, err := os.Stat(path); err != nil || info.Mode().Perm() != 0o400 || string(key) != "new" {
		t.Errorf("the file holds %q: %v (%v)", key, info, err)
	}
}

func TestStartAtLoginFollowsTheProgram(t *testing.T) {
	t.Setenv("HOME", t.TempDir())
	t.Setenv("XDG_CONFIG_HOME", "")
	const program = "/opt/R&D 100%/nesso-desktop"
	for _, on := range []bool{false, true, true, false} {
		if err := SetStartAtLogin(program, on); err != nil || StartsAtLogin(program) != on {
			t.Fatalf("after setting it to %v it reads %v (%v)", on, !on, err)
		}
		if StartsAtLogin("/moved/nesso-desktop") {
			t.Error("a program that has moved is said to start")
		}
	}
}

func TestTheServiceGetsTheInstallersProxyButNeverItsPassword(t *testing.T) {
	for _, name := range []string{"HTTP_PROXY", "http_proxy", "https_proxy", "no_proxy"} {
		t.Setenv(name, "")
	}
	t.Setenv("NO_PROXY", "crm")
	for proxy, want := range map[string]string{
		"http://proxy:3128":             `Environment="HTTPS_PROXY=http://proxy:3128" "LANGUAGE=en" "NO_PROXY=crm"`,
		"http://anna:s3cr3t@proxy:3128": `Environment="LANGUAGE=en"`,
	} {
		t.Setenv("HTTPS_PROXY", proxy)
		config := Service{Language: report.English, Proxy: ProxyVariables()}.config("nesso", "erp")
		if unit := systemdUnit(config); !strings.Contains(unit, want+"\n") {
			t.Errorf("the unit lacks %s:\n%s", want, unit)
		}
	}
}
