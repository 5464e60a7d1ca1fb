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
	err = p.onPage(number, func(page requests.Page) error {
		loaded, err := p.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: page})
		if err != nil {
			return err
		}
		words, err := textPage{p, loaded.TextPage}.words()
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

func (p textPage) words() (words []layout.Word, err error) {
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
		word := layout.Word{Text: wordText(characters[start : end+1])}
		if word.Box, err = p.box(start, end, turn); err != nil {
			return nil, err
		}
		if start > 0 {
			made, err := p.FPDFText_IsGenerated(&requests.FPDFText_IsGenerated{TextPage: p.ref, Index: start - 1})
			word.AfterSpace = err == nil && !made.IsGenerated
		}
		words, start = append(words, word), end
	}
	return words, nil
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

// box spans two characters, on the page turned upright.
func (p textPage) box(first, last, quarterTurns int) (layout.Box, error) {
	a, errA := p.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.ref, Index: first})
	b, errB := p.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: p.ref, Index: last})
	if err := errors.Join(errA, errB); err != nil {
		return layout.Box{}, err
	}
	box := layout.Box{
		Left: float64(min(a.Rect.Left, b.Rect.Left)), Right: float64(max(a.Rect.Right, b.Rect.Right)),
		Top: -float64(max(a.Rect.Top, b.Rect.Top)), Bottom: -float64(min(a.Rect.Bottom, b.Rect.Bottom)),
	}
	for range quarterTurns {
		box = layout.Box{Left: box.Top, Right: box.Bottom, Top: -box.Right, Bottom: -box.Left}
	}
	return box, nil
}
