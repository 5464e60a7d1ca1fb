package document

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

// A contract refers to its clauses by number, and Word stores only the rules that give the numbers.

type wordValue struct {
	Text string `xml:"val,attr"`
}

type wordStyles struct {
	Styles []wordStyle `xml:"style"`
}

type wordStyle struct {
	ID      string     `xml:"styleId,attr"`
	Name    wordValue  `xml:"name"`
	BasedOn wordValue  `xml:"basedOn"`
	List    wordValue  `xml:"pPr>numPr>numId"`
	Level   wordValue  `xml:"pPr>numPr>ilvl"`
	Strike  *wordValue `xml:"rPr>strike"`
	Shift   wordValue  `xml:"rPr>vertAlign"`
}

type wordLevel struct {
	Index   int       `xml:"ilvl,attr"`
	Start   wordValue `xml:"start"`
	Format  wordValue `xml:"numFmt"`
	Pattern wordValue `xml:"lvlText"`
	// Legal writes the numbers of all levels in digits.
	Legal *wordValue `xml:"isLgl"`
}

type wordDefinition struct {
	ID     string      `xml:"abstractNumId,attr"`
	Levels []wordLevel `xml:"lvl"`
	// counts has the last number of each level that has begun. Lists of one definition share them.
	counts map[int]int
}

type wordList struct {
	ID         string    `xml:"numId,attr"`
	Definition wordValue `xml:"abstractNumId"`
	Overrides  []struct {
		Index int        `xml:"ilvl,attr"`
		Start *wordValue `xml:"startOverride"`
		Level *wordLevel `xml:"lvl"`
	} `xml:"lvlOverride"`
}

type wordLists struct {
	Definitions []wordDefinition `xml:"abstractNum"`
	Lists       []wordList       `xml:"num"`
}

const wordLevels = 9

// prefix returns a paragraph's heading marks and its number or bullet.
func (r *wordReader) prefix(paragraph *wordNode) (prefix string) {
	list, level := paragraph.value("pPr", "numPr", "numId"), paragraph.value("pPr", "numPr", "ilvl")
	styleID := paragraph.value("pPr", "pStyle")
	// Styles may be based on each other in a circle.
	for range wordLevels {
		i := slices.IndexFunc(r.styles, func(style wordStyle) bool { return style.ID == styleID })
		if i < 0 {
			break
		}
		style := r.styles[i]
		rank, isHeading := strings.CutPrefix(strings.ToLower(style.Name.Text), "heading ")
		if n, _ := strconv.Atoi(rank); isHeading && n > 0 && prefix == "" {
			prefix = strings.Repeat("#", min(n, wordLevels)) + " "
		}
		list, level, styleID = cmp.Or(list, style.List.Text), cmp.Or(level, style.Level.Text), style.BasedOn.Text
	}
	index, _ := strconv.Atoi(level)
	if label := r.lists.next(list, index); label != "" {
		prefix += label + " "
	}
	return prefix
}

// next counts one more item of a list, and returns its label.
func (l *wordLists) next(listID string, index int) string {
	i := slices.IndexFunc(l.Lists, func(list wordList) bool { return list.ID == listID })
	if i < 0 || index < 0 || index >= wordLevels {
		return ""
	}
	list := &l.Lists[i]
	i = slices.IndexFunc(l.Definitions, func(definition wordDefinition) bool { return definition.ID == list.Definition.Text })
	if i < 0 {
		return ""
	}
	definition := &l.Definitions[i]
	if definition.counts == nil {
		definition.counts = map[int]int{}
	}
	levels := map[int]wordLevel{}
	for _, level := range definition.Levels {
		levels[level.Index] = level
	}
	for i, override := range list.Overrides {
		if override.Level != nil {
			levels[override.Index] = *override.Level
		}
		if override.Start != nil && override.Index == index {
			start, _ := strconv.Atoi(override.Start.Text)
			definition.counts[index], list.Overrides[i].Start = start-1, nil
		}
	}
	label := levels[index].Pattern.Text
	for each := range wordLevels {
		_, begun := definition.counts[each]
		switch {
		case each > index:
			delete(definition.counts, each)
		case !begun:
			definition.counts[each], _ = strconv.Atoi(levels[each].Start.Text)
		case each == index:
			definition.counts[each]++
		}
		format := levels[each].Format.Text
		if levels[index].Legal.isOn() && format != "none" {
			format = "decimal"
		}
		label = strings.ReplaceAll(label, "%"+strconv.Itoa(each+1), numeral(definition.counts[each], format))
	}
	if levels[index].Format.Text == "bullet" {
		return "-"
	}
	return label
}

func numeral(n int, format string) (text string) {
	const highest = 999
	alphabet := []rune("abcdefghijklmnopqrstuvwxyz")
	switch {
	case format == "none":
		return ""
	case n < 1 || n > highest:
		return strconv.Itoa(n)
	case strings.HasPrefix(format, "russian"):
		alphabet = []rune("абвгдежзиклмнопрстуфхцчшщыэюя")
		fallthrough
	case strings.HasSuffix(format, "Letter"):
		text = strings.Repeat(string(alphabet[(n-1)%len(alphabet)]), (n-1)/len(alphabet)+1)
	case strings.HasSuffix(format, "Roman"):
		for _, digits := range []string{"ivx", "xlc", "cdm"} {
			shape := []string{"", "1", "11", "111", "15", "5", "51", "511", "5111", "1X"}[n%10]
			text, n = strings.NewReplacer("1", digits[:1], "5", digits[1:2], "X", digits[2:]).Replace(shape)+text, n/10
		}
	default:
		return strconv.Itoa(n)
	}
	if strings.Contains(strings.ToLower(format), "upper") {
		return strings.ToUpper(text)
	}
	return text
}
