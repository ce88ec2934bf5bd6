package cli

import (
	"github.com/spf13/cobra"

	"nesso/app"
	"nesso/cmd/nesso/internal/view"
	"nesso/engine/report"
)

func (p *program) root() *cobra.Command {
	root := p.group("nesso", report.Say("cli.about.nesso"))
	root.SilenceErrors, root.SilenceUsage, root.CompletionOptions.DisableDefaultCmd = true, true, true
	root.SetOut(p.Stdout)
	root.SetErr(p.Stderr)
	root.SetFlagErrorFunc(explainFlagError)
	root.SetHelpFunc(func(c *cobra.Command, _ []string) { p.help(c) })
	root.SetHelpCommand(p.helpCommand(root))
	p.commonFlags(root.PersistentFlags(), &common{})

	version := root.Flags().Bool("version", false, p.out.Text(report.Say("cli.flag.version")))
	root.RunE = func(c *cobra.Command, args []string) error {
		switch {
		case len(args) > 0:
			return needsMember(c, args)
		case *version:
			p.out.Screen.Line("nesso " + app.Version())
			return p.out.Answer(view.Object{"version": app.Version()})
		}
		return c.Help()
	}

	chapter := func(title report.Message, commands ...*cobra.Command) {
		root.AddGroup(&cobra.Group{ID: title.Code, Title: p.out.Text(title)})
		for _, c := range commands {
			c.GroupID = title.Code
			root.AddCommand(c)
		}
	}
	chapter(report.Say("cli.chapter.try"), p.demoCommand(), p.trialCommands(), p.practiceCommand())
	chapter(report.Say("cli.chapter.set_up"), p.espoCommands(), p.initCommand(), p.configCommands(), p.connectionCommands(),
		p.integrationCommands(), p.mappingCommands(), p.fieldsCommand(), p.recipesCommand(), p.planCommands())
	chapter(report.Say("cli.chapter.run"), p.dryRunCommand(), p.previewCommand(), p.runCommand(), p.undoCommand(), p.rewindCommand(), p.putBackCommand())
	chapter(report.Say("cli.chapter.decide"), p.setAsideCommand(), p.recodeCommand(), p.learnedCommand(),
		p.conflictCommands(), p.closeCommands(), p.rejectsCommand(), p.correctCommand(), p.correctionCommands(), p.mendCommands(),
		p.driftCommand(), p.linkCommand(), p.unlinkCommand(), p.aliasCommands(), p.moveKeysCommand(),
		p.createAnywayCommand(), p.createAgainCommand(), p.ignoreCommand(), p.forgetCommand())
	chapter(report.Say("cli.chapter.brake"), p.writesCommands(), p.readModeCommand(), p.pauseCommand(), p.resumeCommand(), p.takeOverCommand())
	chapter(report.Say("cli.chapter.read"), p.statusCommand(), p.findCommand(), p.journalCommand(), p.historyCommand(), p.retriesCommand())
	chapter(report.Say("cli.chapter.keep"), p.serveCommand(), p.serviceCommands(), p.alertCommands(), p.settingsCommand(),
		p.setCommand(), p.secretsCommands(), p.backupCommand(), p.handoverCommand())
	return root
}
