package read

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/picture"
)

const (
	// widestArea keeps a page that overflows sideways from being shrunk past reading.
	widestArea = 4 * picture.MaxSide
	// tilesPerFile bounds the memory that one saved image takes.
	tilesPerFile = 8
)

// shot is a screenshot of the viewport, the page or an element, from some way down it.
type shot struct {
	page    *dom.Page
	request broker.Screenshot
	// subject has no document unless there is a target.
	subject dom.Element
	from    float64
}

// CheckScreenshot refuses arguments that contradict each other.
func CheckScreenshot(request broker.Screenshot) error {
	switch {
	case request.Format != "pdf":
		return nil
	case request.Path == "":
		return broker.Errorf(broker.BadArgument, "a PDF can only be saved. Give a path.")
	case request.Target != "" || request.Annotate:
		return broker.Errorf(broker.BadArgument, "a PDF is the whole page as it prints. Leave out target and annotate.")
	}
	return nil
}

// Screenshot implements browser_screenshot.
func Screenshot(p *dom.Page, op *session.Op, request broker.Screenshot) (broker.Result, error) {
	if request.Format == "pdf" {
		return printPDF(op.Ctx(), p)
	}
	return acrossNavigation(func() (broker.Result, error) {
		subject, err := p.ScopeOf(op, request.Target)
		if err != nil {
			return broker.Result{}, err
		}
		return shot{page: p, request: request, subject: subject}.take(op)
	})
}

func printPDF(ctx context.Context, p *dom.Page) (broker.Result, error) {
	var printed struct{ Data []byte }
	if err := p.Root().Call(ctx, "Page.printToPDF", cdp.Params{"printBackground": true, "preferCSSPageSize": true}, &printed); err != nil {
		return broker.Result{}, err
	}
	// A style sheet may print a frame that the screen hides.
	if err := refuseBlockedFrames(ctx, p, func(*dom.Document, string) bool { return true }); err != nil {
		return broker.Result{}, err
	}
	return broker.Result{Summary: "printed as PDF", File: &broker.Blob{MIMEType: "application/pdf", Data: printed.Data}}, nil
}

// errResized is mostly the debugger's bar, which comes a moment after attaching.
var errResized = broker.Errorf(broker.NotActionable, "the viewport keeps changing its size. Wait until the window is at rest.")

func (s shot) take(op *session.Op) (broker.Result, error) {
	for {
		if result, err := s.takeOnce(op); !errors.Is(err, errResized) || session.OutOfTime(op.Ctx()) {
			return result, err
		}
	}
}

func (s shot) takeOnce(op *session.Op) (broker.Result, error) {
	ctx, p := op.Ctx(), s.page
	main, err := p.MainDocument(ctx)
	if err != nil {
		return broker.Result{}, err
	}
	var whole picture.Box
	what := "the viewport"
	if s.subject.Doc != nil {
		if s.subject.Doc, err = s.subject.Doc.Renew(ctx); err != nil {
			return broker.Result{}, err
		}
		var restore func()
		whole, what, restore, err = reveal(ctx, p, s.subject)
		defer restore()
		if err != nil {
			return broker.Result{}, err
		}
	}
	v, err := script.MeasureView(ctx, main, s.request.FullPage)
	if err != nil {
		return broker.Result{}, err
	}
	switch {
	case s.subject.Doc != nil:
		whole = whole.Intersect(v.Page)
	case s.request.FullPage:
		whole, what = v.Page, "the page"
	default:
		whole = v.Viewport
	}

	plan := s.plan(whole, v, op.Path != "")
	if plan.Area.Empty() {
		return broker.Result{}, broker.Errorf(broker.NotActionable, "%s has no area left to picture. Take a screenshot without target or cursor.", what)
	}
	var result broker.Result
	if s.request.Annotate {
		if plan.Labels, result.Body, err = labelsIn(ctx, p, main, plan.Area); err != nil {
			return broker.Result{}, err
		}
	}
	made, err := capture(ctx, p, plan, v)
	if err != nil {
		return broker.Result{}, err
	}
	if blob := (&broker.Blob{MIMEType: string(made.Format), Data: made.Data}); op.Path != "" {
		result.File = blob
	} else {
		result.Image = blob
	}
	result.Summary = s.describe(what, whole, plan, made, v)
	if s.from += plan.Area.Height; whole.Height-s.from >= 1 {
		result.Cursor = p.ContinueWith(op, s.take)
	}
	return result, nil
}

func (s shot) plan(whole picture.Box, v script.View, toFile bool) picture.Plan {
	plan := picture.Plan{Area: whole, Format: picture.PNG, Limit: picture.MaxBytes}
	if s.request.Format == "jpeg" {
		plan.Format = picture.JPEG
	}
	tiles := 1.0
	if toFile {
		plan.Limit, tiles = 0, tilesPerFile
	}
	if whole == v.Viewport && s.from == 0 {
		plan.Scale = picture.Shrink(whole.Width, whole.Height)
		return plan
	}
	plan.Area.Width = min(whole.Width, widestArea)
	plan.Scale = picture.Shrink(plan.Area.Width, 0)
	plan.Area.Y += s.from
	plan.Area.Height = min(whole.Height-s.from, tiles*math.Floor(picture.MaxSide/plan.Scale))
	return plan
}

// describe says which part of the page the picture shows, and whether its pixels can be clicked.
func (s shot) describe(what string, whole picture.Box, plan picture.Plan, made picture.Picture, v script.View) string {
	shown := plan.Area
	if s.subject.Doc == nil {
		whole = v.Page
	}
	parts := []string{fmt.Sprintf("%d×%d of %s", made.Size.X, made.Size.Y, what)}
	if top := shown.Y - whole.Y; whole.Height-shown.Height >= 1 {
		parts = append(parts, fmt.Sprintf("y %.0f–%.0f of %.0f", top, top+shown.Height, whole.Height))
	}
	if left := shown.X - whole.X; whole.Width-shown.Width >= 1 {
		parts = append(parts, fmt.Sprintf("x %.0f–%.0f of %.0f", left, left+shown.Width, whole.Width))
	}
	text := strings.Join(parts, ", ") + "; pixels are not click coordinates"
	if shown == v.Viewport {
		text = strings.Replace(text, "are not click", "are click", 1)
	}
	if made.Format != plan.Format {
		text += "; JPEG, since a PNG would be too big"
	}
	if v.ScrollsInside && s.subject.Doc == nil {
		text += "; an area inside the page scrolls, and browser_scroll shows the rest of it"
	}
	return text
}

// capture takes the plan's area, unless a blocked site would be in it.
func capture(ctx context.Context, p *dom.Page, plan picture.Plan, v script.View) (picture.Picture, error) {
	onScreen := plan.Area.Intersect(v.Viewport).Pixels(1) == plan.Area.Pixels(1)
	check := func() error {
		return refuseBlockedFrames(ctx, p, func(parent *dom.Document, frameID string) bool {
			box, shown, err := frameBox(ctx, p, parent, frameID)
			// Beyond the viewport the page is laid out anew, so a frame may be anywhere.
			return err != nil || shown && (!onScreen || !box.Intersect(plan.Area).Empty())
		})
	}
	if err := check(); err != nil {
		return picture.Picture{}, err
	}
	var captures []picture.Capture
	var err error
	if onScreen {
		captures, err = captureViewport(ctx, p, plan, v)
	} else {
		captures, err = captureTiles(ctx, p, plan, v)
	}
	if err == nil {
		err = check()
	}
	if err != nil {
		return picture.Picture{}, err
	}
	return picture.Make(plan, captures...)
}

// captureViewport takes the screen as it is. A clip would have the browser resize the page before the person's eyes.
func captureViewport(ctx context.Context, p *dom.Page, plan picture.Plan, v script.View) ([]picture.Capture, error) {
	params := cdp.Params{"optimizeForSpeed": true}
	if plan.Format == picture.JPEG {
		params["format"], params["quality"] = "jpeg", 85
	}
	var reply struct{ Data []byte }
	if err := p.Root().Call(ctx, "Page.captureScreenshot", params, &reply); err != nil {
		return nil, err
	}
	// A capture of another size would be stretched to the one measured, and its pixels would miss.
	var after script.View
	main, err := p.MainDocument(ctx)
	if err == nil {
		after, err = script.MeasureView(ctx, main, false)
	}
	if err == nil && (after.Viewport.Width != v.Viewport.Width || after.Viewport.Height != v.Viewport.Height) {
		err = errResized
	}
	return []picture.Capture{{Data: reply.Data, Area: v.Viewport}}, err
}

func captureTiles(ctx context.Context, p *dom.Page, plan picture.Plan, v script.View) ([]picture.Capture, error) {
	var metrics struct {
		CSSVisualViewport struct{ Zoom float64 }
	}
	if err := p.Root().Call(ctx, "Page.getLayoutMetrics", nil, &metrics); err != nil {
		return nil, err
	}
	// A clip is measured before the display's scale but after the page's zoom.
	zoom := metrics.CSSVisualViewport.Zoom
	var captures []picture.Capture
	tile := picture.Box{X: plan.Area.X, Y: plan.Area.Y, Width: plan.Area.Width, Height: math.Floor(picture.MaxSide / plan.Scale)}
	for ; !tile.Intersect(plan.Area).Empty(); tile.Y += tile.Height {
		area := tile.Intersect(plan.Area)
		inPage := area.Moved(-v.Page.X, -v.Page.Y)
		params := cdp.Params{"optimizeForSpeed": true, "captureBeyondViewport": true, "clip": cdp.Params{
			"x": inPage.X * zoom, "y": inPage.Y * zoom, "width": area.Width * zoom, "height": area.Height * zoom, "scale": plan.Scale / v.Density,
		}}
		var reply struct{ Data []byte }
		if err := p.Root().Call(ctx, "Page.captureScreenshot", params, &reply); err != nil {
			return nil, err
		}
		captures = append(captures, picture.Capture{Data: reply.Data, Area: area})
	}
	return captures, nil
}
