package session

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/cdp"
)

func TestEachRefusalToAttachHasItsCode(t *testing.T) {
	for refusal, code := range map[string]broker.Code{
		"Another debugger is already attached to the tab with id: 1.":    broker.Busy,
		"Cannot attach to this target.":                                  broker.RestrictedPage,
		"Cannot access a chrome-extension:// URL of different extension": broker.RestrictedPage,
		"No tab with given id 1.":                                        broker.NoTab,
	} {
		onFake(t, func(f *fixture) {
			f.extension.Refuse("debugger.attach", refusal)
			f.wantCode(f.touch(), code)
			f.want(f.Attached(), false)
		})
	}
}

func TestAnAttachThatHangsIsUndoneAndLogged(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang("debugger.attach")
		f.wantCode(f.touch(), broker.Timeout)
		f.want(f.extension.Calls("debugger.detach"), "[debugger.detach]")
		f.want(strings.Contains(f.logged.String(), `"browser did not answer" method=debugger.attach`), true)
	})
}

func TestABrowserThatIgnoresItsOwnAttachIsToBeRestarted(t *testing.T) {
	const refusal = "Debugger is not attached to the tab with id: 1."
	onFake(t, func(f *fixture) {
		f.extension.Refuse("Page.getFrameTree", refusal)
		err := f.touch()
		f.wantCode(err, broker.Detached)
		f.want(strings.Contains(err.Error(), "restart the browser"), true)
		// Once may be a page that took the debugger off just then.
		f.want(f.extension.Calls("debugger.attach"), "[debugger.attach debugger.attach]")
		f.want(f.Attached(), false)
	})
	onFake(t, func(f *fixture) {
		f.want(f.touch(), nil)
		f.extension.Refuse("Runtime.evaluate", refusal)
		f.want(f.use(func(op *Op) error { return f.Root().Call(op.Ctx(), "Runtime.evaluate", nil, nil) }), errLostDebugger)
		f.want(f.touch(), nil)
	})
}

func TestADialogFromBeforeTheAttachIsNamed(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Hang("Page.getFrameTree")
		f.extension.Hang("Performance.getMetrics")
		f.wantCode(f.touch(), broker.DialogOpen)
		f.want(f.Attached(), false)
	})
}

func TestAnIdleTabRestsAndThenDetaches(t *testing.T) {
	onFake(t, func(f *fixture) {
		steps := func() []string {
			synctest.Wait()
			return f.extension.Calls("debugger.attach", "Page.startScreencast", "Page.stopScreencast", "debugger.detach")
		}
		f.want(f.touch(), nil)
		time.Sleep(idleDetach / restShare)
		f.want(steps(), "[debugger.attach Page.startScreencast Page.stopScreencast]")
		f.want(f.touch(), nil)
		time.Sleep(idleDetach)
		f.want(steps()[3:], "[Page.startScreencast Page.stopScreencast debugger.detach]")
	})
}

func TestATabWithADialogStaysAttached(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.wantCode(f.use(func(op *Op) error {
			f.event("Page.javascriptDialogOpening", `{"type":"confirm","message":"Удалить?"}`)
			return context.Cause(op.Ctx())
		}), broker.DialogOpen)
		time.Sleep(10 * idleDetach)
		f.want(f.Attached(), true)
		f.event("Page.javascriptDialogClosed", `{}`)
		time.Sleep(2 * idleDetach)
		f.want(f.Attached(), false)
	})
}

func TestACallWaitsForADialogThatIsBeingAnswered(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.want(f.touch(), nil)
		f.event("Page.javascriptDialogOpening", `{"type":"confirm","message":"Удалить?"}`)
		go func() { f.want(f.Answer(f.op().Ctx(), f.Dialog(), nil), nil) }()
		synctest.Wait()
		time.AfterFunc(time.Second, func() { f.event("Page.javascriptDialogClosed", `{}`) })
		f.want(f.touch(), nil)
		synctest.Wait()

		f.event("Page.javascriptDialogOpening", `{"type":"confirm","message":"Точно?"}`)
		f.extension.Refuse("Page.handleJavaScriptDialog", "Not attached to an active page")
		f.want(f.Answer(f.op().Ctx(), f.Dialog(), nil) != nil, true)
		f.wantCode(f.touch(), broker.DialogOpen)
	})
}

func TestAWaitThatADialogEndsNamesTheDialog(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.wantCode(f.use(func(op *Op) error {
			f.event("Page.javascriptDialogOpening", `{"type":"alert","message":"Сессия истекает"}`)
			return op.Ctx().Err()
		}), broker.DialogOpen)
	})
}

func TestACloseThatThePersonRefusesLeavesNoDebugger(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.extension.Handle("tabs.remove", func(json.RawMessage) (any, error) {
			f.event("Page.javascriptDialogOpening", `{"type":"beforeunload"}`)
			return nil, nil
		})
		result, err := f.Close(f.op(), cdp.Tab{})
		f.want(err, nil)
		f.want(strings.HasPrefix(result.Summary, "is still open"), true)
		f.event("Page.javascriptDialogClosed", `{}`)
		time.Sleep(2 * idleDetach)
		f.want(f.extension.Calls("debugger.attach", "debugger.detach"), "[debugger.attach debugger.detach]")
	})
}

func TestACallThatLosesANewAttachmentIsRepeatedOnlyIfItSentNothing(t *testing.T) {
	for _, row := range []struct {
		attached, sends bool
		runs            int
	}{{false, false, 2}, {false, true, 1}, {true, false, 1}} {
		onFake(t, func(f *fixture) {
			if row.attached {
				f.want(f.touch(), nil)
			}
			runs := 0
			err := f.use(func(op *Op) error {
				if runs++; runs > 1 {
					return nil
				}
				if row.sends {
					f.want(op.BeforeInput(), nil)
				}
				f.lose(errLostDebugger)
				return context.Cause(op.Ctx())
			})
			f.want(runs, row.runs)
			f.want(broker.HasCode(err, broker.Detached), row.runs == 1)
		})
	}
}

func TestACallIsRepeatedAfterADiscardOnlyIfItSentNothing(t *testing.T) {
	for sends, wantRuns := range map[bool]int{false: 2, true: 1} {
		onFake(t, func(f *fixture) {
			runs := 0
			err := f.use(func(op *Op) error {
				if runs++; runs > 1 {
					return nil
				}
				if sends {
					f.want(op.BeforeInput(), nil)
				}
				f.Replaced(2)
				return context.Cause(op.Ctx())
			})
			f.want(runs, wantRuns)
			f.want(broker.HasCode(err, broker.Detached), sends)
		})
	}
}

func TestATabThatIsLetGoDetachesAtOnceUnlessACallHasIt(t *testing.T) {
	onFake(t, func(f *fixture) {
		attachedAfterLetGo := func() bool {
			f.LetGo()
			time.Sleep(time.Millisecond)
			return f.Attached()
		}
		f.want(f.use(func(*Op) error {
			f.want(attachedAfterLetGo(), true)
			return nil
		}), nil)
		f.want(attachedAfterLetGo(), false)
	})
}
