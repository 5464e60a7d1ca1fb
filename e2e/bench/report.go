package main

import (
	"fmt"
	"log"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// cell is one place in a table. Its subject is a page, a job, or empty.
type cell struct{ measure, subject, product string }

type results struct {
	samples map[cell][]float64
	// texts become samples when their tokens are counted.
	texts map[cell]string
	// subjects are in the order in which they were first measured.
	subjects []string
	notes    []string
	failed   bool
}

func (r *results) add(c cell, value float64) {
	r.samples[c] = append(r.samples[c], value)
	if !slices.Contains(r.subjects, c.subject) {
		r.subjects = append(r.subjects, c.subject)
	}
}

func (r *results) note(text string) {
	if !slices.Contains(r.notes, text) {
		r.notes = append(r.notes, text)
	}
}

func (r *results) fail(what string, err error) {
	log.Printf("FAILED: %s: %v", what, err)
	r.note(fmt.Sprintf("FAILED: %s: %v", what, err))
	r.failed = true
}

func (r *results) countTexts(benchDir string) error {
	cells := slices.Collect(maps.Keys(r.texts))
	texts := make([]string, len(cells))
	for i, c := range cells {
		texts[i] = r.texts[c]
	}
	counts, err := countTokens(benchDir, texts)
	for i, count := range counts {
		r.add(cells[i], count)
	}
	return err
}

// row is a measure's wording, and its goals as ours divided by the best peer's. The goal for "" holds for any subject.
type row struct {
	measure, title string
	goals          map[string]float64
}

func comparedRows() []row {
	always := func(goal float64) map[string]float64 { return map[string]float64{"": goal} }
	return []row{
		{"start", "Start to `initialize`, ms", nil},
		{"tools", "Tokens of `tools/list`", nil},
		{"snapshot", "First snapshot, ms", map[string]float64{"": 1.2, "spec": 0.1, "table": 0.02}},
		{"whole", "Whole page, ms", map[string]float64{"": 1, "spec": 0.5, "table": 0.25}},
		{"tokens", "Whole page, tokens", always(0.75)},
		{"click", "Click, ms", always(1)},
		{"type", "Type 20 characters, ms", always(1)},
		{"evaluate", "Evaluate, ms", always(0.25)},
		{"screenshot", "Screenshot, ms", always(1.15)},
		{"navigate", "Navigate, ms", always(1.15)},
		{"memory", "Memory after the table, MB", always(0.4)},
		{"idle", "Idle processor time, ms a second", nil},
		{"job calls", "Job, calls", always(1)},
		{"job tokens", "Job, tokens", map[string]float64{"": 0.33, "row": 0.6}},
		{"job time", "Job, ms", always(1)},
	}
}

func (r *results) comparison(products []product) string {
	header := []string{"Measure"}
	for _, p := range products {
		header = append(header, p.title)
	}
	var lines [][]string
	for _, row := range comparedRows() {
		for _, subject := range r.subjects {
			line := []string{strings.TrimSuffix(row.title+": "+subject, ": ")}
			own, best, measured := math.NaN(), math.Inf(1), false
			for _, p := range products {
				samples := r.samples[cell{row.measure, subject, p.name}]
				line = append(line, summary(samples))
				switch {
				case len(samples) == 0:
					continue
				case p.name == oursName:
					own = quantile(samples, 0.5)
				case p.name != floorName:
					best = min(best, quantile(samples, 0.5))
				}
				measured = true
			}
			if measured {
				lines = append(lines, append(line, row.verdict(subject, own, best)...))
			}
		}
	}
	return markdownTable(append(header, "Ours ÷ best peer", "Goal"), lines)
}

// ownGoals are in a measure's own unit, and take the place of a ratio.
var ownGoals = map[string]float64{"start": 20, "tools": 3500}

func (row row) verdict(subject string, own, best float64) []string {
	if math.IsNaN(own) || math.IsInf(best, 1) || best == 0 {
		return []string{"", ""}
	}
	ratio := own / best
	goal, ok := row.goals[subject]
	if !ok {
		goal, ok = row.goals[""]
	}
	if most, isOwn := ownGoals[row.measure]; isOwn {
		return []string{figure(ratio), figure(most) + " or less, " + metOrMissed(own <= most)}
	}
	if !ok {
		return []string{figure(ratio), ""}
	}
	return []string{figure(ratio), fmt.Sprint(goal, ", ", metOrMissed(ratio <= goal))}
}

func (r *results) growth() string {
	var lines [][]string
	for _, dimension := range []struct {
		measure string
		base    int
	}{{"rows", tableRows}, {"tabs", baseTabs}, {"clients", baseClients}} {
		for _, subject := range r.subjects {
			base, grown := r.samples[cell{dimension.measure, subject, baseSize}], r.samples[cell{dimension.measure, subject, tenfold}]
			if len(base) > 0 && len(grown) > 0 {
				lines = append(lines, []string{
					fmt.Sprintf("%s %s: %s", figure(float64(dimension.base)), dimension.measure, subject),
					summary(base), summary(grown), figure(quantile(grown, 0.5) / quantile(base, 0.5)),
				})
			}
		}
	}
	return markdownTable([]string{"Growth", "At that size", "At ten times", "Ratio"}, lines)
}

func markdownTable(header []string, lines [][]string) string {
	if len(lines) == 0 {
		return ""
	}
	text := "| " + strings.Join(header, " | ") + " |\n|---|" + strings.Repeat("--:|", len(header)-1) + "\n"
	for _, line := range lines {
		text += "| " + strings.Join(line, " | ") + " |\n"
	}
	return text + "\n"
}

// summary is the median, and half the distance between the quartiles.
func summary(samples []float64) string {
	if len(samples) == 0 {
		return ""
	}
	text := figure(quantile(samples, 0.5))
	if spread := (quantile(samples, 0.75) - quantile(samples, 0.25)) / 2; spread > 0 {
		text += " ±" + figure(spread)
	}
	return text
}

func quantile(samples []float64, share float64) float64 {
	sorted := slices.Sorted(slices.Values(samples))
	index, fraction := math.Modf(share * float64(len(sorted)-1))
	low, high := sorted[int(index)], sorted[min(int(index)+1, len(sorted)-1)]
	return low + fraction*(high-low)
}

func figure(value float64) string {
	if value < 9.95 {
		return strconv.FormatFloat(value, 'g', 2, 64)
	}
	digits := strconv.FormatFloat(value, 'f', 0, 64)
	for i := len(digits) - 3; i > 0; i -= 3 {
		digits = digits[:i] + "," + digits[i:]
	}
	return digits
}
