package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"
	"github.com/xrash/smetrics"
)

// arrange puts arguments in the order that the flag library wants: the command,
// its flags, and then the rest. What starts with no command is POV-Ray's command line.
func arrange(app *cli.App, args []string) []string {
	if len(args) == 0 {
		return args
	}
	if len(args) == 1 && slices.Contains([]string{"-?", "+?", "-H", "+H", "+h", "-help"}, args[0]) {
		return []string{"--help"}
	}
	if slices.Contains([]string{"help", "--help", "--version", "-version"}, args[0]) ||
		len(args) == 1 && (args[0] == "-h" || args[0] == "-v") {
		return args
	}
	command := app.Command(args[0])
	if command == nil {
		return arrangeFor(app.Command(povrayName), args)
	}
	return arrangeFor(command, args[1:])
}

func arrangeFor(command *cli.Command, args []string) []string {
	if len(args) > 0 {
		if sub := command.Command(args[0]); sub != nil {
			return slices.Concat([]string{command.Name}, arrangeFor(sub, args[1:]))
		}
	}
	prefix := "-"
	if command.Name == povrayName {
		prefix = "--" // one dash starts a switch
	}
	var flags, rest []string
	for i := 0; i < len(args); i++ {
		switch arg := args[i]; {
		case arg == "--":
			rest, i = append(rest, args[i+1:]...), len(args)
		case arg == "--help" || arg == "-h" && prefix == "-":
			return []string{command.Name, "--help"}
		case !strings.HasPrefix(arg, prefix) || arg == "-":
			rest = append(rest, arg)
		case !takesValue(command, strings.TrimLeft(arg, "-")):
			flags = append(flags, arg)
		case i+1 == len(args): // the library reports the missing value
			return slices.Concat([]string{command.Name}, flags, []string{arg})
		default:
			flags, i = append(flags, arg, args[i+1]), i+1
		}
	}
	return slices.Concat([]string{command.Name}, flags, []string{"--"}, rest)
}

func takesValue(command *cli.Command, name string) bool {
	return slices.ContainsFunc(command.Flags, func(flag cli.Flag) bool {
		described, ok := flag.(cli.DocGenerationFlag)
		return ok && described.TakesValue() && slices.Contains(flag.Names(), name)
	})
}

func explainFlagError(c *cli.Context, err error) error {
	name, unknown := strings.CutPrefix(err.Error(), "flag provided but not defined: -")
	if !unknown {
		return err
	}
	var names []string
	for _, flag := range c.Command.Flags {
		names = append(names, "--"+flag.Names()[0])
	}
	return fmt.Errorf("there is no flag --%s%s", name, didYouMean("--"+name, names))
}

// didYouMean returns a hint to add to a message, or "" if no name is close.
func didYouMean(word string, names []string) string {
	best, least := "", 3
	for _, name := range names {
		if distance := smetrics.WagnerFischer(word, name, 1, 1, 1); distance < least {
			best, least = "; did you mean "+name+"?", distance
		}
	}
	return best
}
