package secrets

import (
	"fmt"
	"strings"
	"testing"
)

func knowing(values ...string) Known {
	var store Store
	store.Remember(values...)
	return store.Known()
}

func TestASecretIsMaskedHoweverItIsEncoded(t *testing.T) {
	known := knowing(`Яд & "2"/%`)
	for _, spelling := range []string{
		`Яд & "2"/%`, `%D0%AF%D0%B4+%26+%222%22%2F%25`, `%d0%af%d0%b4%20&%20%222%22/%25`, `%DF%E4+%26+%222%22%2F%25`,
		`Яд%20%26%20%222%22%2F%25`, `%25D0%25AF%25D0%25B4%2B%2526%2B%25222%2522%252F%2525`,
		`\u042f\u0434 \u0026 \"2\"\/%`, `Яд & \\\"2\\\"/%`, `Яд &amp; &quot;2&quot;/%`, `&#1071;&#x434; &#38; "2"/%`,
	} {
		if got := known.InText("a" + spelling + "z"); got != "a***z" {
			t.Errorf("%s became %s", spelling, got)
		}
	}
}

func TestACommonTextIsMaskedOnlyWhereItIsTheValue(t *testing.T) {
	known := knowing("737", "12", "admin", "918273", "4111 1111 1111 1111", "hunter2", "hunter22")
	for text, want := range map[string]string{
		"c=737&u=admin":                         "c=***&u=***",
		`{"c":"737","n":"{\"c\":\"737\"}"}`:     `{"c":"***","n":"{\"c\":\"***\"}"}`,
		`<c v='737'>737</c><![CDATA[admin]]>`:   `<c v='***'>***</c><![CDATA[***]]>`,
		"name=\"c\"\r\n\r\n737\r\n--":           "name=\"c\"\r\n\r\n***\r\n--",
		"d=%7B%22c%22%3A%22737%22%7D":           "d=%7B%22c%22%3A%22***%22%7D",
		`Код 918273, [918273] %22918273\n`:      `Код ***, [***] %22***\n`,
		"pan4111111111111111 hunter22 hunter2x": "pan*** *** ***x",
	} {
		if got := known.InData(text); got != want {
			t.Errorf("%q became %q, not %q", text, got, want)
		}
	}
	for _, text := range []string{"737", "Счёт 737 на 12 000", "/admin/orders/737?page=12&id=7370&n=737.5", `{"total":737,"admin":true}`, "19182734"} {
		if got := known.InData(text); got != text {
			t.Errorf("%q became %q", text, got)
		}
	}
	if got := known.InText(`Ваш код 918273, "admin", hunter2`); got != `Ваш код 918273, "admin", ***` {
		t.Errorf("a page's text became %q", got)
	}
	if got := knowing("example").InAddress("https://example.test/in?p=example"); got != "https://example.test/in?p=***" {
		t.Errorf("the address became %s", got)
	}
}

func TestTheSecretsSeenLastAreKept(t *testing.T) {
	var store Store
	for i := range 2 * keptSecrets {
		store.Remember(fmt.Sprintf("old-%d-old", i), "in-use-1")
	}
	if got := store.Known().InText("old-0-old in-use-1 old-199-old"); got != "old-0-old *** ***" {
		t.Errorf("got %s", got)
	}
}

func TestARunOfBackslashesEnds(t *testing.T) {
	text := strings.Repeat(`\`, 400)
	if got := knowing(text[:60] + "a").InText(text); got != text {
		t.Errorf("got %s", got)
	}
}
