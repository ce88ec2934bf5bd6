package cli

import (
	"flag"
	"fmt"
	"os"
	"strings"
	"testing"
	"text/template"

	"github.com/google/go-cmp/cmp"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nesso/cmd/nesso/internal/view"
	"nesso/engine"
	"nesso/engine/report"
)

var update = flag.Bool("update", false, "rewrite docs/commands.md")

const referencePath = "../../../../docs/commands.md"

type referenceCommand struct{ Usage, About, Flags string }

type referenceChapter struct {
	Title    string
	Commands []referenceCommand
}

func markdownTable(left, right string, rows [][2]string) string {
	if len(rows) == 0 {
		return ""
	}
	table := fmt.Sprintf("| %s | %s |\n| --- | --- |\n", left, right)
	escape := strings.NewReplacer("|", `\|`).Replace
	var body strings.Builder
	for _, row := range rows {
		fmt.Fprintf(&body, "| `%s` | %s |\n", escape(row[0]), escape(row[1]))
	}
	return table + body.String()
}

func flagTable(flags *pflag.FlagSet) string {
	var rows [][2]string
	flags.VisitAll(func(f *pflag.Flag) {
		_, about := pflag.UnquoteUsage(f)
		rows = append(rows, [2]string{flagSyntax(f), about})
	})
	return markdownTable("Flag", "Meaning", rows)
}

func referenceOf(c *cobra.Command) []referenceCommand {
	var entries []referenceCommand
	if !isGroup(c) {
		entries = append(entries, referenceCommand{usageLine(c), strings.TrimSpace(c.Short + ". " + c.Long), flagTable(c.LocalNonPersistentFlags())})
	}
	for _, member := range c.Commands() {
		entries = append(entries, referenceOf(member)...)
	}
	return entries
}

func englishRoot() *cobra.Command {
	cobra.EnableCommandSorting = false
	return (&program{out: &view.Printer{Lang: report.English}}).root()
}

func TestTheReferenceIsUpToDate(t *testing.T) {
	root := englishRoot()
	var chapters []referenceChapter
	for _, group := range root.Groups() {
		chapter := referenceChapter{Title: group.Title}
		for _, c := range root.Commands() {
			if c.GroupID == group.ID {
				chapter.Commands = append(chapter.Commands, referenceOf(c)...)
			}
		}
		chapters = append(chapters, chapter)
	}
	var exits, environment, settings [][2]string
	for status, meaning := range exitMeanings {
		exits = append(exits, [2]string{fmt.Sprint(status), meaning.Error()})
	}
	for _, variable := range variables {
		environment = append(environment, [2]string{variable.name, variable.about.Error()})
	}
	for _, setting := range engine.KnownSettings() {
		settings = append(settings, [2]string{setting.Name, setting.About.Error()})
	}
	var want strings.Builder
	err := template.Must(template.ParseFiles("testdata/commands.md.tmpl")).Execute(&want, map[string]any{
		"Common": flagTable(root.PersistentFlags()), "Chapters": chapters, "Settings": markdownTable("Setting", "Meaning", settings),
		"Exit": markdownTable("Status", "Meaning", exits), "Variables": markdownTable("Variable", "Meaning", environment),
	})
	if err == nil && *update {
		err = os.WriteFile(referencePath, []byte(want.String()), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(referencePath)
	if diff := cmp.Diff(want.String(), strings.ReplaceAll(string(got), "\r\n", "\n")); diff != "" {
		t.Errorf("docs/commands.md is stale; run this test with -update\n%s", diff)
	}
}
