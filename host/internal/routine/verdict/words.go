package verdict

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"yandex-browser-mcp/host/internal/pagetext"
	"yandex-browser-mcp/internal/lazy"
)

// These lists only ever add suspicion. The marks stand for one of the row's values, and for the check's words.
const (
	valueMark = "…"
	wordsMark = "\x00"
	start     = `(?:^|[^\p{L}\d])`
	end       = `(?:[^\p{L}\d]|$)`
	saving    = `(?:сохран|добав|созда|приня|запис|отправ|обнов|измен|удал|провед|sav|add|creat|accept|sen[td]|updat|delet|submit)`
)

var (
	clauseEnd = lazy.Regexp(`[.!?;,](?:\s|$)|\s[-—–|]\s|[\n\t()]`)
	denial    = lazy.Regexp(start + `(?:не|ни|нельзя|невозможно|not|never|nothing|none|cannot|unable|failed|\p{L}+n['’]t)` + end +
		`|` + start + `(?:no|нет) [\p{L}\x00][^\x00]*\x00|` + start + `(?:no|нет) \x00` +
		`|(?:^|\s)0 (?:\p{L}+ ){0,3}\x00|\x00:? 0(?:\s|$)`)
	savingDenied = lazy.Regexp(start + `(?:не|not|\p{L}+n['’]t) (?:\p{L}+ ){0,2}` + saving)
	promise      = lazy.Regexp(start + `(?:буд[еу]т|бы|если|может|могут|долж\p{L}+|чтобы|почти|частично|will|would|if|once|may|might|can|must|should|being|to be|almost|partly|partially)` +
		end + `[^\x00]*\x00|` + start + `(?:буд[еу]т|бы|will|would) ` + `(?:\p{L}+ ){0,2}` + saving + `|\x00 (?:частично|partly|partially)` + end)
	refusal = lazy.Regexp(`(?i)исправьте|заполните|укажите|введите|выберите|обязательн|уже (?:есть|существует|использу|зарегистр)|неверн|некорректн|недопустим|` +
		`не подходит|отклон|отказ|долж(?:ен|н[аоы]) |` + start + `не (?:\p{L}+ ){0,2}` + saving +
		`|please (?:correct|fix|enter|fill|select)|required|already (?:exists|taken|in use)|invalid|incorrect|must |rejected|refused|duplicate|` +
		`(?:not|n['’]t) (?:\p{L}+ ){0,2}` + saving)
	digits = lazy.Regexp(`\d+(?:[ .,:/-]\d+)*`)
)

type stance int

const (
	silent stance = iota
	affirms
	doubts
	denies
)

// Says reports whether a text has the check's words, whatever it means by them.
func Says(text, words string) bool {
	return words != "" && indexOfWords(pagetext.Fold(text), pagetext.Fold(words)) >= 0
}

// Affirms reports whether a text has the check's words, and neither denies them nor puts them off.
func Affirms(text, words string, values []string) bool {
	return stanceOf(text, words, values, "") == affirms
}

// Refuses reports whether an error asks for a correction, or says that nothing was saved.
func Refuses(text string) bool { return refusal().MatchString(text) }

// WithoutValues is a text with a mark in the place of each of the values, and of each number.
func WithoutValues(text string, values []string) string {
	return digits().ReplaceAllString(marked(pagetext.Fold(text), values), valueMark)
}

func marked(folded string, values []string) string {
	values = slices.SortedFunc(slices.Values(values), func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, value := range values {
		value = pagetext.Fold(value)
		// A cell that says «нет» or "0" must not excuse the page's own.
		for len([]rune(value)) > 3 && !strings.Contains(value, valueMark) {
			at := indexOfWords(folded, value)
			if at < 0 {
				break
			}
			folded = folded[:at] + valueMark + folded[at+len(value):]
		}
	}
	return folded
}

// indexOfWords finds "saved", but not in "unsaved", and 81 but not in 810. A word may go on, as a Russian one does by its ending.
func indexOfWords(text, words string) int {
	sought := []rune(words)
	for from := 0; len(sought) > 0; {
		at := strings.Index(text[from:], words)
		if at < 0 {
			break
		}
		at += from
		before, after := []rune(" "+text[:at]), []rune(text[at+len(words):]+" ")
		previous, first, last := before[len(before)-1], sought[0], sought[len(sought)-1]
		runsIn := unicode.IsLetter(previous) && unicode.IsLetter(first) || unicode.IsDigit(previous) && unicode.IsDigit(first)
		if !runsIn && (!unicode.IsDigit(last) || !unicode.IsDigit(after[0])) {
			return at
		}
		from = at + len(words)
	}
	return -1
}

// stanceOf reads the clause that has the words. A line in which the page found them across its elements affirms them, unless it denies anything.
func stanceOf(line, words string, values []string, confirmation string) stance {
	text, sought := pagetext.Fold(line), pagetext.Fold(words)
	at := indexOfWords(text, sought)
	switch {
	case at >= 0:
		text = marked(text[:at], values) + wordsMark + marked(text[at+len(sought):], values)
	case !strings.Contains(strings.ReplaceAll(text, " ", ""), strings.ReplaceAll(sought, " ", "")) || strings.Contains(text, sought):
		return silent
	default:
		text = marked(text, values) + " " + wordsMark
	}
	clauses := clauseEnd().Split(text, -1)
	clause := clauses[slices.IndexFunc(clauses, func(clause string) bool { return strings.Contains(clause, wordsMark) })]
	// Beside the row's own values stand its other cells, which may say "not paid".
	onlyValues := slices.ContainsFunc(values, func(value string) bool { return pagetext.Fold(value) == sought })
	switch {
	case confirmation != "" && WithoutValues(line, values) == confirmation:
	case savingDenied().MatchString(clause) || !onlyValues && denial().MatchString(clause):
		return denies
	case !onlyValues && promise().MatchString(clause) || hasWordPutIn(WithoutValues(line, values), sought, confirmation):
		return doubts
	}
	return affirms
}

// hasWordPutIn finds the example's confirmation with a word or two before the check's, which may turn it round in any language.
func hasWordPutIn(text, words, confirmation string) bool {
	before, after, found := strings.Cut(text, words)
	lead := strings.Fields(before)
	for count := 1; found && confirmation != "" && count <= min(2, len(lead)); count++ {
		without := strings.Join(append(slices.Clone(lead[:len(lead)-count]), words+after), " ")
		if without == confirmation && strings.ContainsFunc(lead[len(lead)-1], unicode.IsLetter) {
			return true
		}
	}
	return false
}

// NamesADeed reports whether words speak of saving, adding or the like, and not only of the thing that it was done to.
func NamesADeed(words string) bool { return deed().MatchString(words) }

var deed = lazy.Regexp(`(?i)(?:^|\PL)` + saving)
