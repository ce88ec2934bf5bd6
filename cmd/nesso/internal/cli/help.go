package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nesso/cmd/nesso/internal/terminal"
	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

var variables = []struct {
	name  string
	about report.Message
}{
	{"NESSO_HOME", report.Say("cli.variable.home")},
	{"NESSO_SECRET_KEY", report.Say("cli.variable.secret_key")},
	{"NESSO_SECRET_KEY_FILE", report.Say("cli.variable.secret_key_file")},
	{adminPasswordVariable, report.Say("cli.variable.admin_password")},
	{apiKeyVariable, report.Say("cli.variable.api_key")},
	{hmacSecretVariable, report.Say("cli.variable.hmac_secret")},
	{"NO_COLOR", report.Say("cli.variable.no_color")},
}

func (p *program) helpCommand(root *cobra.Command) *cobra.Command {
	c := p.standalone("help [COMMAND...]", report.Say("cli.about.help"), func(_ context.Context, args []string) error {
		about, rest, _ := root.Find(args)
		if len(rest) > 0 && about.HasSubCommands() {
			return needsMember(about, rest)
		}
		return about.Help()
	})
	c.Hidden = true
	return c
}

func (p *program) help(c *cobra.Command) {
	var page strings.Builder
	if p.json {
		p.out.Screen = terminal.NewScreen(&page)
	}
	p.out.Screen.Sentence(c.Short + ".")
	for paragraph := range strings.Lines(c.Long) {
		p.out.Screen.Blank()
		p.out.Screen.Sentence(strings.TrimSpace(paragraph))
	}
	p.out.Heading(report.Say("cli.help.usage"))
	p.out.Screen.Line("  " + usageLine(c))
	p.listCommands(c)
	p.listFlags(report.Say("cli.help.flags"), c.LocalNonPersistentFlags())
	p.listFlags(report.Say("cli.help.common_flags"), c.Root().PersistentFlags())
	if !c.HasParent() {
		p.out.Heading(report.Say("cli.help.variables"))
		table := p.out.Screen.Table().EndingInProse()
		for _, variable := range variables {
			table.Add(variable.name, p.out.Text(variable.about))
		}
		table.Print()
	}
	p.out.Heading(report.Say("cli.help.exit"))
	table := p.out.Screen.Table().EndingInProse()
	for status, meaning := range exitMeanings {
		table.Add(strconv.Itoa(status), p.out.Text(meaning))
	}
	table.Print()
	_ = p.out.Answer(view.Object{"help": page.String()}) // cobra's help has no way to fail
}

func (p *program) listCommands(c *cobra.Command) {
	chapters := c.Groups()
	if len(chapters) == 0 && c.HasSubCommands() {
		chapters = []*cobra.Group{{Title: p.out.Text(report.Say("cli.help.commands"))}}
	}
	for _, chapter := range chapters {
		p.out.Screen.Blank()
		p.out.Screen.Heading(chapter.Title + ":")
		table := p.out.Screen.Table().EndingInProse()
		for _, member := range c.Commands() {
			switch {
			case member.GroupID != chapter.ID:
			case c.HasParent():
				table.Add(member.Use, member.Short)
			default:
				// Padded alike, the chapters line up as one table.
				table.Add(fmt.Sprintf("%-*s", member.NamePadding(), member.Name()), member.Short)
			}
		}
		table.Print()
	}
}

func (p *program) listFlags(title report.Message, flags *pflag.FlagSet) {
	if !flags.HasFlags() {
		return
	}
	p.out.Heading(title)
	table := p.out.Screen.Table().EndingInProse()
	flags.VisitAll(func(flag *pflag.Flag) {
		_, about := pflag.UnquoteUsage(flag)
		table.Add(flagSyntax(flag), about)
	})
	table.Print()
}
