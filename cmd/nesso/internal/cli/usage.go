package cli

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"nesso/engine/report"
)

// usageError is a command line that makes no sense. It never repeats a surplus argument or an unknown
// flag's value, which may be a password.
type usageError struct {
	message report.Message
	// command is the one whose usage is shown, if any.
	command *cobra.Command
}

func (e usageError) Error() string { return e.message.Error() }

func misuse(message report.Message) error { return usageError{message: message} }

func withUsageOf(c *cobra.Command, err error) error {
	if wrong, ok := errors.AsType[usageError](err); ok {
		wrong.command = c
		return wrong
	}
	return err
}

// checkArguments holds the arguments to the usage line, in which [X] is optional, X... repeats and a|b lists
// the choices.
func checkArguments(c *cobra.Command, args []string) error {
	names := strings.Fields(c.Use)[1:]
	if len(args) > len(names) && !strings.Contains(c.Use, "...") {
		return usageError{report.Say("cli.usage.too_many"), c}
	}
	for i, name := range names {
		choices := strings.Split(name, "|")
		switch {
		case strings.HasPrefix(name, "["):
			return nil
		case i >= len(args):
			return usageError{report.Say("cli.usage.missing").With("name", strings.TrimSuffix(name, "...")), c}
		case len(choices) > 1 && !slices.Contains(choices, args[i]):
			return usageError{report.Say("cli.usage.choice").With("value", args[i]).With("choices", strings.Join(choices, ", ")), c}
		}
	}
	return nil
}

func needsMember(c *cobra.Command, args []string) error {
	var names []string
	for _, member := range c.Commands() {
		names = append(names, member.Name())
	}
	choices := strings.Join(names, ", ")
	if len(args) == 0 {
		return usageError{report.Say("cli.usage.which").With("choices", choices), c}
	}
	message := report.Say("cli.usage.unknown_command")
	if alike := meantBy(c, args[0]); len(alike) > 0 {
		message = report.Say("cli.usage.did_you_mean").With("alike", strings.Join(alike, ", "))
	} else if c.HasParent() {
		message = report.Say("cli.usage.unknown_member").With("choices", choices)
	}
	return usageError{message.With("name", args[0]), c}
}

// meantBy finds what a word may stand for: a command one level down, a flag, or a command spelt much like it.
func meantBy(c *cobra.Command, word string) (alike []string) {
	for _, group := range c.Commands() {
		if slices.ContainsFunc(group.Commands(), func(member *cobra.Command) bool { return member.Name() == word }) {
			alike = append(alike, group.Name()+" "+word)
		}
	}
	if c.Flag(word) != nil {
		alike = append(alike, "--"+word)
	}
	return append(alike, c.SuggestionsFor(word)...)
}

func explainFlagError(c *cobra.Command, err error) error {
	message := report.Say("cli.usage.flag_syntax")
	if unknown, ok := errors.AsType[*pflag.NotExistError](err); ok {
		dashes := "--"
		if unknown.GetSpecifiedShortnames() != "" {
			dashes = "-"
		}
		message = report.Say("cli.usage.unknown_flag").With("flag", dashes+unknown.GetSpecifiedName())
	} else if bare, ok := errors.AsType[*pflag.ValueRequiredError](err); ok {
		message = report.Say("cli.usage.flag_value").With("flag", "--"+bare.GetFlag().Name)
	} else if invalid, ok := errors.AsType[*pflag.InvalidValueError](err); ok {
		message = report.Say("cli.usage.bad_flag_value").With("flag", "--"+invalid.GetFlag().Name).With("value", invalid.GetValue())
	}
	return usageError{message, c}
}

// require makes some flags of a command compulsory.
func require(c *cobra.Command, names ...string) {
	for _, name := range names {
		c.Flag(name).Annotations = map[string][]string{requiredMark: nil}
	}
	c.PreRunE = func(c *cobra.Command, _ []string) error {
		for _, name := range names {
			if c.Flag(name).Value.String() == "" {
				return usageError{report.Say("cli.usage.missing").With("name", flagSyntax(c.Flag(name))), c}
			}
		}
		return nil
	}
}

const requiredMark = "required"

// usageLine is the command with its arguments and its compulsory flags.
func usageLine(c *cobra.Command) string {
	words := append([]string{c.CommandPath()}, strings.Fields(c.Use)[1:]...)
	if isGroup(c) {
		words = append(words, "...")
	}
	c.Flags().VisitAll(func(flag *pflag.Flag) {
		if _, required := flag.Annotations[requiredMark]; required {
			words = append(words, flagSyntax(flag))
		}
	})
	return strings.Join(words, " ")
}

// flagSyntax spells a flag with its value, which its description names between back quotes.
func flagSyntax(flag *pflag.Flag) string {
	value, _ := pflag.UnquoteUsage(flag)
	return strings.TrimSpace("--" + flag.Name + " " + value)
}
