package read

import (
	"context"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/internal/lazy"
)

const (
	findStep = 400_000
	// A longer line is cut down to this much on each side of the match.
	findContext = 200
	// itemLines is how many lines of a list item are shown on each side of a match.
	itemLines = 5
)

var (
	headingLine = lazy.Regexp(`^#{1,6} `)
	unescaper   = strings.NewReplacer(`\"`, `"`, `\|`, "|", `\n`, " ", `\\`, `\`)
)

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
			"the query is not a valid regular expression (%s). The syntax is RE2, without look-around or back-references.", pagetext.Harmless(err.Error()))
	}
	return query, nil
}

// withoutYo keeps the text's length in bytes, so positions in it hold for the original.
func withoutYo(text string) string {
	return strings.ReplaceAll(strings.ReplaceAll(text, "ё", "е"), "Ё", "Е")
}

// Find implements browser_find.
func Find(p *dom.Page, op *session.Op, request broker.Find) (broker.Result, error) {
	query, err := compileQuery(request)
	if err != nil {
		return broker.Result{}, err
	}
	return acrossNavigation(func() (broker.Result, error) {
		w, err := startWalk(p, op, "", script.WalkOptions{Mode: "find"}, findStep)
		if err != nil {
			return broker.Result{}, err
		}
		search := &lineSearch{query: query}
		w.write = search.filter
		result, err := p.Paged(op, paging.Source{More: func(ctx context.Context, _ int) (string, bool, error) {
			return w.more(ctx, findStep)
		}})
		result.Summary = "matches for " + pagetext.Quote(request.Query, 60)
		if err == nil {
			rows, note := search.searchUndrawn(op, w.withGrids, result.Body == "" && result.Cursor == "")
			result.Body, result.Summary = result.Body+strings.Join(rows, "\n"), result.Summary+note
		}
		if result.Body == "" && result.Cursor == "" {
			result.Summary = "no " + result.Summary
		}
		result.Summary += w.unsearched()
		return result, err
	})
}

// heldLine is a line that is written only if a match needs it. Until then its elements get no refs.
type heldLine struct {
	Doc  *dom.Document
	text string
}

// lineSearch keeps the matching lines of a snapshot, each with its section's heading, its
// table's header, and the rest of its list item.
type lineSearch struct {
	query *regexp.Regexp
	// section, header and item hold what is not written yet.
	section, header, item []heldLine
	// following is how many more lines of this item are written.
	following int
}

func (s *lineSearch) filter(doc *dom.Document, lines string) string {
	var found []string
	for line := range strings.SplitSeq(lines, "\n") {
		line, sameItem := strings.CutPrefix(line, script.SameItemMark)
		line, isHeader := strings.CutPrefix(line, script.HeaderMark)
		if line == "" || line == frameEnd {
			continue
		}
		if !sameItem {
			s.item, s.following = s.item[:0], 0
		}
		if line[0] != '|' || isHeader {
			s.header = nil
		}
		// A card's own heading comes with the card.
		isHeading := !sameItem && line[0] == '#' && headingLine().MatchString(line)
		if isHeading {
			s.section = nil
		}
		at := s.match(line)
		switch {
		case at != nil:
			for _, held := range slices.Concat(s.section, s.header, s.item[max(0, len(s.item)-itemLines):]) {
				found = append(found, held.Doc.Render(around(held.text, 0, 0)))
			}
			s.section, s.header, s.item, s.following = nil, nil, s.item[:0], itemLines
			found = append(found, doc.Render(around(line, at[0], at[1])))
		case s.following > 0:
			s.following--
			found = append(found, doc.Render(around(line, 0, 0)))
		case isHeading:
			s.section = []heldLine{{doc, line}}
		case isHeader:
			s.header = []heldLine{{doc, line}}
		default:
			s.item = append(s.item, heldLine{doc, line})
		}
	}
	return strings.Join(found, "\n")
}

// match looks in the line as it is written, and then as a person reads it, without roles and quotes.
func (s *lineSearch) match(line string) []int {
	line = withoutYo(line)
	if !strings.ContainsAny(line, "\x01\\") {
		return s.query.FindStringIndex(line)
	}
	written, read := readings(line)
	if at := s.query.FindStringIndex(written); at != nil {
		return at
	}
	at := s.query.FindStringIndex(read)
	if at == nil {
		return nil
	}
	// The two differ by the markup before the match, which is about in proportion to its place.
	start := at[0] * len(line) / max(len(read), 1)
	start = strings.LastIndexByte(line[:start], ' ') + 1
	return []int{start, start}
}

// readings returns a line with its elements' numbers blanked, and the same without any markup.
func readings(line string) (written, read string) {
	blanked := []byte(line)
	var plain strings.Builder
	for from := 0; ; {
		open := strings.IndexByte(line[from:], script.RefOpen)
		length := strings.IndexByte(line[from:], script.RefClose)
		if open < 0 || length < open {
			plain.WriteString(line[from:])
			return string(blanked), unescaper.Replace(plain.String())
		}
		for i := from + open; i < from+length; i++ {
			blanked[i] = script.RefClose
		}
		plain.WriteString(withoutRole(strings.TrimSuffix(line[from:from+open], " ")))
		from += length + 1
	}
}

// withoutRole turns a text that ends in `role "name"` into one that ends in the name.
func withoutRole(text string) string {
	rest, named := strings.CutSuffix(text, `"`)
	name := ""
	if quote := strings.LastIndex(rest, ` "`); named && quote >= 0 {
		rest, name = rest[:quote], rest[quote+2:]
	}
	return rest[:strings.LastIndexByte(rest, ' ')+1] + name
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
