package document

import (
	"errors"
	"math"
	"slices"
	"time"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"

	"yandex-browser-mcp/internal/document/layout"
)

func readPDF(data []byte, options textOptions) (Pages, error) {
	pdf, err := loadPDF(data, options.CacheDir)
	if err != nil {
		return Pages{}, err
	}
	if err := pdf.checkPage(options.First); err != nil {
		return Pages{}, err
	}
	pages, last := Pages{Count: pdf.count}, pdf.count
	if options.Last > 0 {
		last = min(last, options.Last)
	}
	for number := options.First; number <= last; number++ {
		text, err := pdf.textOf(number)
		if err != nil && len(pages.Texts) == 0 {
			return Pages{}, err
		}
		// The pages before a damaged one are given first, and the next call meets the fault.
		if err != nil {
			break
		}
		pages.Texts = append(pages.Texts, text)
		if options.Want -= utf8.RuneCountInString(text); options.Want <= 0 || time.Now().After(options.Until) {
			break
		}
	}
	return pages, nil
}

func (p *openPDF) textOf(number int) (text string, err error) {
	var marks []layout.Word
	err = p.onPage(number, func(page requests.Page) (drawn bool, err error) {
		marks, drawn, err = p.takeMarks(page)
		return drawn, err
	}, func(page requests.Page) error {
		loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
		if err != nil {
			return err
		}
		words, err := textPage{p, loaded.TextPage}.words(marks)
		text = layout.Text(words)
		_, closeErr := p.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: loaded.TextPage})
		return errors.Join(err, closeErr)
	})
	return text, err
}

// textPage is PDFium's list of a page's characters, in the order in which they are drawn.
type textPage struct {
	*openPDF
	ref references.FPDF_TEXTPAGE
}

// lineEndHyphen is what PDFium makes of a hyphen that ends a line. No line break follows it.
const lineEndHyphen = 2

// words ends with the marks, turned as the text is.
func (p textPage) words(marks []layout.Word) (words []layout.Word, err error) {
	characters, err := p.characters()
	if err != nil {
		return nil, err
	}
	turn := p.quarterTurns(len(characters))
	for start := 0; start < len(characters); start++ {
		if isGap(characters[start]) {
			continue
		}
		end := start
		for characters[end] != lineEndHyphen && end+1 < len(characters) && !isGap(characters[end+1]) {
			end++
		}
		word, err := p.word(characters[start:end+1], start, turn)
		if err != nil {
			return nil, err
		}
		if start > 0 {
			made, err := p.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: p.ref, Index: start - 1})
			word.AfterSpace = err == nil && !made.IsGenerated
		}
		words, start = append(words, word), end
	}
	for _, mark := range marks {
		mark.Box = upright(mark.Box, turn)
		words = append(words, mark)
	}
	return words, nil
}

// word puts ^ before what is raised, or 1500 with a footnote would read as 15001.
func (p textPage) word(characters []rune, start, turn int) (word layout.Word, err error) {
	// Asking for a box is slow, so the others are asked for only if the word's last digit is raised.
	box := func(i int) layout.Box {
		box, boxErr := p.box(start+i, turn)
		err = errors.Join(err, boxErr)
		return box
	}
	first, last := box(0), box(len(characters)-1)
	// The characters of a slanted stamp rise too, but do not shrink.
	height := first.Bottom - first.Top
	isRaised := func(b layout.Box) bool {
		return first.Bottom-b.Bottom > height/5 && b.Bottom-b.Top < 0.9*height && b.Left > first.Left+height/10
	}
	word = layout.Word{Box: first.Union(last), Text: wordText(characters)}
	digit := len(characters) - 1
	for digit > 0 && !unicode.IsDigit(characters[digit]) {
		digit--
	}
	if digit == 0 || digit == len(characters)-1 && !isRaised(last) || !isRaised(box(digit)) {
		return word, err
	}
	for digit > 1 && isRaised(box(digit-1)) {
		digit--
	}
	word.Text = wordText(characters[:digit]) + "^" + wordText(characters[digit:])
	return word, err
}

func isGap(r rune) bool { return unicode.IsSpace(r) }

func wordText(characters []rune) string {
	var units []uint16
	for _, r := range characters {
		switch {
		case r == lineEndHyphen:
			units = append(units, '-')
		case unicode.IsControl(r):
			units = append(units, utf8.RuneError)
		case utf16.IsSurrogate(r):
			units = append(units, uint16(r))
		default:
			units = utf16.AppendRune(units, r)
		}
	}
	return string(utf16.Decode(units))
}

func (p textPage) characters() ([]rune, error) {
	counted, err := p.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: p.ref})
	if err != nil {
		return nil, err
	}
	characters := make([]rune, max(counted.Count, 0))
	for i := range characters {
		character, err := p.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: p.ref, Index: i})
		if err != nil {
			return nil, err
		}
		characters[i] = rune(character.Unicode)
	}
	return characters, nil
}

// quarterTurns says how most of the text is turned, as on a landscape page.
func (p textPage) quarterTurns(count int) int {
	const samples = 32
	votes := make([]int, 4)
	for i := 0; i < count; i += count/samples + 1 {
		made, err := p.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: p.ref, Index: i})
		if err != nil || made.IsGenerated {
			continue
		}
		if angle, err := p.FPDFText_GetCharAngle(&requests.FPDFText_GetCharAngle{TextPage: p.ref, Index: i}); err == nil {
			votes[int(math.Round(float64(angle.CharAngle)/(math.Pi/2)))&3]++
		}
	}
	return slices.Index(votes, slices.Max(votes))
}

// box is a character's, on the page turned upright.
func (p textPage) box(index, quarterTurns int) (layout.Box, error) {
	got, err := p.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.ref, Index: index})
	if err != nil {
		return layout.Box{}, err
	}
	r := got.Rect
	return upright(layout.Box{Left: float64(r.Left), Right: float64(r.Right), Top: -float64(r.Top), Bottom: -float64(r.Bottom)}, quarterTurns), nil
}

func upright(box layout.Box, quarterTurns int) layout.Box {
	for range quarterTurns {
		box = layout.Box{Left: box.Top, Right: box.Bottom, Top: -box.Right, Bottom: -box.Left}
	}
	return box
}
