package document

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"image"
	"image/draw"
	"image/png"
	"io"
	"os"
	"runtime"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/enums"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"

	"yandex-browser-mcp/broker"
)

const (
	engineMemoryBytes = 512 << 20
	wasmPageBytes     = 64 << 10
)

// openPDF is a document in PDFium. Nothing closes it: the child ends after one job.
type openPDF struct {
	pdfium.Pdfium
	document references.FPDF_DOCUMENT
	count    int
}

func startEngine(cacheDir string) (pdfium.Pool, error) {
	config := wazero.NewRuntimeConfig().
		WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
		WithMemoryLimitPages(engineMemoryBytes / wasmPageBytes)
	if cache, err := wazero.NewCompilationCacheWithDir(cacheDir); err == nil {
		config = config.WithCompilationCache(cache)
	}
	return webassembly.Init(webassembly.Config{
		Context:       experimental.WithCompilationWorkers(context.Background(), min(runtime.NumCPU(), 4)),
		MaxTotal:      1,
		RuntimeConfig: config,
		// Left out, this would give the engine the whole disk.
		FSConfig: wazero.NewFSConfig(),
		Stdout:   io.Discard,
		Stderr:   io.Discard,
	})
}

func loadPDF(data []byte, cacheDir string) (*openPDF, error) {
	pool, err := startEngine(cacheDir)
	// A damaged cache would otherwise fail every time.
	if err != nil && os.RemoveAll(cacheDir) == nil {
		pool, err = startEngine(cacheDir)
	}
	if err != nil {
		return nil, fmt.Errorf("the PDF engine did not start: %w. Check that %s can be written", err, cacheDir)
	}
	engine, err := pool.GetInstanceWithContext(context.Background())
	if err != nil {
		return nil, err
	}
	opened, err := engine.OpenDocument(&requests.OpenDocument{File: &data})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return nil, broker.Errorf(broker.Denied, "the PDF is encrypted with a password. Ask the user for a copy without one.")
	}
	if err != nil {
		return nil, damaged("PDF")
	}
	pages, err := engine.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || pages.PageCount < 1 {
		return nil, damaged("PDF")
	}
	if pages.PageCount > maxPages {
		return nil, broker.Errorf(broker.TooLarge, "the PDF has %d pages, over the limit of %d. Ask for a part of it.", pages.PageCount, maxPages)
	}
	return &openPDF{engine, opened.Document, pages.PageCount}, nil
}

func damaged(kind string) error {
	return broker.Errorf(broker.BadArgument, "the %s is damaged or cut short. Get it again, or ask the user to open it.", kind)
}

func (p *openPDF) checkPage(number int) error {
	if number < 1 || number > p.count {
		return broker.Errorf(broker.BadArgument, "there is no page %d: the PDF's last page is %d.", number, p.count)
	}
	return nil
}

// onPage lends a page. If flatten says so, what was filled into it or typed on it is first made part of its content.
func (p *openPDF) onPage(number int, flatten func(requests.Page) (bool, error), use func(requests.Page) error) error {
	loaded := func(use func(requests.Page) error) error {
		page, err := p.FPDF_LoadPage(&requests.FPDF_LoadPage{Document: p.document, Index: number - 1})
		if err != nil {
			return err
		}
		err = use(requests.Page{ByReference: &page.Page})
		_, closeErr := p.FPDF_ClosePage(&requests.FPDF_ClosePage{Page: page.Page})
		return errors.Join(err, closeErr)
	}
	flattened := false
	err := loaded(func(page requests.Page) (err error) {
		if flattened, err = flatten(page); err != nil {
			return err
		}
		if !flattened {
			return use(page)
		}
		_, err = p.FPDFPage_Flatten(&requests.FPDFPage_Flatten{Page: page, Usage: requests.FPDFPage_FlattenUsageNormalDisplay})
		return err
	})
	// Flattening shows only in a page that is loaded after it.
	if err != nil || flattened && loaded(use) != nil {
		return broker.Errorf(broker.BadArgument, "page %d of the PDF is damaged, or needs more than %d MiB of memory. Read the others with pages.",
			number, engineMemoryBytes>>20)
	}
	return nil
}

func (p *openPDF) hasForm(requests.Page) (bool, error) {
	form, err := p.FPDF_GetFormType(&requests.FPDF_GetFormType{Document: p.document})
	return err == nil && form.FormType != enums.FPDF_FORMTYPE_NONE, err
}

func drawPDF(data []byte, options pictureOptions) (Picture, error) {
	pdf, err := loadPDF(data, options.CacheDir)
	if err != nil {
		return Picture{}, err
	}
	if err := pdf.checkPage(options.Page); err != nil {
		return Picture{}, err
	}
	picture := Picture{Count: pdf.count}
	err = pdf.onPage(options.Page, pdf.hasForm, func(page requests.Page) error {
		drawn, err := pdf.RenderPageInPixels(&requests.RenderPageInPixels{
			Page: page, Width: options.Side, Height: options.Side, RenderFlags: enums.FPDF_RENDER_FLAG_ANNOT,
		})
		if err != nil {
			return err
		}
		paper := image.NewRGBA(drawn.Result.RenderedImage.Bounds())
		draw.Draw(paper, paper.Rect, image.White, image.Point{}, draw.Src)
		draw.Draw(paper, paper.Rect, drawn.Result.RenderedImage, image.Point{}, draw.Over)
		var out bytes.Buffer
		err = png.Encode(&out, paper)
		picture.PNG, picture.Width, picture.Height = out.Bytes(), drawn.Result.Width, drawn.Result.Height
		return err
	})
	return picture, err
}
