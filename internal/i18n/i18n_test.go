package i18n

import (
	"go/ast"
	"go/parser"
	"go/token"
	"iter"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// sourceStrings returns the strings that the commands ask a Language for, and all that they have.
func sourceStrings(t *testing.T) (asked, all []string) {
	t.Helper()
	for _, dir := range []string{"../../install", "../../install/internal/configfile", "../cli", "../history", "../sentence", "../table", "../../host/internal/routine", "../../host/internal/office"} {
		for node := range nodesIn(t, dir) {
			all = appendString(all, node)
			if call, ok := node.(*ast.CallExpr); ok && translates(call) {
				asked = appendString(asked, call.Args[0])
			}
		}
	}
	// These word nothing themselves, and a table translates what they say.
	for _, dir := range []string{"../value", "../document", "../document/sheet"} {
		for node := range nodesIn(t, dir) {
			all = appendString(all, node)
		}
	}
	return asked, all
}

func nodesIn(t *testing.T, dir string) iter.Seq[ast.Node] {
	t.Helper()
	var nodes []ast.Node
	paths, _ := filepath.Glob(dir + "/*.go")
	for _, path := range slices.DeleteFunc(paths, func(path string) bool { return strings.HasSuffix(path, "_test.go") }) {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		nodes = slices.AppendSeq(nodes, ast.Preorder(file))
	}
	return slices.Values(nodes)
}

func appendString(texts []string, node ast.Node) []string {
	if literal, ok := node.(*ast.BasicLit); ok && literal.Kind == token.STRING {
		text, _ := strconv.Unquote(literal.Value)
		return append(texts, text)
	}
	return texts
}

func translates(call *ast.CallExpr) bool {
	method, ok := call.Fun.(*ast.SelectorExpr)
	if !ok || len(call.Args) == 0 || !slices.Contains([]string{"Text", "Sprintf", "Errorf", "pass", "refuse", "doubt"}, method.Sel.Name) {
		return false
	}
	receiver, _ := method.X.(*ast.Ident)
	return receiver == nil || receiver.Name != "fmt" && receiver.Name != "broker"
}

func TestTheCatalogueHasEveryMessageAndNoOther(t *testing.T) {
	asked, all := sourceStrings(t)
	catalogue := Russian().catalogue
	if len(asked) < 100 {
		t.Fatalf("only %d messages were found in the source", len(asked))
	}
	for _, message := range asked {
		if catalogue[message] == "" && message != "%s" {
			t.Errorf("ru.json lacks %q", message)
		}
	}
	verbs := regexp.MustCompile("%.|`[^`]*`")
	for message, translation := range catalogue {
		if !slices.Contains(all, message) {
			t.Errorf("no source has %q", message)
		}
		if !slices.Equal(verbs.FindAllString(message, -1), verbs.FindAllString(translation, -1)) {
			t.Errorf("%q has other values or commands than %q", translation, message)
		}
	}
}

func TestTheLocaleVariablesChooseTheLanguage(t *testing.T) {
	for _, c := range []struct{ all, messages, lang, want string }{
		{"", "", "ru_RU.UTF-8", "Удалено."},
		{"", "ru_KZ", "en_US.UTF-8", "Удалено."},
		{"C.UTF-8", "ru_RU", "ru_RU.UTF-8", "Uninstalled."},
		{"", "", "de_DE", "Uninstalled."},
	} {
		t.Setenv("LC_ALL", c.all)
		t.Setenv("LC_MESSAGES", c.messages)
		t.Setenv("LANG", c.lang)
		if got := System().Text("Uninstalled."); got != c.want {
			t.Errorf("%+v: %q", c, got)
		}
	}
}
