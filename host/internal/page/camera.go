package page

import (
	"context"
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/picture"
)

const mostLabels = 300

// reveal scrolls an element into view, and returns its box in the tab's viewport, its name, and the way back.
func (t *Tab) reveal(ctx context.Context, subject element) (box picture.Box, mention string, restore func(), err error) {
	holders := []*document{subject.doc}
	restore = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), Grace)
		defer cancel()
		for _, doc := range holders {
			_ = doc.call(ctx, "camera.putBack", nil)
		}
	}
	// Scrolling to an element also scrolls the documents around its own.
	for doc := subject.doc; doc.parentID != ""; {
		parent, err := doc.parent(ctx)
		if err == nil {
			err = parent.call(ctx, "camera.rememberAroundFrame", nil, doc.frameID)
		}
		if err != nil {
			return box, "", restore, err
		}
		doc, holders = parent, append(holders, parent)
	}
	var revealed struct {
		Box     picture.Box
		Mention string
		Clipped bool
	}
	if err := subject.doc.call(ctx, "camera.reveal", &revealed, subject.id); err != nil {
		return box, "", restore, err
	}
	box, mention = revealed.Box, subject.doc.render(revealed.Mention)
	for i, parent := range holders[1:] {
		if err == nil {
			err = parent.call(ctx, "camera.settledFromFrame", &box, holders[i].frameID, box)
		}
	}
	if revealed.Clipped {
		mention = "the unclipped part of " + mention
	}
	return box, mention, restore, err
}

// frameBox is where a frame shows in the tab's viewport.
func (t *Tab) frameBox(ctx context.Context, parent *document, frameID string) (box picture.Box, shown bool, err error) {
	const anywhere = 1e7
	box = picture.Box{X: -anywhere, Y: -anywhere, Width: 2 * anywhere, Height: 2 * anywhere}
	for doc := parent; doc != nil && err == nil && !box.Empty(); {
		doc.learnFrames(ctx)
		if err = doc.call(ctx, "camera.fromFrame", &box, frameID, box); err == nil {
			frameID = doc.frameID
			doc, err = doc.parent(ctx)
		}
	}
	return box, !box.Empty(), err
}

// refuseBlockedFrames fails if the user's site rules exclude the tab, or a frame that would show.
func (t *Tab) refuseBlockedFrames(ctx context.Context, wouldShow func(parent *document, frameID string) bool) error {
	if !t.browser.Rules().Active() {
		return nil
	}
	blocked := map[string]bool{}
	for _, id := range t.frameIDs() {
		limited, cancel := context.WithTimeout(ctx, frameTimeout)
		state, err := t.frameState(limited, id)
		cancel()
		// A frame that does not say where it is may be anywhere.
		if blocked[id] = broker.HasCode(err, broker.Denied) || isTimeout(err); !blocked[id] || blocked[state.parentID] {
			continue
		}
		if state.parentID == "" {
			return err
		}
		parent, err := t.documentOf(ctx, state.parentID)
		if errors.Is(err, errDocumentGone) || err == nil && !wouldShow(parent, id) {
			continue
		}
		return broker.Errorf(broker.Denied,
			"the picture would show a frame whose site the user's rules block. Use browser_snapshot, or picture a part of the viewport without it.")
	}
	return nil
}

// marker is a control or a frame that shows in a document.
type marker struct {
	Mention string
	Box     picture.Box
	Frame   string
}

// labelsIn finds the controls that show in an area of the tab's viewport, and lists them.
func (t *Tab) labelsIn(ctx context.Context, main *document, area picture.Box) (labels []picture.Label, legend string, err error) {
	var lines lineWriter
	var collect func(ctx context.Context, doc *document, area picture.Box) ([]picture.Label, error)
	collect = func(ctx context.Context, doc *document, area picture.Box) (labels []picture.Label, err error) {
		doc.learnFrames(ctx)
		doc.learnListeners(ctx)
		var markers []marker
		err = doc.call(ctx, "camera.markers", &markers, area, mostLabels)
		for _, m := range markers {
			if m.Frame == "" {
				line := doc.render(m.Mention)
				lines.add(line)
				ref := strings.TrimSuffix(line[strings.LastIndexByte(line, '[')+1:], "]")
				labels = append(labels, picture.Label{Text: ref, Box: m.Box})
				continue
			}
			lines.add(t.intoFrame(ctx, m.Frame, func(ctx context.Context, inner *document) error {
				found, err := collect(ctx, inner, picture.Box{})
				if err == nil && len(found) > 0 {
					err = doc.call(ctx, "camera.labelsFromFrame", &found, m.Frame, found)
					labels = append(labels, found...)
				}
				return err
			}))
		}
		return labels, err
	}
	labels, err = collect(ctx, main, area)
	return labels, lines.take(), err
}
