package reading

import (
	"bytes"
	"image"
	_ "image/jpeg"
	_ "image/png"
	"math"
	"os"
	"path/filepath"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/e2e/harness"
)

const redButton = `<body style="margin:0;height:3000px"><button id="red" aria-label="Red" onclick="window.hit = true"
	style="position:absolute;left:300px;top:220px;width:40px;height:20px;border:0;background:red"></button>`

func decoded(t *testing.T, data []byte) image.Image {
	t.Helper()
	picture, _, err := image.Decode(bytes.NewReader(data))
	if err != nil {
		t.Fatal(err)
	}
	return picture
}

func shoot(t *testing.T, tab *harness.Tab, with args) (image.Image, harness.Result) {
	t.Helper()
	result := tab.Try("browser_screenshot", with)
	if result.Image == nil {
		t.Fatal("there is no image")
	}
	picture := decoded(t, result.Image.Data)
	if size := picture.Bounds().Size(); max(size.X, size.Y) > 2000 || len(result.Image.Data) > 700_000 {
		t.Fatalf("the image is %v in %d bytes", size, len(result.Image.Data))
	}
	return picture, result
}

func redPart(picture image.Image) (part image.Rectangle) {
	bounds := picture.Bounds()
	for y := range bounds.Dy() {
		for x := range bounds.Dx() {
			if r, g, b, _ := picture.At(x, y).RGBA(); r > 0xe800 && g < 0x6000 && b < 0x6000 {
				part = part.Union(image.Rect(x, y, x+1, y+1))
			}
		}
	}
	return part
}

func near(t *testing.T, got, want image.Rectangle) {
	t.Helper()
	if !got.In(want.Inset(-1)) || !want.Inset(1).In(got) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func clickRed(t *testing.T, tab *harness.Tab, picture image.Image) {
	t.Helper()
	red := redPart(picture)
	tab.Call("browser_click", args{"x": (red.Min.X + red.Max.X) / 2, "y": (red.Min.Y + red.Max.Y) / 2})
	tab.Expect("window.hit", true)
}

func TestPixelsAreCSSPixelsAtAnyZoomAndDisplayScale(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Flags: []string{"--force-device-scale-factor=1.5"}})
	withoutBar := w.OpenHTML("").Eval("innerHeight")
	for _, zoom := range []float64{1, 1.25, 0.8} {
		tab := w.OpenHTML(redButton + `<div style="position:absolute;top:2500px;left:50px;width:60px;height:30px;background:red" id="far"></div>`)
		if err := w.Browser.InWorker("chrome.tabs.setZoom("+harness.JSON(tab.ID)+","+harness.JSON(zoom)+")", nil); err != nil {
			t.Fatal(err)
		}
		tab.WaitFor("Math.abs(devicePixelRatio - " + harness.JSON(1.5*zoom) + ") < 0.01")
		tab.Eval("scrollTo(0, 100)")
		// The debugger's bar takes its room a moment after attaching.
		tab.Call("browser_snapshot", nil)
		tab.WaitFor("Math.round(innerHeight * " + harness.JSON(zoom) + ") <= " + harness.JSON(withoutBar) + " - 55")
		picture, result := shoot(t, tab, nil)
		harness.Contains(t, result.Text, "are click coordinates")
		tab.Expect("[innerWidth, innerHeight]", []int{picture.Bounds().Dx(), picture.Bounds().Dy()})
		near(t, redPart(picture), image.Rect(300, 120, 340, 140))
		clickRed(t, tab, picture)
		for target, want := range map[string]image.Rectangle{"#red": image.Rect(0, 0, 40, 20), "#far": image.Rect(0, 0, 60, 30)} {
			picture, _ = shoot(t, tab, args{"target": target})
			near(t, picture.Bounds(), want)
			near(t, redPart(picture), want)
		}
		picture, _ = shoot(t, tab, args{"fullPage": true})
		near(t, redPart(picture), image.Rect(300, 220, 340, 240))
		tab.Expect("Math.round(scrollY)", 100)
	}
}

func TestAHugeViewportShrinksTogetherWithItsCoordinates(t *testing.T) {
	tab := harness.NewPrivate(t, harness.Options{Flags: []string{"--window-size=3000,1000"}}).OpenHTML(redButton)
	picture, _ := shoot(t, tab, nil)
	if width := tab.Eval("innerWidth").(float64); width <= 2000 || picture.Bounds().Dx() != 2000 || math.Abs(float64(redPart(picture).Min.X)-300*2000/width) > 1 {
		t.Errorf("a viewport %v wide gave %v, with the button at %v", width, picture.Bounds(), redPart(picture))
	}
	clickRed(t, tab, picture)
}

func TestATargetIsCutOutOfFramesAndScrolledAreas(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenBackground(w.Site.Page(`<div style="height:1500px"></div><div id="area" style="height:200px;overflow:auto"><div style="height:700px"></div>
		<iframe width=500 style="border:7px solid" src="` + harness.CrossSite(w.Site.Page(redButton)) + `"></iframe></div>`))
	picture, result := shoot(t, tab, args{"target": "#red"})
	harness.Contains(t, result.Text, "not click coordinates")
	near(t, picture.Bounds(), image.Rect(0, 0, 40, 20))
	near(t, redPart(picture), picture.Bounds())
	tab.Expect("[scrollY, area.scrollTop]", []int{0, 0})
}

func TestALongPageComesOneTileACall(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML(`<body style="margin:0"><div style="height:4400px"></div><div style="height:100px;width:100px;background:red"></div>`)
	var height int
	var red image.Rectangle
	for call := (args{"fullPage": true}); ; {
		picture, result := shoot(t, tab, call)
		harness.Contains(t, result.Text, "of 4500", "not click coordinates")
		red = red.Union(redPart(picture).Add(image.Pt(0, height)))
		height += picture.Bounds().Dy()
		_, _, cursor := split(result.Text)
		if cursor == "" {
			break
		}
		call = args{"cursor": cursor}
	}
	if want := image.Rect(0, 4400, 100, 4500); height != 4500 || red != want {
		t.Errorf("the tiles are %d high, with the mark at %v", height, red)
	}
	tab.Fail(broker.BadArgument, "browser_screenshot", args{"cursor": "nonsense"})

	path := filepath.Join(w.WorkDir, "page.png")
	tab.Call("browser_screenshot", args{"fullPage": true, "path": path})
	saved, _ := os.ReadFile(path)
	near(t, redPart(decoded(t, saved)), red)
}

func TestAnnotateDrawsOnTheImageAndNotOnThePage(t *testing.T) {
	w := harness.New(t)
	frame := harness.CrossSite(w.Site.Page(`<body style="margin:0"><a href="/x" style="display:block;margin:40px;width:80px;height:30px"></a>`))
	tab := w.OpenHTML(redButton + `<iframe src="` + frame + `" style="position:absolute;left:400px;top:0;border:0"></iframe>
		<button style="position:absolute;top:2500px">Far</button><button>Covered</button><div style="position:absolute;inset:0 auto auto 0;width:200px;height:99px;background:#fff"></div>
		<script>window.touched = 0; new MutationObserver(() => touched++).observe(document, {subtree: true, childList: true, attributes: true})</script>`)
	tab.Eval("touched = 0")
	bare, _ := shoot(t, tab, nil)
	marked, result := shoot(t, tab, args{"annotate": true})
	for _, corner := range []image.Point{{339, 239}, {519, 69}} {
		if marked.At(corner.X, corner.Y) == bare.At(corner.X, corner.Y) {
			t.Errorf("the control that ends at %v has no outline", corner)
		}
	}
	harness.Lacks(t, result.Text, "Far", "Covered")
	tab.Expect("touched", 0)
	tab.Call("browser_click", args{"target": harness.Ref(t, result.Text, "button", "Red")})
	tab.Expect("window.hit", true)
}

func TestAPNGThatIsTooBigBecomesAJPEG(t *testing.T) {
	tab := harness.New(t).OpenHTML(`<canvas id="noise" width=1000 height=700></canvas><script>
		const pixels = new ImageData(1000, 700);
		for (let at = 0; at < pixels.data.length; at += 56000) crypto.getRandomValues(pixels.data.subarray(at, at + 56000));
		noise.getContext("2d").putImageData(pixels, 0, 0)</script>`)
	picture, result := shoot(t, tab, nil)
	harness.Contains(t, result.Image.MIMEType+result.Text, "image/jpeg", "JPEG")
	tab.Expect("innerWidth", picture.Bounds().Dx())
	tab.Eval("noise.remove()")
	for format, want := range map[string]string{"png": "image/png", "jpeg": "image/jpeg"} {
		_, result = shoot(t, tab, args{"format": format})
		same(t, result.Image.MIMEType, want)
	}
}

func TestAPDFIsSavedToItsPath(t *testing.T) {
	w := harness.New(t)
	tab := w.OpenHTML("<h1>Счёт 81</h1>")
	harness.Contains(t, tab.Fail(broker.BadArgument, "browser_screenshot", args{"format": "pdf"}), "path")
	path := filepath.Join(w.WorkDir, "счёт.pdf")
	tab.Call("browser_screenshot", args{"format": "pdf", "path": path})
	if saved, err := os.ReadFile(path); err != nil || !bytes.HasPrefix(saved, []byte("%PDF")) || !bytes.Contains(saved, []byte("%%EOF")) {
		t.Errorf("that is no whole PDF: %v", err)
	}
}

func TestABlockedSitesFrameIsNeverPictured(t *testing.T) {
	w := harness.New(t)
	w.Configure(args{"blockedSites": []string{"bank.test"}})
	nest := harness.CrossSite(w.Site.Page(`<iframe src="` + harness.OnHost("bank.test", w.Site.Page("balance")) + `"></iframe>`))
	tab := w.OpenHTML(redButton + `<iframe id="nest" style="position:absolute;top:1500px" src="` + nest + `"></iframe>`)
	shoot(t, tab, nil)
	tab.Fail(broker.Denied, "browser_screenshot", args{"fullPage": true})
	tab.Fail(broker.Denied, "browser_screenshot", args{"target": "#nest"})
	tab.Fail(broker.Denied, "browser_screenshot", args{"format": "pdf", "path": filepath.Join(w.WorkDir, "a.pdf")})
	tab.Eval("scrollTo(0, 1400)")
	tab.Fail(broker.Denied, "browser_screenshot", nil)
}

func TestABackgroundTabOfARealWindowIsPicturedAndPrinted(t *testing.T) {
	w := harness.NewPrivate(t, harness.Options{Headed: true})
	tab := w.OpenBackground(w.Site.Page(redButton))
	for _, with := range []args{nil, {"fullPage": true}} {
		picture, _ := shoot(t, tab, with)
		near(t, redPart(picture), image.Rect(300, 220, 340, 240))
	}
	tab.Call("browser_screenshot", args{"format": "pdf", "path": filepath.Join(w.WorkDir, "page.pdf")})
}
