package host

import (
	"encoding/json"
	"fmt"
	"testing"

	"yandex-browser-mcp/broker"
	"yandex-browser-mcp/host/internal/relay"
)

func (f *fixture) handOver(message string) <-chan answer {
	return f.start("browser_handover", fmt.Sprintf(`{"tabId":1,"message":%q}`, message))
}

func (f *fixture) personAnswers(message string, done bool) {
	f.host.handle(relay.Message{Type: "handoverEnded", TabID: 1, Message: message, Done: done})
}

func (f *fixture) windows() []string { return f.extension.Calls("handover.show", "handover.hide") }

func TestAnAnswerBetweenTwoCallsIsKeptForTheSecond(t *testing.T) {
	onFake(t, func(f *fixture) {
		f.wantError(<-f.handOver("Войдите"), broker.Timeout, "has not pressed Done")
		f.personAnswers("Войдите", true)
		f.want((<-f.handOver("Войдите")).err, nil)
		f.want(f.windows(), "[handover.show]")
	})
}

func TestAnotherMessageReplacesAHandoverAndALateAnswerToTheOldOneIsIgnored(t *testing.T) {
	onFake(t, func(f *fixture) {
		old, replacement := f.handOver("Войдите"), f.handOver("Введите код")
		f.wantError(<-old, broker.Busy, "replaced")
		f.personAnswers("Войдите", true)
		f.personAnswers("Введите код", false)
		f.wantError(<-replacement, broker.Denied, "declined")
		f.want(f.windows(), "[handover.show handover.hide handover.show]")
	})
}

func TestClosingTheTabOrPausingEndsAHandoverAndItsWindow(t *testing.T) {
	for code, event := range map[broker.Code]relay.Message{
		broker.NoTab:  {Type: "tabRemoved", TabID: 1},
		broker.Denied: {Type: "settings", Settings: json.RawMessage(`{"paused":true}`)},
	} {
		onFake(t, func(f *fixture) {
			waiting := f.handOver("Войдите")
			f.host.handle(event)
			f.wantError(<-waiting, code, "")
			f.want(f.windows(), "[handover.show handover.hide]")
		})
	}
}
