package main

import (
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"
)

func manualCommand() *cli.Command {
	return &cli.Command{
		Name:  "manual",
		Usage: "print the man page",
		Action: func(c *cli.Context) error {
			_, err := fmt.Print(manPage(c.App))
			return err
		},
	}
}

const manEnd = `.SH ENVIRONMENT
.TP
.B POVINI
An INI file that POV-Ray's command line reads in place of povray.ini.
.SH EXIT STATUS
0 if the work was done, 1 if it failed or was interrupted, and 2 for a mistake on the command line.
.SH SEE ALSO
.BR povray (1),
.BR sbatch (1),
and the pages in /usr/share/doc/irradia.
`

func manPage(app *cli.App) string {
	var page strings.Builder
	fmt.Fprintf(&page, ".TH IRRADIA 1 \"\" \"irradia %s\"\n.SH NAME\nirradia \\- %s\n", app.Version, app.Usage)
	fmt.Fprintf(&page, ".SH SYNOPSIS\n.nf\n%s\n.fi\n.SH COMMANDS\n", roff(app.UsageText))
	described := map[string]bool{}
	var describe func(prefix string, commands []*cli.Command)
	describe = func(prefix string, commands []*cli.Command) {
		for _, command := range commands {
			name := prefix + " " + command.Name
			fmt.Fprintf(&page, ".SS %s\n%s\n", roff(strings.TrimSpace(name+" "+command.ArgsUsage)), roff(command.Usage))
			var repeated []string
			for _, flag := range command.VisibleFlags() {
				if described[flag.String()] {
					repeated = append(repeated, "--"+flag.Names()[0])
					continue
				}
				described[flag.String()] = true
				names, usage, _ := strings.Cut(flag.String(), "\t")
				fmt.Fprintf(&page, ".TP\n.B %s\n%s\n", roff(names), roff(strings.Join(strings.Fields(usage), " ")))
			}
			if repeated != nil {
				fmt.Fprintf(&page, ".PP\nAs above: %s.\n", roff(strings.Join(repeated, ", ")))
			}
			describe(name, command.VisibleCommands())
		}
	}
	describe(app.Name, ownCommands(app))
	return page.String() + manEnd
}

// ownCommands leaves out the flag library's help command.
func ownCommands(app *cli.App) (commands []*cli.Command) {
	for _, command := range app.VisibleCommands() {
		if command.Name != "help" {
			commands = append(commands, command)
		}
	}
	return commands
}

// roff keeps text from being read as markup.
func roff(text string) string {
	return `\&` + strings.NewReplacer(`\`, `\e`, "-", `\-`, "\n", "\n\\&").Replace(text)
}
