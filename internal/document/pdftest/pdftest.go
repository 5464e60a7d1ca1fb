// Package pdftest writes small PDFs with Russian text, for tests and the benchmark.
package pdftest

import (
	"bytes"
	"fmt"
	"strings"

	"golang.org/x/text/encoding/charmap"
)

// Text draws a line at a place, in points from the page's top left corner. Each character is 5 by 10 points.
func Text(x, y float64, text string) string {
	encoded, _ := charmap.Windows1251.NewEncoder().String(text)
	return fmt.Sprintf("BT /F 10 Tf %g %g Td <%x> Tj ET\n", x, 842-y, encoded)
}

// Lines draws lines one under another, from the top of the page.
func Lines(lines ...string) string {
	var page strings.Builder
	for i, line := range lines {
		page.WriteString(Text(40, 50+15*float64(i), line))
	}
	return page.String()
}

// Statement has that many pages of 45 payments each, numbered from 1.
func Statement(pages int) []byte {
	contents := make([]string, pages)
	for page := range contents {
		for row := range 45 {
			n, y := page*45+row+1, 50+16*float64(row)
			contents[page] += Text(40, y, "25.12.2026") + Text(110, y, fmt.Sprintf("Оплата по счёту %d за услуги связи", n)) + Text(450, y, fmt.Sprintf("%d,50", n))
		}
	}
	return New(contents...)
}

// New returns a PDF with a page for each content stream.
func New(contents ...string) []byte {
	var names, kids strings.Builder
	for code := 128; code < 256; code++ {
		fmt.Fprintf(&names, "/uni%04X", charmap.Windows1251.DecodeByte(byte(code)))
	}
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", fmt.Sprintf(
		"<</Type/Font/Subtype/Type1/BaseFont/Helvetica/FirstChar 32/LastChar 255/Widths[%s]/Encoding<</BaseEncoding/WinAnsiEncoding/Differences[128%s]>>>>",
		strings.Repeat("500 ", 224), names.String())}
	for _, content := range contents {
		fmt.Fprintf(&kids, "%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 595 842]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(content), content))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Count %d/Kids[%s]>>", len(contents), kids.String())

	out, index := bytes.NewBufferString("%PDF-1.4\n"), bytes.NewBufferString("0000000000 65535 f \n")
	for i, object := range objects {
		fmt.Fprintf(index, "%010d 00000 n \n", out.Len())
		fmt.Fprintf(out, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	fmt.Fprintf(out, "xref\n0 %d\n%strailer\n<</Size %[1]d/Root 1 0 R>>\nstartxref\n%[3]d\n%%%%EOF\n", len(objects)+1, index, out.Len())
	return out.Bytes()
}
