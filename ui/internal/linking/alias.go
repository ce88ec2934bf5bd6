package linking

import (
	"nesso/engine/report"
	"nesso/ui/internal/changes"
	"nesso/ui/internal/screen"
)

// Alias asks whose record a key stands for, starting from those suggested, and makes it an alias of that one's code.
func Alias(env *screen.Env, subject *changes.Subject, key string, suggested []report.Record) {
	c := &chooser{env: env, subject: subject, suggested: suggested}
	c.ask(env.Say(report.Say("alias.title").With("key", key)), env.T("alias.choose"), env.T("alias.make"), func() {
		env.MakeAlias(subject.ID, key, c.chosen.ID)
	})
}
