// Package session is the debugger's attachment to a tab: attaching and idling, dialogs, downloads, and
// the effects of an action. It owns the tab's lock, and knows nothing of what is in the documents.
package session

import (
	"sync/atomic"
	"time"

	"yandex-browser-mcp/host/internal/cdp"
	"yandex-browser-mcp/host/internal/paging"
	"yandex-browser-mcp/host/internal/secrets"
	"yandex-browser-mcp/host/internal/sites"
)

// Browser is what the tabs of one browser profile share.
type Browser struct {
	*cdp.Extension
	Texts *paging.Store

	config    Config
	rules     atomic.Pointer[sites.Rules]
	downloads signal
	secrets   secrets.Store
	fronts    fronts
}

// Config is what a Browser needs from its host.
type Config struct {
	ExtensionID string
	// IdleDetach is how long a tab stays attached after its last call.
	IdleDetach time.Duration
	// OnAttachment is told when a tab was attached or detached.
	OnAttachment func()
	// Secrets are those that an earlier host learned since the browser started.
	Secrets []string
}

// NewBrowser makes a Browser that allows every site.
func NewBrowser(extension *cdp.Extension, config Config) *Browser {
	browser := &Browser{Extension: extension, Texts: paging.NewStore(), config: config}
	browser.fronts.intruders = map[int]chan struct{}{}
	browser.SetRules(sites.Rules{})
	browser.secrets.Remember(config.Secrets...)
	return browser
}

// SetRules replaces the user's site rules.
func (b *Browser) SetRules(rules sites.Rules) { b.rules.Store(&rules) }

// Rules returns the user's site rules.
func (b *Browser) Rules() sites.Rules { return *b.rules.Load() }

// DownloadChanged wakes whoever waits for a download.
func (b *Browser) DownloadChanged() { b.downloads.raise() }
