package act

import (
	"context"
	"slices"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/page/session"
)

type window struct {
	ID      int
	State   string
	Focused bool
}

// askWindows lets the answer travel while the action aims.
func (a *Action) askWindows() {
	if a.windows == nil {
		a.windows = a.Page.Browser().Start("windows.getAll")
	}
}

// keepWindowBack comes before a mouse press. A press in a window's front tab activates the window,
// and restores it if it is minimised; a press in any other tab does neither.
func (a *Action) keepWindowBack() {
	if a.restoreWindow != nil {
		return
	}
	a.restoreWindow = func(context.Context) {}
	a.askWindows()
	link, ctx := a.Page.Browser(), a.Op.Ctx()
	var all []window
	if a.windows.Wait(ctx, &all) != nil || len(all) == 1 && all[0].State != "minimized" {
		return
	}
	tab, err := link.Tab(ctx, a.Page.ID())
	own := slices.IndexFunc(all, func(w window) bool { return w.ID == tab.WindowID })
	if err != nil || !tab.Active || own < 0 {
		return
	}
	if all[own].State == "minimized" {
		a.stepBehindBlankTab(tab)
	} else if focused := slices.IndexFunc(all, func(w window) bool { return w.Focused }); focused >= 0 && focused != own {
		a.restoreWindow = func(ctx context.Context) {
			// A window that the page has just opened keeps the focus, as it would for a person.
			var now window
			if link.Call(ctx, "windows.get", &now, tab.WindowID) == nil && now.Focused {
				link.Fire("windows.update", all[focused].ID, struct {
					Focused bool `json:"focused"`
				}{true})
			}
		}
	}
}

// stepBehindBlankTab is for a minimised window, where nobody sees the other tab.
func (a *Action) stepBehindBlankTab(tab cdp.Tab) {
	link := a.Page.Browser()
	// The blank tab's id must be learnt even if the call is cancelled, or the tab would stay.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), settleCap)
	defer cancel()
	var blank cdp.Tab
	// A tab that is created active restores the window too, unlike one that is made active afterwards.
	create := cdp.TabChange{URL: "about:blank", WindowID: tab.WindowID, Active: new(false)}
	if link.Call(ctx, "tabs.create", &blank, create) != nil || blank.WindowID != tab.WindowID {
		link.Fire("tabs.remove", blank.ID)
		return
	}
	_ = link.Call(ctx, "tabs.update", nil, blank.ID, cdp.TabChange{Active: new(true)}) // At worst the window shows.
	a.restoreWindow = func(ctx context.Context) {
		if now, err := link.Tab(ctx, blank.ID); err == nil && now.Active {
			link.Fire("tabs.update", a.Page.ID(), cdp.TabChange{Active: new(true)})
		}
		_ = link.Call(ctx, "tabs.remove", nil, blank.ID) // The person may have closed it.
	}
}

func (a *Action) putWindowBack() {
	if a.restoreWindow != nil {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), session.Grace)
		defer cancel()
		a.restoreWindow(ctx)
	} else if a.windows != nil {
		ctx, cancel := context.WithTimeout(a.Op.Ctx(), time.Millisecond)
		defer cancel()
		_ = a.windows.Wait(ctx, nil) // This frees a question that was never needed.
	}
}
