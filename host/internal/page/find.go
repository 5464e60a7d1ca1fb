package page

import (
	"context"
	"regexp"
	"strings"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
)

const (
	findStep = 400_000
	// A longer line is cut down to this much on each side of the match.
	findContext = 200
)

var headingLine = regexp.MustCompile(`^#{1,6} `)

// CheckFind refuses a query that cannot be searched for.
func CheckFind(request broker.Find) error {
	_, err := compileQuery(request)
	return err
}

// compileQuery uses Go's regexp, whose time is linear, so no pattern can hang anything.
func compileQuery(request broker.Find) (*regexp.Regexp, error) {
	if strings.TrimSpace(request.Query) == "" {
		return nil, broker.Errorf(broker.BadArgument, "the query is empty. Give the text to look for.")
	}
	pattern := regexp.QuoteMeta(pagetext.Fold(request.Query))
	if request.Regex {
		pattern = withoutYo(request.Query)
	}
	query, err := regexp.Compile("(?i)" + pattern)
	if err != nil {
		return nil, broker.Errorf(broker.BadArgument,
			"the query is not a valid regular expression (%s). The syntax is RE2, without look-around or back-references.", harmless(err.Error()))
	}
	return query, nil
}

// withoutYo keeps the text's length in bytes, so positions in it hold for the original.
func withoutYo(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "ё", "е"), "Ё", "Е")
}

// Find implements browser_find.
func (t *Tab) Find(op *Op, request broker.Find) (broker.Result, error) {
	query, err := compileQuery(request)
	if err != nil {
		return broker.Result{}, err
	}
	return acrossNavigation(func() (broker.Result, error) {
		w, err := t.startWalk(op, "", walkOptions{}, findStep)
		if err != nil {
			return broker.Result{}, err
		}
		search := &lineSearch{query: query}
		result, err := t.paged(op, paging.Source{More: func(ctx context.Context, _ int) (string, bool, error) {
			text, done, err := w.more(ctx, findStep)
			return search.filter(text), done, err
		}})
		result.Summary = "matches for " + pagetext.Quote(request.Query, 60)
		if result.Body == "" && result.Cursor == "" {
			result.Summary = "no " + result.Summary
		}
		return result, err
	})
}

// lineSearch keeps the matching lines of a snapshot, each under its section's heading.
type lineSearch struct {
	query *regexp.Regexp
	// section is the last heading, until it is written.
	section string
	out     lineWriter
}

func (s *lineSearch) filter(text string) string {
	for line := range strings.SplitSeq(text, "\n") {
		if line == "" {
			continue
		}
		at := s.query.FindStringIndex(withoutYo(line))
		isHeading := line[0] == '#' && headingLine.MatchString(line)
		if isHeading {
			s.section = line
		}
		if at == nil {
			continue
		}
		s.out.add(s.section)
		s.section = ""
		if !isHeading {
			s.out.add(around(line, at[0], at[1]))
		}
	}
	return s.out.take()
}

// around cuts a long line of prose down to the match and its surroundings. A row stays whole.
func around(line string, start, end int) string {
	if line[0] == '|' || utf8.RuneCountInString(line) <= 3*findContext {
		return line
	}
	before, after := []rune(line[:start]), []rune(line[end:])
	head, tail := string(before), string(after)
	if len(before) > findContext {
		_, words, _ := strings.Cut(string(before[len(before)-findContext:]), " ")
		head = "…" + words
	}
	if len(after) > findContext {
		tail = string(after[:findContext])
		tail = tail[:max(0, strings.LastIndexByte(tail, ' '))] + "…"
	}
	return head + line[start:end] + tail
}
