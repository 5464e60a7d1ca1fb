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
	itemLines = 25
	// noHeading keeps a match from being read as a part of the section before it.
	noHeading = "(under no heading)"
)

var (
	headingLine = lazy.Regexp(`^#{1,6} `)
	pagesOwn    = lazy.Regexp(`\d{3,}|[^\PL\p{Latin}]{2,}`)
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

// pieceOf is the longest part of a query that cannot be among a snapshot's own words, which are English and count to no hundred.
func pieceOf(request broker.Find) (piece string) {
	if request.Regex {
		return ""
	}
	for _, run := range pagesOwn().FindAllString(pagetext.Fold(request.Query), -1) {
		if utf8.RuneCountInString(run) > utf8.RuneCountInString(piece) {
			piece = run
		}
	}
	return piece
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
		w, err := startWalk(p, op, "", script.WalkOptions{Mode: "find", Piece: pieceOf(request)}, findStep)
		if err != nil {
			return broker.Result{}, err
		}
		search := &lineSearch{query: query, sections: map[*dom.Document]heldLine{}}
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

// placedLine is a line with the heading that it is under and, for a row, its table's header.
type placedLine struct {
	heldLine
	section heldLine
	header  *heldLine
	number  int
}

// lineSearch keeps the matching lines of a snapshot, each with its section's heading, its
// table's header, and the rest of its list item.
type lineSearch struct {
	query *regexp.Regexp
	// sections has each document's current heading. A frame without one is in the section around it.
	sections map[*dom.Document]heldLine
	last     placedLine
	// held is the lines of the open items that are not written yet, and starts the number of each item's first line.
	held   []placedLine
	starts []int
	// following is how many more lines are written, while they are in the item at that depth.
	following, depth int
	// shown is the heading that was written last, above the one that it is under, and header the table's.
	shown, above string
	header       *heldLine
	found        []string
}

func (s *lineSearch) filter(doc *dom.Document, lines string) string {
	s.found = nil
	for text := range strings.SplitSeq(lines, "\n") {
		if heading, ok := strings.CutPrefix(text, script.SectionMark); ok {
			s.sections[doc] = heldLine{doc, heading}
			continue
		}
		opening := strings.TrimLeft(text, script.SameItemMark)
		bare := strings.TrimLeft(opening, script.NewItemMark)
		if line, isHeader := strings.CutPrefix(bare, script.HeaderMark); line != "" && line != frameEnd {
			s.take(s.place(heldLine{doc, line}, isHeader), len(text)-len(opening), len(opening)-len(bare))
		}
	}
	return strings.Join(s.found, "\n")
}

func (s *lineSearch) place(line heldLine, isHeader bool) placedLine {
	placed := placedLine{heldLine: line, section: s.last.section, number: s.last.number + 1}
	if _, known := s.sections[line.Doc]; !known && s.last.Doc == nil {
		s.sections[line.Doc] = heldLine{}
	}
	if section, known := s.sections[line.Doc]; known {
		placed.section = section
	}
	if isHeader {
		placed.header = &line
	} else if line.text[0] == '|' {
		placed.header = s.last.header
	}
	s.last = placed
	return placed
}

// take is given the next line, with how many items it shares with the one before and how many it opens.
func (s *lineSearch) take(line placedLine, shared, opened int) {
	if shared == 0 {
		s.held = s.held[:0]
	}
	s.starts = append(s.starts[:min(shared, len(s.starts))], slices.Repeat([]int{line.number}, opened)...)
	// A text that is in no item may still have its control on the next line.
	if shared < s.depth || s.depth == 0 && (opened > 0 || !hasControl(line.text) || isHeading(line.text)) {
		s.following = 0
	}
	at := s.match(line.text)
	switch {
	case at != nil:
		for _, held := range s.held[max(0, len(s.held)-itemLines):] {
			if held.number >= s.starts[len(s.starts)-1] {
				s.write(held, 0, 0)
			}
		}
		s.write(line, at[0], at[1])
		if s.held = s.held[:0]; s.following == 0 || s.depth == 0 || len(s.starts) < s.depth {
			s.depth = len(s.starts)
		}
		if s.following = 0; s.depth > 0 {
			s.following = itemLines
		} else if !hasControl(line.text) {
			s.following = 1
		}
	case s.following > 0:
		s.following--
		s.write(line, 0, 0)
	case len(s.starts) > 0:
		s.held = append(s.held, line)
	}
}

func hasControl(line string) bool { return strings.IndexByte(line, script.RefOpen) >= 0 }

func isHeading(line string) bool { return line[0] == '#' && headingLine().MatchString(line) }

func (s *lineSearch) write(line placedLine, start, end int) {
	add := func(line heldLine, start, end int) {
		s.found = append(s.found, line.Doc.Render(around(line.text, start, end)))
	}
	section := line.section.text
	switch {
	case isHeading(line.text):
		if section != "" && section != s.shown && section != s.above {
			add(line.section, 0, 0)
		}
		s.shown, s.above = line.text, section
	case section == s.shown:
	case section == "":
		s.found, s.shown, s.above = append(s.found, noHeading), "", ""
	default:
		add(line.section, 0, 0)
		s.shown, s.above = section, ""
	}
	if line.header != nil && line.header != s.header && *line.header != line.heldLine {
		add(*line.header, 0, 0)
	}
	s.header = line.header
	add(line.heldLine, start, end)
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
