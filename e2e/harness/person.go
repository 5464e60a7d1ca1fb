package harness

import (
	"fmt"
	"strings"
)

// Person works a tab with the mouse and the keys, around the product. A selector may end in | and the text of the one element that is meant.
type Person struct{ *Tab }

func elementAt(selector string) string {
	css, text, byText := strings.Cut(selector, "|")
	if !byText {
		return fmt.Sprintf("document.querySelector(%s)", JSON(css))
	}
	return fmt.Sprintf("[...document.querySelectorAll(%s)].findLast((node) => node.checkVisibility() && node.innerText.trim() === %s)", JSON(css), JSON(text))
}

// WaitText waits until an element shows a text.
func (p Person) WaitText(selector, part string) {
	p.world.t.Helper()
	p.WaitFor(fmt.Sprintf(`((node) => node?.checkVisibility() && node.innerText.includes(%s))(%s)`, JSON(part), elementAt(selector)))
}

// Point is where the mouse is.
type Point struct{ X, Y float64 }

// Mouse is the parameters of an event of the left button there.
func (at Point) Mouse(kind string) Args {
	return Args{"type": kind, "x": at.X, "y": at.Y, "button": "left", "clickCount": 1}
}

// MouseDown presses an element once it is drawn, enabled and at rest.
func (p Person) MouseDown(selector string) (at Point) {
	p.world.t.Helper()
	p.WaitFor(`(async (element) => {
		if (!element || element.disabled) return false;
		element.scrollIntoView({block: "nearest"});
		const middle = ({x, y, width, height}) => ({x: x + width / 2, y: y + height / 2});
		const before = middle(element.getBoundingClientRect());
		for (const _ of [1, 2]) await new Promise(requestAnimationFrame);
		window.aim = middle(element.getBoundingClientRect());
		const moves = ({effect, playState}) => playState === "running" && effect.target.contains(element);
		if (document.getAnimations().some(moves) || !element.parentElement.checkVisibility({opacityProperty: true})) return false;
		return aim.y === before.y && element.contains(document.elementFromPoint(aim.x, aim.y));
	})(` + elementAt(selector) + `)`)
	p.EvalInto("aim", &at)
	p.CDP("Input.dispatchMouseEvent", at.Mouse("mousePressed"), nil)
	return at
}

// MouseUp does not wait, since a click that closes its window or opens a dialog is never acknowledged.
func (p Person) MouseUp(at Point) {
	go func() { _ = p.TryCDP("Input.dispatchMouseEvent", at.Mouse("mouseReleased"), nil) }()
}

// Click returns once the page has had the click.
func (p Person) Click(selector string) {
	p.world.t.Helper()
	p.CDP("Input.dispatchMouseEvent", p.MouseDown(selector).Mouse("mouseReleased"), nil)
}

// ClickAndAgree is Click for an element that asks a question first.
func (p Person) ClickAndAgree(selector string) {
	p.world.t.Helper()
	p.CDP("Page.enable", nil, nil)
	opened := p.world.Browser.Expect(p.session, "Page.javascriptDialogOpening")
	p.MouseUp(p.MouseDown(selector))
	p.await(opened)
	p.CDP("Page.handleJavaScriptDialog", Args{"accept": true}, nil)
}

// Press presses a key by its name or its character.
func (p Person) Press(key string) {
	p.world.t.Helper()
	code, text := map[string]int{"Tab": 9, "Enter": 13, "Escape": 27, " ": 32, "ArrowRight": 39, "ArrowDown": 40}[key], key
	if len([]rune(key)) > 1 {
		text = map[string]string{"Enter": "\r"}[key]
	}
	p.CDP("Input.dispatchKeyEvent", Args{"type": "keyDown", "key": key, "windowsVirtualKeyCode": code, "text": text}, nil)
	p.CDP("Input.dispatchKeyEvent", Args{"type": "keyUp", "key": key, "windowsVirtualKeyCode": code}, nil)
}

// Type presses a key for each character.
func (p Person) Type(text string) {
	p.world.t.Helper()
	for _, character := range text {
		p.Press(string(character))
	}
}

// Write clicks a field, and types over what it holds.
func (p Person) Write(selector, text string) {
	p.world.t.Helper()
	p.Click(selector)
	p.CDP("Input.dispatchKeyEvent", Args{"type": "keyDown", "key": "a", "code": "KeyA", "modifiers": 2, "commands": []string{"selectAll"}}, nil)
	p.Type(text)
}

// TabTo presses Tab until an element has the focus.
func (p Person) TabTo(selector string) {
	p.world.t.Helper()
	for range 40 {
		if p.Press("Tab"); p.Eval("document.activeElement === "+elementAt(selector)) == true {
			return
		}
	}
	p.world.t.Fatalf("the Tab key never reaches %s", selector)
}

// GiveFile answers the chooser of a file input.
func (p Person) GiveFile(selector, path string) {
	p.world.t.Helper()
	var found struct{ Result struct{ ObjectID string } }
	p.CDP("Runtime.evaluate", Args{"expression": elementAt(selector)}, &found)
	p.CDP("DOM.setFileInputFiles", Args{"objectId": found.Result.ObjectID, "files": []string{path}}, nil)
}
