package host

import (
	"context"
	"strings"
	"sync"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/office"
	"yandex-browser-mcp/host/internal/relay"
	"yandex-browser-mcp/host/internal/routine"
	"yandex-browser-mcp/internal/files"
	"yandex-browser-mcp/internal/history"
	"yandex-browser-mcp/internal/home"
	"yandex-browser-mcp/internal/i18n"
)

// maxPageRequests is far more than a page has under way.
const maxPageRequests = 64

func (h *host) openOffice(dir home.Dir) {
	if strings.HasPrefix(h.hello.Language, "ru") {
		h.words.Language = i18n.Russian()
	}
	h.history = history.Folder(dir.History())
	h.routines = &routine.Service{Store: routine.Store(dir.Routines()), Executor: h.executor, Language: h.words.Language}
	h.office = &office.Office{
		Routines: h.routines, History: h.history, Words: h.words, Folders: files.OfPerson(dir),
		Profile:  func() string { return h.settings.Load().ProfileID },
		Progress: h.activity.showRoutine,
		Changed:  func() { h.activity.update(func() { h.activity.officeChanged = true }) },
	}
}

// takePageRequest runs on the link's reader, so it must not block.
func (h *host) takePageRequest(request relay.Message) {
	select {
	case h.asked <- request:
	default:
		h.browser.Fire("page.answer", request.ID, nil, "the host is busy.")
	}
}

// servePage answers the extension's page of routines, which no client can reach.
func (h *host) servePage(ctx context.Context) {
	var answering sync.WaitGroup
	defer answering.Wait()
	for {
		select {
		case request := <-h.asked:
			answering.Go(func() {
				result, err := h.office.Answer(ctx, request.Method, request.Params)
				problem := ""
				if err != nil {
					problem = broker.AsError(err).Message
				}
				h.browser.Fire("page.answer", request.ID, result, problem)
			})
		case <-ctx.Done():
			return
		}
	}
}
