package home

import (
	"errors"
	"os"
	"path/filepath"
	"testing"

	"nesso/engine/report"
)

func needsShare(t *testing.T) {
	if os.Getenv("NESSO_TEST_WINE") == "" {
		t.Skip(`needs the drive N: and the share \\server\share that make test-windows sets up`)
	}
}

func TestAShareIsRefusedHoweverItIsSpelt(t *testing.T) {
	needsShare(t)
	for path, refused := range map[string]bool{
		`\\server\share\nesso`: true, `//server/share/a/b`: true, `\\?\UNC\server\share\nesso`: true, `N:\nesso`: true, `n:/a/b`: true,
		`C:\nesso`: false, `\\?\C:\nesso`: false,
	} {
		dir, err := Find(path)
		if err = errors.Join(err, Check(dir)); errors.Is(err, report.Say("data.on_network")) != refused {
			t.Errorf("%s: %v", path, err)
		}
	}
}

func TestTheAdviceForARedirectedProfileWorks(t *testing.T) {
	needsShare(t)
	t.Setenv("NESSO_HOME", "")
	t.Setenv("LocalAppData", t.TempDir())
	t.Setenv("AppData", `\\server\share\anna\Roaming`)
	create(t, `\\server\share\anna\Roaming\nesso\nesso.db`)
	dir, err := Find("")
	refusal := report.Explain(errors.Join(err, Check(dir)))
	if refusal.Code != "data.in_roaming_profile" {
		t.Fatal(refusal)
	}
	create(t, filepath.Join(refusal.Args["local"], "nesso.db"))
	if dir, err = Find(""); err != nil || dir != refusal.Args["local"] || Check(dir) != nil {
		t.Errorf("after the copy: %s, %v, %v", dir, err, Check(dir))
	}
}
