package sites

import (
	"slices"
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"yandex-browser-mcp/broker"
)

func TestARuleMatchesItsSiteHoweverEitherIsWritten(t *testing.T) {
	for _, c := range []struct{ rule, matches, misses string }{
		{"bank.example", `https://bank.example/ http://a.b.BANK.example.:8080/x wss://bank.example blob:https://bank.example/1
			view-source:https://bank.example filesystem:https://bank.example/t https://bank.example\@other.example https://u:p@b%61nk.example`,
			"https://mybank.example https://bank.example.org https://bank.example@other.example https://other.example/bank.example"},
		{" HTTPS://Bank.Example/login?x=1 ", "http://bank.example https://online.bank.example", "https://example"},
		{"*.bank.example", "https://bank.example https://a.bank.example", "https://abank.example"},
		{"*://*.bank.example/*", "https://a.bank.example", "https://abank.example"},
		{"www.bank.example.", "https://www.bank.example https://bank.example", "https://other.example"},
		{"localhost:3000", "http://localhost:3000/", "http://localhost:3001/ http://localhost/"},
		{"bank.example:443", "https://bank.example", "http://bank.example"},
		{"Пример.РФ", "https://xn--e1afmkfd.xn--p1ai/ https://почта.пример.рф", "https://примеры.рф"},
		{"xn--e1afmkfd.xn--p1ai", "https://пример.рф", "https://xn--p1ai"},
		{".рф", "https://пример.рф", "https://example.ru"},
		{"127.0.0.1", "http://127.0.0.1:9/ http://0x7f.1 http://2130706433 http://[::ffff:7f00:1]/", "http://127.0.0.10"},
		{"::1", "http://[0:0::1]:8/", "http://[::2]/"},
	} {
		for _, allowOnly := range []bool{false, true} {
			rules, bad := Compile(allowOnly, []string{c.rule})
			if bad != nil || !rules.Active() {
				t.Errorf("%q was not understood", c.rule)
			}
			for url := range strings.FieldsSeq(c.matches) {
				if rules.Allows(url) != allowOnly {
					t.Errorf("%q (allowOnly %t) should match %s", c.rule, allowOnly, url)
				}
			}
			for url := range strings.FieldsSeq(c.misses) {
				if rules.Allows(url) == allowOnly {
					t.Errorf("%q (allowOnly %t) should not match %s", c.rule, allowOnly, url)
				}
			}
		}
	}
}

func TestAPastedWWWWidensABlockButNotAPermission(t *testing.T) {
	for _, allowOnly := range []bool{false, true} {
		if rules, _ := Compile(allowOnly, []string{"https://www.bank.example/"}); rules.Allows("https://online.bank.example") {
			t.Errorf("allowOnly %t: another subdomain is allowed", allowOnly)
		}
	}
}

func TestUnreadableRulesAreReportedAndNeverOpenAnAllowList(t *testing.T) {
	unreadable := []string{"my bank", "a.example:port", "a*.example", "file:///x", "http://", "a.example, b.example"}
	rules, bad := Compile(true, append([]string{"", "  "}, unreadable...))
	if !slices.Equal(bad, unreadable) {
		t.Errorf("bad = %q", bad)
	}
	if rules.Allows("https://a.example") || !rules.Allows("about:blank") {
		t.Error("an empty allow list should allow only pages of no site")
	}
	if none := (Rules{}); none.Active() || !none.Allows("https://a.example") {
		t.Error("the zero Rules should allow all")
	}
}

func TestNormalize(t *testing.T) {
	for given, want := range map[string]string{
		"example.com":             "https://example.com",
		"\tExample.com/a?b=C#d\n": "https://example.com/a?b=C#d",
		"example.com:8443/x":      "https://example.com:8443/x",
		"//example.com/x":         "https://example.com/x",
		"localhost:3000":          "http://localhost:3000",
		"192.168.0.1/admin":       "http://192.168.0.1/admin",
		"[::1]:8080":              "http://[::1]:8080",
		"пример.рф/путь":          "https://xn--e1afmkfd.xn--p1ai/путь",
		"HTTP://u:p@a.example":    "http://u:p@a.example",
	} {
		if got, err := Normalize(given); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", given, got, err, want)
		}
	}
	for _, given := range []string{
		"", "//", "file:///tmp/a", "javascript:1", "java\nscript:alert(1)", "chrome://settings", "about:blank", "data:text/html,a",
		"view-source:https://a.example", `C:\a.html`, "/path", "./a", "two words", "https://", "a.example:99999", "me@a.example", "412",
	} {
		if got, err := Normalize(given); !broker.HasCode(err, broker.BadArgument) {
			t.Errorf("%q: got %q, %v", given, got, err)
		}
	}
}

func TestReadable(t *testing.T) {
	for given, want := range map[string]string{
		"https://xn--e1afmkfd.xn--p1ai/%D0%B0%20%D0%B1?q=%D1%8F%26": "https://пример.рф/а%20б?q=я%26",
		"https://a.example/%E2%80%AE%C2%A0%0A%FF%D0":                "https://a.example/%E2%80%AE%C2%A0%0A%FF%D0",
		"https://anna:hunter2@a.example/":                           "https://***@a.example/",
		"https://a.example/?user=a&new_Password=x?y&passport=1":     "https://a.example/?user=a&new_Password=***&passport=1",
		"https://a.example/?next=/in?pwd=x#access_token=y":          "https://a.example/?next=/in?pwd=***#access_token=***",
		"https://a.example/?%D0%BF%D0%B0%D1%80%D0%BE%D0%BB%D1%8C=x": "https://a.example/?пароль=***",
		"https://a.example/?a[e12]=1&b[]=2":                         "https://a.example/?a%5Be12]=1&b[]=2",
		"javascript:go(1, 2)":                                       "javascript:go(1,%202)",
		"data:image/png;base64," + strings.Repeat("A", 9000):        "data:image/png;base64," + strings.Repeat("A", 26) + "…",
		"https://a.example/" + strings.Repeat("a", 9000):            "https://a.example/" + strings.Repeat("a", 482) + "…",
	} {
		if got := Readable(given); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestSite(t *testing.T) {
	for given, want := range map[string]string{
		"https://u:p@xn--e1afmkfd.xn--p1ai:443/a": "пример.рф", "blob:http://localhost:81/1": "localhost:81", "about:blank": "",
	} {
		if got := Site(given); got != want {
			t.Errorf("%s: got %q, want %q", given, got, want)
		}
	}
}

func FuzzSites(f *testing.F) {
	for _, seed := range []string{"https://u:p@Пример.рф.:81/%D0%B0?pwd=1", "0x7f.1", "[::1]:80", `http://a\@b`, "*.a.example", "data:, a"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		Compile(false, []string{text})
		shown := Readable(text)
		if !utf8.ValidString(shown) || strings.ContainsFunc(shown, unicode.IsSpace) || strings.ContainsFunc(shown, unicode.IsControl) {
			t.Fatalf("shown as %q", shown)
		}
		url, err := Normalize(text)
		if err != nil {
			return
		}
		if !strings.HasPrefix(url, "http://") && !strings.HasPrefix(url, "https://") {
			t.Fatalf("normalized to %q", url)
		}
		for _, rule := range []string{url, "*." + Site(url)} {
			if rules, bad := Compile(false, []string{rule}); bad == nil && rules.Allows(url) {
				t.Fatalf("blocking %q does not block %q", rule, url)
			}
		}
	})
}
