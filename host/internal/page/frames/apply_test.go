package frames

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
)

func play(t *testing.T, tree *Tree, sessionID, method, params string) []string {
	t.Helper()
	event, err := cdp.ParseEvent(method, json.RawMessage(params))
	if err != nil || event == nil {
		t.Fatalf("%s: %v, %v", method, event, err)
	}
	return tree.Apply(sessionID, event, time.Unix(1, 0))
}

// nested is main > child > grandchild, the last of them blank.
func nested() *Tree {
	tree := NewTree("ours")
	tree.Learn("", cdp.FrameTree{Frame: cdp.Frame{ID: "main", URL: "https://a.example/"}, ChildFrames: []cdp.FrameTree{{
		Frame:       cdp.Frame{ID: "child", ParentID: "main", URL: "https://b.example/"},
		ChildFrames: []cdp.FrameTree{{Frame: cdp.Frame{ID: "grandchild", ParentID: "child", URL: "about:blank"}}},
	}}})
	return tree
}

func world(id int, origin string) string {
	return fmt.Sprintf(`{"context":{"id":%d,"uniqueId":"w%[1]d","origin":%q,"auxData":{"frameId":"child"}}}`, id, origin)
}

func TestWhichDocumentsAnEventEnds(t *testing.T) {
	const all = "main child grandchild"
	for name, c := range map[string]struct{ method, params, ended, left string }{
		"a navigation":            {"Page.frameNavigated", `{"frame":{"id":"main"}}`, "grandchild child main", "main"},
		"a return from the cache": {"Page.frameNavigated", `{"frame":{"id":"main"},"type":"BackForwardCacheRestore"}`, "main", all},
		"a new fragment":          {"Page.navigatedWithinDocument", `{"frameId":"main","url":"https://a.example/#x"}`, "", all},
		"a removed frame":         {"Page.frameDetached", `{"frameId":"child","reason":"remove"}`, "grandchild child", "main"},
		"a change of process":     {"Page.frameDetached", `{"frameId":"child","reason":"swap"}`, "", all},
	} {
		tree := nested()
		ended := strings.Join(play(t, tree, "", c.method, c.params), " ")
		if left := strings.Join(tree.IDs(), " "); ended != c.ended || left != c.left {
			t.Errorf("%s ended %q and left %q", name, ended, left)
		}
	}
}

func TestABlankFrameBelongsToItsParentsSite(t *testing.T) {
	if site := nested().SiteOf("grandchild"); site != "https://b.example/" {
		t.Error(site)
	}
}

func TestAFrameKeepsTheWorldThatHasOurScript(t *testing.T) {
	tree := nested()
	want := func(uniqueID string) {
		t.Helper()
		if f, _ := tree.Get("child"); f.World.UniqueID != uniqueID {
			t.Fatalf("the world is %q, not %q", f.World.UniqueID, uniqueID)
		}
	}
	play(t, tree, "", "Runtime.executionContextCreated", world(1, "chrome-extension://other"))
	want("")
	play(t, tree, "", "Runtime.executionContextCreated", world(2, "chrome-extension://ours"))
	play(t, tree, "", "Runtime.executionContextCreated", world(3, "chrome-extension://ours"))
	want("w3")
	tree.Update("child", func(f *Frame) { f.Installed = true })
	play(t, tree, "", "Runtime.executionContextCreated", world(4, "chrome-extension://ours"))
	want("w3")
	play(t, tree, "elsewhere", "Runtime.executionContextsCleared", `{}`)
	want("w3")
	play(t, tree, "", "Runtime.executionContextDestroyed", `{"executionContextUniqueId":"w3"}`)
	want("")
}

func TestAFrameThatMovesToAnotherProcessLeavesItsWorldsAndAddress(t *testing.T) {
	tree := nested()
	play(t, tree, "", "Runtime.executionContextCreated", world(1, "chrome-extension://ours"))
	play(t, tree, "", "Target.attachedToTarget", `{"sessionId":"s","targetInfo":{"targetId":"child"}}`)
	if f, _ := tree.Get("child"); f != (Frame{ID: "child", ParentID: "main", SessionID: "s", Placed: true}) {
		t.Errorf("%+v", f)
	}
	// A session's top frame may be described with no parent, and must not pass for the main one.
	tree.Learn("s", cdp.FrameTree{Frame: cdp.Frame{ID: "child", URL: "https://c.example/"}})
	if f, _ := tree.Get("child"); tree.MainID() != "main" || f.URL != "https://c.example/" {
		t.Errorf("main is %s, and the child %+v", tree.MainID(), f)
	}
}
