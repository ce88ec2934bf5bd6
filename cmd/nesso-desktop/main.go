// Nesso-desktop is Nesso's window.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"os"

	"nesso/app"
	"nesso/engine/report"
	"nesso/ui"
)

func main() {
	say := func(code string) string { return report.Say(code).In(app.SystemLanguage()) }
	var options app.Options
	var lang report.Language
	flag.StringVar(&options.Home, "home", "", say("ui.flag.home"))
	flag.BoolVar(&options.Practice, "practice", false, say("ui.flag.practice"))
	flag.StringVar((*string)(&lang), "lang", "", say("ui.flag.lang"))
	version := flag.Bool("version", false, say("ui.flag.version"))
	flag.Parse()
	if flag.NArg() > 0 || lang != "" && lang != report.English && lang != report.Italian {
		flag.Usage()
		os.Exit(2)
	}
	if *version {
		fmt.Println("nesso-desktop", app.Version())
	} else if err := ui.Run(options, lang); err != nil {
		fmt.Fprintln(os.Stderr, report.Explain(err).In(cmp.Or(lang, app.SystemLanguage())))
		os.Exit(1)
	}
}
