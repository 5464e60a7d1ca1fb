package read

import (
	"context"
	"errors"
	"strings"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/picture"
)

const mostLabels = 300

// reveal scrolls an element into view, and returns its box in the tab's viewport, its name, and the way back.
func reveal(ctx context.Context, p *dom.Page, subject dom.Element) (box picture.Box, mention string, restore func(), err error) {
	holders := []*dom.Document{subject.Doc}
	restore = func() {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), session.Grace)
		defer cancel()
		for _, doc := range holders {
			p.Browser().Dropped("restoring the scroll position", script.PutBack(ctx, doc))
		}
	}
	// Scrolling to an element also scrolls the documents around its own.
	for doc := subject.Doc; doc.ParentID != ""; {
		parent, err := doc.Parent(ctx)
		if err == nil {
			err = script.RememberAroundFrame(ctx, parent, doc.FrameID)
		}
		if err != nil {
			return box, "", restore, err
		}
		doc, holders = parent, append(holders, parent)
	}
	revealed, err := script.Reveal(ctx, subject.Doc, subject.ID)
	if err != nil {
		return box, "", restore, err
	}
	box, mention = revealed.Box, subject.Doc.Render(revealed.Mention)
	for i, parent := range holders[1:] {
		if err == nil {
			box, err = script.SettledBoxFromFrame(ctx, parent, holders[i].FrameID, box)
		}
	}
	if revealed.Clipped {
		mention = "the unclipped part of " + mention
	}
	return box, mention, restore, err
}

// frameBox is where a frame shows in the tab's viewport.
func frameBox(ctx context.Context, p *dom.Page, parent *dom.Document, frameID string) (box picture.Box, shown bool, err error) {
	const anywhere = 1e7
	box = picture.Box{X: -anywhere, Y: -anywhere, Width: 2 * anywhere, Height: 2 * anywhere}
	for doc := parent; doc != nil && err == nil && !box.Empty(); {
		doc.LearnFrames(ctx)
		if box, err = script.BoxFromFrame(ctx, doc, frameID, box); err == nil {
			frameID = doc.FrameID
			doc, err = doc.Parent(ctx)
		}
	}
	return box, !box.Empty(), err
}

// refuseBlockedFrames fails if the user's site rules exclude the tab, or a frame that would show.
func refuseBlockedFrames(ctx context.Context, p *dom.Page, wouldShow func(parent *dom.Document, frameID string) bool) error {
	if !p.Browser().Rules().Active() {
		return nil
	}
	blocked := map[string]bool{}
	for _, id := range p.FrameIDs() {
		limited, cancel := context.WithTimeout(ctx, dom.FrameTimeout)
		state, err := p.AllowedFrame(limited, id)
		cancel()
		// A frame that does not say where it is may be anywhere.
		if blocked[id] = broker.HasCode(err, broker.Denied) || session.IsTimeout(err); !blocked[id] || blocked[state.ParentID] {
			continue
		}
		if state.ParentID == "" {
			return err
		}
		parent, err := p.DocumentOf(ctx, state.ParentID)
		if errors.Is(err, session.ErrDocumentGone) || err == nil && !wouldShow(parent, id) {
			continue
		}
		return broker.Errorf(broker.Denied,
			"the picture would show a frame whose site the user's rules block. Use browser_snapshot, or picture a part of the viewport without it.")
	}
	return nil
}

// labelsIn finds the controls that show in an area of the tab's viewport, and lists them.
func labelsIn(ctx context.Context, p *dom.Page, main *dom.Document, area picture.Box) (labels []picture.Label, legend string, err error) {
	var lines lineWriter
	var collect func(ctx context.Context, doc *dom.Document, area picture.Box) ([]picture.Label, error)
	collect = func(ctx context.Context, doc *dom.Document, area picture.Box) (labels []picture.Label, err error) {
		doc.LearnFrames(ctx)
		doc.LearnListeners(ctx)
		markers, err := script.Markers(ctx, doc, area, mostLabels)
		for _, m := range markers {
			if m.Frame == "" {
				line := doc.Render(m.Mention)
				lines.add(line)
				ref := strings.TrimSuffix(line[strings.LastIndexByte(line, '[')+1:], "]")
				labels = append(labels, picture.Label{Text: ref, Box: m.Box})
				continue
			}
			lines.add(intoFrame(ctx, p, m.Frame, func(ctx context.Context, inner *dom.Document) error {
				found, err := collect(ctx, inner, picture.Box{})
				if err == nil && len(found) > 0 {
					found, err = script.LabelsFromFrame(ctx, doc, m.Frame, found)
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
