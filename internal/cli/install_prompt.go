package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"yandex-browser-mcp/install"
	"yandex-browser-mcp/internal/i18n"
)

// atTerminal is true if a person would both see a question and be able to answer it.
func atTerminal() bool {
	return term.IsTerminal(int(os.Stdin.Fd())) && term.IsTerminal(int(os.Stdout.Fd()))
}

// askForClients lists the clients that were found, and returns the names of those that the person picks.
func askForClients(ctx context.Context, lang i18n.Language, found []install.FoundClient, in io.Reader, out io.Writer) ([]string, error) {
	if len(found) == 0 {
		fmt.Fprintln(out, lang.Text("No known MCP client was found, so none was connected."))
		return nil, nil
	}
	fmt.Fprintln(out, lang.Text("These MCP clients were found:"))
	for i, client := range found {
		title := client.Title
		if client.Configured {
			title = lang.Sprintf("%s (connected already)", title)
		}
		fmt.Fprintf(out, "  %d. %s\n", i+1, title)
	}
	lines := bufio.NewReader(in)
	for {
		fmt.Fprint(out, lang.Text(`Which should work in your browser? Type their numbers or "all", or just press Enter for none:`), " ")
		answer, err := readLine(ctx, lines)
		if err != nil {
			return nil, lang.Errorf("interrupted; nothing was installed")
		}
		names, unknown := pickClients(lang, answer, found)
		if unknown == "" {
			return names, nil
		}
		fmt.Fprintln(out, lang.Sprintf("%q is not on the list.", unknown))
	}
}

// readLine gives up at Ctrl+C. A read of the terminal cannot be interrupted, and ends with the process.
func readLine(ctx context.Context, lines *bufio.Reader) (string, error) {
	var line string
	done := make(chan error, 1)
	go func() {
		var err error
		line, err = lines.ReadString('\n')
		done <- err
	}()
	select {
	case err := <-done:
		return line, err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

func pickClients(lang i18n.Language, answer string, found []install.FoundClient) (names []string, unknown string) {
	// A title may have a space in it, at which the answer is about to be split.
	answer = strings.ToLower(answer)
	for _, client := range found {
		answer = strings.ReplaceAll(answer, strings.ToLower(client.Title), client.Name)
	}
	for _, word := range strings.FieldsFunc(answer, func(r rune) bool { return strings.ContainsRune(" \t\r\n,;.\"«»", r) }) {
		number, err := strconv.Atoi(word)
		switch {
		case err == nil && number >= 1 && number <= len(found):
			names = append(names, found[number-1].Name)
		case word == install.AllClients || word == lang.Text("all"):
			names = append(names, install.AllClients)
		case slices.Contains(install.ClientNames(), word):
			names = append(names, word)
		default:
			return nil, word
		}
	}
	return names, ""
}
