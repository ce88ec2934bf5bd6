package service

import (
	"os"
	"testing"
)

func TestOneDataFolderHasOneServiceHoweverItIsSpelt(t *testing.T) {
	if Name(`C:\nesso\a`) != Name(`c:/Nesso/A/`) || Name(`C:\nesso\a`) == Name(`C:\nesso\b`) {
		t.Error("the name does not follow the folder")
	}
}

func TestStartAtLoginFollowsTheProgram(t *testing.T) {
	if os.Getenv("NESSO_TEST_WINE") == "" {
		t.Skip("changes what starts at login, so it runs only under make test-windows")
	}
	const program = `C:\Program Files\Nesso\nesso-desktop.exe`
	for _, on := range []bool{false, true, true, false} {
		if err := SetStartAtLogin(program, on); err != nil || StartsAtLogin(program) != on || StartsAtLogin(`C:\moved.exe`) {
			t.Fatalf("after setting it to %v: %v", on, err)
		}
	}
}
