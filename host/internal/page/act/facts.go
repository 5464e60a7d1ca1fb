package act

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/logs"
	"yandex-browser-mcp/host/internal/page/act/report"
	"yandex-browser-mcp/host/internal/page/dom"
	"yandex-browser-mcp/host/internal/page/script"
	"yandex-browser-mcp/host/internal/page/session"
	"yandex-browser-mcp/host/internal/pagetext"
)

const longestException = 200

// report words what followed from the action, and notes in shown the changes that it lists.
func (a *Action) report(reports []frameReport, shown map[*dom.Document][]int, succeeded bool) broker.Result {
	effects := a.Effects()
	facts := report.Facts{
		Navigation: a.navigation(effects), Exceptions: a.exceptions(effects), Changes: changesOf(reports),
		AskedServer: effects.AskedForData, InBatch: a.Op.Batch != nil, OnCanvas: a.onCanvas,
		Unchanged: succeeded && len(reports) > 0 && len(a.Notes) == 0,
	}
	if dialog := a.Page.Dialog(); dialog != nil {
		facts.Dialog = dialog.String()
	} else {
		facts.Pending = a.pending(effects)
	}
	facts.ChooserHeld = effects.Chooser != nil && a.Op.Tool != broker.Upload{}.Tool()
	for _, failed := range effects.Failures {
		facts.Failed = append(facts.Failed, a.Page.ShowRequest(failed.Method, failed.URL)+" "+pagetext.Harmless(failed.How))
	}
	a.followUp(effects, &facts)
	for _, frame := range reports {
		facts.StillChanging = facts.StillChanging || !frame.Calm
		facts.Unchanged = facts.Unchanged && !frame.Changed
	}
	lines, ids := facts.Lines()
	for i, frame := range reports {
		shown[frame.Doc] = ids[i]
	}
	return broker.Result{
		Summary: a.Summary, Body: strings.Join(slices.Concat(a.Notes, lines), "\n"),
		Messages: messagesOf(reports, facts), AsAsked: a.Summary == a.asked,
	}
}

func changesOf(reports []frameReport) (all []report.Changes) {
	for _, frame := range reports {
		changes := report.Changes{More: frame.More, GoneCount: frame.Removed, View: frame.View, Partial: frame.Partial, Render: frame.Doc.Render}
		for _, change := range frame.Changes {
			if change.Kind == script.Removed {
				changes.Gone = append(changes.Gone, change.Text)
			} else {
				changes.Present = append(changes.Present, report.Change{ID: change.ID, Rank: change.Rank, Line: change.Line()})
			}
		}
		all = append(all, changes)
	}
	return all
}

func messagesOf(reports []frameReport, facts report.Facts) (messages []broker.Message) {
	for _, frame := range reports {
		for _, change := range frame.Changes {
			if change.Tone != "" {
				messages = append(messages, broker.Message{Kind: broker.MessageKind(change.Tone), Text: pagetext.Harmless(change.Words)})
			}
		}
	}
	for _, text := range facts.Exceptions {
		messages = append(messages, broker.Message{Kind: broker.MessageException, Text: text})
	}
	for _, text := range facts.Failed {
		messages = append(messages, broker.Message{Kind: broker.MessageFailedRequest, Text: text})
	}
	return messages
}

// exceptions are shown as the log would show them.
func (a *Action) exceptions(effects session.Effects) (texts []string) {
	if len(effects.Exceptions) == 0 {
		return nil
	}
	view := logs.View{Allows: a.Page.Browser().Rules().Allows, Secrets: a.Page.Passwords(a.Op.Ctx())}
	for _, thrown := range effects.Exceptions {
		text := view.Exception(thrown.Text, thrown.Site, thrown.Source)
		if text = pagetext.Harmless(report.Shorten(text, longestException)); text != "" && !slices.Contains(texts, text) {
			texts = append(texts, text)
		}
	}
	return texts
}

func (a *Action) navigation(effects session.Effects) *report.Navigation {
	browser, url := a.Page.Browser(), a.Page.URL()
	if !a.Page.Attached() || !effects.Committed && url == effects.URLBefore {
		return nil
	}
	navigation := &report.Navigation{URL: report.Address(browser.ShowURL(url)), Status: effects.Status, NetError: pagetext.Harmless(effects.NetError)}
	navigation.AsksSignIn = effects.AsksSignIn
	if len(effects.Redirects) > 0 {
		navigation.RedirectedFrom = report.Address(browser.ShowURL(effects.Redirects[0]))
	}
	return navigation
}

func (a *Action) pending(effects session.Effects) (pending []string) {
	for _, o := range effects.Outstanding {
		switch {
		case o.URL != "":
			pending = append(pending, a.Page.ShowRequest(o.Method, o.URL))
		case o.Navigation:
			pending = append(pending, "navigation")
		case o.Download && a.Page.HasDownloaded():
			pending = append(pending, "a download has not begun yet (browser_wait download gives its path); "+session.WithheldNote)
		case o.Download:
			pending = append(pending, "a download has not begun yet (browser_wait download gives its path)")
		case o.Frame:
			pending = append(pending, "a frame is loading")
		}
	}
	return pending
}

// followUp asks the browser about the tabs and downloads that the action began.
func (a *Action) followUp(effects session.Effects, facts *report.Facts) {
	browser := a.Page.Browser()
	// A dialog has ended the call's context, but the browser itself still answers.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(a.Op.Ctx()), min(settleCap, max(time.Until(a.Op.Deadline()), session.Grace/4)))
	defer cancel()
	for _, tab := range effects.Opened {
		facts.Opened = append(facts.Opened, report.OpenedTab{ID: tab.ID, URL: report.Address(browser.ShowURL(cmp.Or(tab.URL, session.BlankPage)))})
		browser.AwaitFront(ctx, tab.ID)
	}
	for _, started := range effects.Downloads {
		path, err := a.Page.TellDownload(ctx, a.Op, started)
		download := report.Download{Name: pagetext.Harmless(started.Name), Failed: err != nil && !session.IsTimeout(err)}
		if err == nil {
			download.Path = pagetext.Harmless(path)
		}
		facts.Downloads = append(facts.Downloads, download)
	}
}
