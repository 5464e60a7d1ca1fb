package main

import (
	"encoding/json"
	"time"
)

// floor is the least that the browser needs for each step: bare DevTools commands, one after
// another, with no checks.
type floor struct{ *stage }

func driveFloor(s *stage, _ command) driver { return floor{s} }

func (d floor) timed() func() {
	begun := time.Now()
	return func() { d.meter.elapsed += time.Since(begun) }
}

func (d floor) navigate(url string) {
	defer d.timed()()
	d.cdp(d.session, "Page.navigate", object{"url": url}, nil)
	d.eval(pageLoaded)
}

func (d floor) snapshot() string { return d.evaluate("document.body.innerText") }

// ref is the centre of the probe's button, which stays in one place.
func (d floor) ref(_, _, _ string) string {
	return d.eval(`(r => ({x: r.x + r.width / 2, y: r.y + r.height / 2}))(document.getElementById("probe-button").getBoundingClientRect())`)
}

func (d floor) click(ref string) {
	event := object{"button": "left", "clickCount": 1}
	d.check(json.Unmarshal([]byte(ref), &event))
	defer d.timed()()
	for _, event["type"] = range []string{"mousePressed", "mouseReleased"} {
		d.cdp(d.session, "Input.dispatchMouseEvent", event, nil)
	}
}

func (d floor) typeKeys(_, text string) {
	defer d.timed()()
	for _, key := range text {
		d.cdp(d.session, "Input.dispatchKeyEvent", object{"type": "keyDown", "key": string(key), "text": string(key)}, nil)
		d.cdp(d.session, "Input.dispatchKeyEvent", object{"type": "keyUp", "key": string(key)}, nil)
	}
}

func (d floor) evaluate(expression string) string {
	defer d.timed()()
	return d.eval(expression)
}

func (d floor) screenshot() string {
	defer d.timed()()
	var shot struct{ Data []byte }
	d.cdp(d.session, "Page.captureScreenshot", object{"optimizeForSpeed": true}, &shot)
	d.expect(len(shot.Data) > 0, "the screenshot is empty")
	return "image/png"
}
