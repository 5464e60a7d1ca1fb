package cli

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"yandex-browser-mcp/internal/history"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
	"yandex-browser-mcp/internal/sentence"
)

func historyCommand() *cli.Command {
	return &cli.Command{
		Name: "history", Usage: "print what agents and routines have changed", ArgsUsage: "[WORDS]",
		Flags: []cli.Flag{
			&cli.StringFlag{Name: "since", Usage: "go back this `TIME`: 30m, 24h, 7d", DefaultText: "14d, which is all that is kept"},
			&cli.BoolFlag{Name: "json", Usage: "print one JSON object for each change", DisableDefaultText: true},
		},
		Action: printHistory,
	}
}

func printHistory(c *cli.Context) error {
	span, err := history.Kept, error(nil)
	if days, inDays := strings.CutSuffix(c.String("since"), "d"); inDays {
		var count int
		count, err = strconv.Atoi(days)
		span = time.Duration(count) * 24 * time.Hour
	} else if c.IsSet("since") {
		span, err = time.ParseDuration(c.String("since"))
	}
	if err != nil || span <= 0 {
		return usageError(c, "--since takes a time such as 30m, 24h or 7d, not %q", c.String("since"))
	}
	dir, err := home.Find()
	if err != nil {
		return err
	}
	folder, words := history.Folder(dir.History()), sentence.Words{Language: i18n.System()}
	entries, err := folder.Find(words, time.Now().Add(-span), strings.Join(c.Args().Slice(), " "), 0)
	for _, entry := range slices.Backward(entries) {
		if c.Bool("json") {
			_ = json.NewEncoder(c.App.Writer).Encode(entry) // as with Fprintln, a closed pipe needs no word
		} else {
			fmt.Fprintf(c.App.Writer, "%s  %s  %s  %s\n", entry.At.Local().Format(time.DateTime), entry.Who(words), entry.Site, entry.What(words))
		}
	}
	switch {
	case err != nil || c.Bool("json"):
	case !folder.IsOn():
		fmt.Fprintln(c.App.Writer, words.Text("The history is turned off on the extension's page of routines."))
	case len(entries) == 0:
		fmt.Fprintln(c.App.Writer, words.Text("No change was found."))
	}
	return err
}
