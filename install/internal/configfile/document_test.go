package configfile

import (
	"strings"
	"testing"
)

func edit(t *testing.T, syntax Syntax, text string, change func(*Document) error) string {
	t.Helper()
	document, err := Parse([]byte(text), syntax)
	if err == nil {
		err = change(document)
	}
	if err != nil {
		t.Fatalf("%v in:\n%s", err, text)
	}
	return string(document.Bytes())
}

func TestAnEditChangesNothingElseAndCanBeUndone(t *testing.T) {
	cases := []struct {
		name         string
		syntax       Syntax
		before, want string
		// added is the outermost key that the edit creates, if removing it gives the file back.
		added string
	}{
		{"json tabs", JSON{}, "{\n\t\"z\": 1\n}\n", "{\n\t\"z\": 1,\n\t\"s\": {\n\t\t\"y\": {\n\t\t\t\"c\": \"Я&\"\n\t\t}\n\t}\n}\n", "s"},
		{"json BOM and CRLF", JSON{}, "\ufeff{\r\n  \"s\": {\r\n    \"a\": 1\r\n  }\r\n}", "\ufeff{\r\n  \"s\": {\r\n    \"a\": 1,\r\n    \"y\": {\r\n      \"c\": \"Я&\"\r\n    }\r\n  }\r\n}", "s.y"},
		{"json comment and trailing comma", JSON{}, "{\"s\": {\"y\": {\n  \"a\": 1, // mine\n}}} // end", "{\"s\": {\"y\": {\n  \"a\": 1, // mine\n  \"c\": \"Я&\",\n}}} // end", "s.y.c"},
		{"json comment after the last value", JSON{}, "{\"s\": {\"y\": {\n  \"a\": 1 // mine\n}}}", "{\"s\": {\"y\": {\n  \"a\": 1, // mine\n  \"c\": \"Я&\"\n}}}", "s.y.c"},
		{"json on one line", JSON{}, `{"n":12345678901234567890}`, `{"n":12345678901234567890, "s": {"y":{"c":"Я&"}}}`, "s"},
		{"json in Windows-1251", JSON{}, "{\"n\":\"\xc8\xe2\"}", "{\"n\":\"\xc8\xe2\", \"s\": {\"y\":{\"c\":\"Я&\"}}}", "s"},
		{"json empty", JSON{}, "", "{\n  \"s\": {\n    \"y\": {\n      \"c\": \"Я&\"\n    }\n  }\n}\n", ""},
		{"json only a comment", JSON{}, "// hi\n", "// hi\n{\n  \"s\": {\n    \"y\": {\n      \"c\": \"Я&\"\n    }\n  }\n}\n", ""},
		{"json null section", JSON{}, `{"s":null}`, `{"s":{"y":{"c":"Я&"}}}`, ""},
		{"json escaped name", JSON{}, `{"s":{"\u0079":{"c":/*k*/"old"}}}`, `{"s":{"\u0079":{"c":/*k*/"Я&"}}}`, ""},
		{"json repeated key", JSON{}, `{"s":{},"s":{"y":{"c":1}}}`, `{"s":{},"s":{"y":{"c":"Я&"}}}`, ""},
		{"toml empty", TOML{}, "", "[s.y]\nc = 'Я&'\n", "s"},
		{"toml BOM and CRLF", TOML{}, "\ufeffm = 1 # mine\r\n[s.a]\r\nc = 2", "\ufeffm = 1 # mine\r\n[s.a]\r\nc = 2\r\n\r\n[s.y]\r\nc = 'Я&'", "s.y"},
		{"toml mixed line ends", TOML{}, "m = 1\r\nn = 2\n", "m = 1\r\nn = 2\n\r\n[s.y]\r\nc = 'Я&'\r\n", "s"},
		{"toml header in a string", TOML{}, "p = '''\n[s.y]\nc = 1\n'''\n", "p = '''\n[s.y]\nc = 1\n'''\n\n[s.y]\nc = 'Я&'\n", "s"},
		{"toml quoted header", TOML{}, "[ \"s\" . 'y' ]\nc  =  \"old\" # mine\n", "[ \"s\" . 'y' ]\nc  =  'Я&' # mine\n", ""},
		{"toml key after a list", TOML{}, "[s.y]\n  a = [\n1]\n[s.y.env]\nk = 1\n", "[s.y]\n  a = [\n1]\n  c = 'Я&'\n[s.y.env]\nk = 1\n", "s.y.c"},
		{"toml key after braces", TOML{}, "[s.y]\nenv = {k = 1}\n", "[s.y]\nenv = {k = 1}\nc = 'Я&'\n", "s.y.c"},
		{"toml bare header", TOML{}, "[s.y] # mine\n[t]\n", "[s.y] # mine\nc = 'Я&'\n[t]\n", "s.y.c"},
		{"toml only a subtable", TOML{}, "[s.y.env]\nk = 1\n", "[s.y.env]\nk = 1\n\n[s.y]\nc = 'Я&'\n", ""},
		{"toml dotted", TOML{}, "s.y.a = 1\n[t]\n", "s.y.a = 1\ns.y.c = 'Я&'\n[t]\n", "s.y.c"},
		{"toml braced entry", TOML{}, "[s]\ny = { a = {k = 1} }\n", "[s]\ny = { a = {k = 1}, c = 'Я&' }\n", "s.y.c"},
		{"toml braced section", TOML{}, "s = { a = { c = 1 } }\n", "s = { a = { c = 1 }, y.c = 'Я&' }\n", "s.y"},
		{"toml braced entry before another", TOML{}, "s = { y = { a = 1 }, z = { c = 1 } }\n", "s = { y = { a = 1, c = 'Я&' }, z = { c = 1 } }\n", "s.y.c"},
		{"toml empty braces", TOML{}, "s = {}\n", "s = { y.c = 'Я&' }\n", ""},
	}
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) {
			got := edit(t, c.syntax, c.before, func(d *Document) error { return d.Set([]string{"s", "y", "c"}, "Я&") })
			if got != c.want {
				t.Fatalf("got  %q\nwant %q", got, c.want)
			}
			if c.added == "" {
				return
			}
			if back := edit(t, c.syntax, got, func(d *Document) error { return d.Remove(strings.Split(c.added, ".")) }); back != c.before {
				t.Errorf("undone: %q\nwant    %q", back, c.before)
			}
		})
	}
}

func TestAPathWithQuotesAndBackslashesStaysText(t *testing.T) {
	const path = `C:\Users\O'Brien "Иван"\new\u0041.exe`
	for _, syntax := range []Syntax{JSON{}, TOML{}} {
		text := edit(t, syntax, "", func(d *Document) error { return d.Set([]string{"s", "a b", "c"}, path) })
		document, err := Parse([]byte(text), syntax)
		if err != nil || document.Get("s", "a b", "c") != path {
			t.Errorf("%v in:\n%s", err, text)
		}
	}
}

func TestRemovingKeepsTheCommentsAround(t *testing.T) {
	got := edit(t, JSON{}, "{\n  \"a\": 1, // about a\n  \"y\": 2, \"z\": 3\n}", func(d *Document) error { return d.Remove([]string{"y"}) })
	if want := "{\n  \"a\": 1, // about a\n   \"z\": 3\n}"; got != want {
		t.Errorf("got %q", got)
	}
	got = edit(t, TOML{}, "[a]\nc = 1\n\n[y]\nc = 2\n[y.env]\nk = 1\n# about z\n[z]\n", func(d *Document) error { return d.Remove([]string{"y"}) })
	if want := "[a]\nc = 1\n# about z\n[z]\n"; got != want {
		t.Errorf("got %q", got)
	}
}

func TestAFileThatDoesNotParseIsRefusedWithTheCause(t *testing.T) {
	cases := []struct {
		syntax      Syntax
		text, cause string
	}{
		{JSON{}, "{\n\"a\": 1\n\"b\": 2}", "line 3"},
		{JSON{}, "{\n\"a\": \"C:\\Users\"}", "line 2"},
		{JSON{}, "[]", "must hold an object"},
		{JSON{}, "\xff\xfe{\x00}\x00", "UTF-16"},
		{JSON{}, "{\x00}\x00", "UTF-16"},
		{TOML{}, "\xfe\xff\x00a", "UTF-16"},
		{TOML{}, "a = 1\nb = \n", "line 2"},
		{TOML{}, "[a]\n\n[a]\n", "line 3"},
		{TOML{}, "a = 1\n# \xc8\xe2\xe0\xed\n", "line 2"},
	}
	for _, c := range cases {
		if _, err := Parse([]byte(c.text), c.syntax); err == nil || !strings.Contains(err.Error(), c.cause) {
			t.Errorf("%q: got %v, want %q", c.text, err, c.cause)
		}
	}
}

func FuzzAnEditNeverPanics(f *testing.F) {
	f.Add("{\"s\": {/*a\nb*/\"y\": {\"a\": 1,},} // c\n}", false)
	f.Add("s = { y = { a = 1 } }\n[[t]]\n'k'.b = [1]\n", true)
	f.Fuzz(func(t *testing.T, text string, isTOML bool) {
		document, err := Parse([]byte(text), map[bool]Syntax{false: JSON{}, true: TOML{}}[isTOML])
		if err != nil || document.Set([]string{"s", "y", "c"}, "v") != nil {
			return
		}
		_ = document.Remove([]string{"s", "y"})
		if _, err := Parse(document.Bytes(), document.syntax); err != nil {
			t.Fatalf("%q became %q: %v", text, document.Bytes(), err)
		}
	})
}

func TestAFileThatEndsInACarriageReturnKeepsIt(t *testing.T) {
	const content = "{\r  \"a\": 1\r}\r"
	document, err := Parse([]byte(content), JSON{})
	if err != nil || string(document.Bytes()) != content {
		t.Errorf("got %q, %v", document.Bytes(), err)
	}
}
