package welcome_test

import (
	"errors"
	"testing"

	"nesso/engine"
	"nesso/ui/internal/kit"
	"nesso/ui/internal/screen"
	"nesso/ui/internal/uitest"
	"nesso/ui/internal/welcome"
)

func TestEachCardLeadsItsWay(t *testing.T) {
	b := uitest.NewUnconnected(t)
	b.Show(welcome.Screen)
	for button, move := range map[string]string{
		"Connect": "ConnectEspo", "Set up the trial": "Trial", "Start practising": "UsePractice(true)", "Continua in italiano": "Rebuild",
	} {
		b.Tap(button)
		b.WentTo(move)
	}
	if lang := b.App.Language(t.Context()); lang != "it" {
		t.Errorf("the language is %q", lang)
	}
}

func filled(t *testing.T) *uitest.Bench {
	b := uitest.NewUnconnected(t)
	b.Show(func(env *screen.Env) screen.Screen { return welcome.Connect(env, "", false) })
	b.Type("Espo's address", uitest.ServeCRM(t).URL)
	return b
}

func TestPreparingListsItsStepsAndWaitsForAYes(t *testing.T) {
	b := filled(t)
	b.Type("Password", "admin")
	b.Tap("Continue")
	b.Sees("cExternalKey", "cStatus")
	b.Tap("Cancel")
	if err := b.App.Engine.Ping(t.Context()); !errors.Is(err, engine.ErrNotConnected) {
		t.Fatalf("after a no, Ping gives %v", err)
	}
	b.Tap("Add a status field, to close what leaves the file")
	b.Tap("Continue")
	b.Sees("cExternalKey")
	b.DoesNotSee("cStatus")
	b.Tap("Add and connect")
	b.WentTo("FirstFile")
	b.Must(b.App.Engine.Ping(t.Context()))
}

func TestWhatIsMissingOrWrongIsSaidOnTheForm(t *testing.T) {
	b := filled(t)
	b.Tap("Continue")
	b.Sees("Password | Fill this in.")
	b.Type("Password", "wrong-secret")
	b.Tap("Continue")
	b.Sees("password")
	b.DoesNotSee("Fill this in.", "wrong-secret", "Add and connect")
	if notices := uitest.Find[*kit.Notice](b.Person); len(notices) != 1 {
		t.Errorf("a wrong password shows %d notices", len(notices))
	}

	b.Tap("I have an API key")
	b.Type("API key", "not-a-key")
	b.Tap("Continue")
	if notices := uitest.Find[*kit.Notice](b.Person); len(notices) != 1 || len(b.Went) > 0 {
		t.Errorf("a wrong key shows %d notices and goes to %v", len(notices), b.Went)
	}
}
